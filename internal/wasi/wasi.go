// Package wasi implements WASI preview 1 over the kernel's calls. Like package boundary it knows a
// guest only as a slice of bytes, and trusts nothing in it.
package wasi

import (
	"encoding/binary"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/boundary"
)

// Module is the name that programs import the calls from.
const Module = "wasi_snapshot_preview1"

// System is the world as one program sees it.
type System struct {
	Process   boundary.Process
	Args, Env []string
	Now       func() time.Time
	// Console, if set, takes all that the program writes, in place of its descriptors.
	Console io.Writer

	files []*file // by descriptor; nil where one is free
	// listed is the memory in the open directories' listings, and charged the most it has been.
	listed, charged int64
}

// NewSystem gives a process its arguments, environment, standard streams and files.
func NewSystem(p boundary.Process) *System {
	start, dir := p.Start(), p.Getwd()
	env := slices.DeleteFunc(slices.Clone(start.Env), func(pair string) bool { return strings.HasPrefix(pair, "PWD=") })
	return &System{
		Process: p, Args: start.Args, Env: append(env, "PWD="+dir), Now: time.Now,
		files: []*file{
			{fd: abi.Stdin}, {fd: abi.Stdout}, {fd: abi.Stderr},
			{fd: abi.NoFD, path: "/", preopen: "/"},
			{fd: abi.NoFD, path: dir, preopen: "."},
		},
	}
}

// Exit is the error of a call that ends the program, with its exit code.
type Exit int

func (Exit) Error() string { return "exit" }

// Call is one function of the interface. All but proc_exit return an error number.
type Call struct {
	// Params has an "i" for each parameter of 32 bits, and an "I" for each of 64.
	Params string
	serve  func(*System, request) error
}

// Lookup finds a call by its name.
func Lookup(name string) (Call, bool) {
	c, ok := calls[name]
	return c, ok
}

// Serve makes the call, and returns its error number. The only error is an [Exit].
func (c Call) Serve(s *System, memory []byte, params []uint64) (errno uint16, err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case rejection:
			errno = errnoOf(r.error)
		default:
			panic(r)
		}
	}()
	s.Process.Checkpoint()
	err = c.serve(s, request{memory, params})
	if exit, ok := err.(Exit); ok {
		return 0, exit
	}
	return errnoOf(err), nil
}

var calls = map[string]Call{
	"args_get":          {"ii", func(s *System, r request) error { return r.putStrings(s.Args) }},
	"args_sizes_get":    {"ii", func(s *System, r request) error { return r.putSizes(s.Args) }},
	"environ_get":       {"ii", func(s *System, r request) error { return r.putStrings(s.Env) }},
	"environ_sizes_get": {"ii", func(s *System, r request) error { return r.putSizes(s.Env) }},
	"clock_res_get":     {"ii", (*System).clockResolution},
	"clock_time_get":    {"iIi", (*System).clockTime},
	"poll_oneoff":       {"iiii", (*System).poll},
	"proc_exit":         {"i", func(_ *System, r request) error { return Exit(uint8(r.u32(0))) }},
	"proc_raise":        {"i", fail(abi.ENOSYS)},
	"random_get":        {"ii", (*System).random},
	"sched_yield":       {"", fail(nil)},

	"fd_advise":             {"iIIi", (*System).checkDescriptor},
	"fd_allocate":           {"iII", (*System).allocate},
	"fd_close":              {"i", (*System).close},
	"fd_datasync":           {"i", (*System).checkDescriptor},
	"fd_fdstat_get":         {"ii", (*System).descriptorStat},
	"fd_fdstat_set_flags":   {"ii", (*System).setFlags},
	"fd_fdstat_set_rights":  {"iII", fail(abi.ENOTSUP)},
	"fd_filestat_get":       {"ii", (*System).fileStat},
	"fd_filestat_set_size":  {"iI", (*System).truncate},
	"fd_filestat_set_times": {"iIIi", (*System).setFileTimes},
	"fd_pread":              {"iiiIi", (*System).readAt},
	"fd_prestat_dir_name":   {"iii", (*System).preopenName},
	"fd_prestat_get":        {"ii", (*System).preopenStat},
	"fd_pwrite":             {"iiiIi", (*System).writeAt},
	"fd_read":               {"iiii", (*System).read},
	"fd_readdir":            {"iiiIi", (*System).readDirectory},
	"fd_renumber":           {"ii", (*System).renumber},
	"fd_seek":               {"iIii", (*System).seek},
	"fd_sync":               {"i", (*System).checkDescriptor},
	"fd_tell":               {"ii", (*System).tell},
	"fd_write":              {"iiii", (*System).write},

	"path_create_directory":   {"iii", (*System).makeDirectory},
	"path_filestat_get":       {"iiiii", (*System).pathStat},
	"path_filestat_set_times": {"iiiiIIi", (*System).setPathTimes},
	"path_link":               {"iiiiiii", (*System).link},
	"path_open":               {"iiiiiIIii", (*System).open},
	"path_readlink":           {"iiiiii", (*System).readLink},
	"path_remove_directory":   {"iii", (*System).removeDirectory},
	"path_rename":             {"iiiiii", (*System).rename},
	"path_symlink":            {"iiiii", (*System).symlink},
	"path_unlink_file":        {"iii", (*System).unlink},

	"sock_accept":   {"iii", fail(abi.ENOTSUP)},
	"sock_recv":     {"iiiiii", fail(abi.ENOTSUP)},
	"sock_send":     {"iiiii", fail(abi.ENOTSUP)},
	"sock_shutdown": {"ii", fail(abi.ENOTSUP)},
}

func fail(err error) func(*System, request) error {
	return func(*System, request) error { return err }
}

// rejection is the panic with which a bad argument ends a call.
type rejection struct{ error }

var le = binary.LittleEndian

// request is the arguments of a call. Its methods take a parameter's position.
type request struct {
	memory []byte
	params []uint64
}

func (r request) u32(i int) uint32 { return uint32(r.params[i]) }
func (r request) i64(i int) int64  { return int64(r.params[i]) }

func (r request) span(offset uint32, size uint64) []byte {
	end := uint64(offset) + size
	if end > uint64(len(r.memory)) {
		panic(rejection{abi.EFAULT})
	}
	return r.memory[offset:end:end]
}

// at returns the memory that a parameter points to.
func (r request) at(i, size int) []byte { return r.span(r.u32(i), uint64(size)) }

// buffer returns the memory that a pointer and the length after it describe.
func (r request) buffer(i int) []byte { return r.span(r.u32(i), uint64(r.u32(i+1))) }

// array is buffer for a count of items, of which there may be at most limit.
func (r request) array(pointer, count int, itemSize, limit uint32) []byte {
	if r.u32(count) > limit {
		panic(rejection{abi.EINVAL})
	}
	return r.span(r.u32(pointer), uint64(r.u32(count)*itemSize))
}

func (r request) putSizes(list []string) error {
	size := len(list)
	for _, s := range list {
		size += len(s)
	}
	le.PutUint32(r.at(0, 4), uint32(len(list)))
	le.PutUint32(r.at(1, 4), uint32(size))
	return nil
}

func (r request) putStrings(list []string) error {
	pointers, offset := r.at(0, 4*len(list)), r.u32(1)
	for i, s := range list {
		le.PutUint32(pointers[4*i:], offset)
		b := r.span(offset, uint64(len(s)+1))
		b[copy(b, s)] = 0
		offset += uint32(len(b))
	}
	return nil
}

func (s *System) random(r request) error {
	s.Process.Random(r.buffer(0))
	return nil
}
