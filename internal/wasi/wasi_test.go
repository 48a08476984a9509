package wasi

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/boundary"
	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
)

// A real program makes these calls in the tests of package wasm.

const workingDirectory = 4 // its descriptor

func TestWorkingDirectoryServesPathsThatLostTheirSlash(t *testing.T) {
	boundarytest.UnderKernel(t, time.Minute, func(p boundary.Process) {
		s := NewSystem(p)
		if err := p.Mkdir("usr", 0o777); err != nil {
			t.Error(err)
		}
		for name, want := range map[string]string{"new": "/tmp/new", "dev/null": "/dev/null", "usr/bin": "/tmp/usr/bin"} {
			if got := s.path(request{[]byte(name), []uint64{workingDirectory, 0, uint64(len(name))}}, 0, 1); got != want {
				t.Errorf("%s is %s, want %s", name, got, want)
			}
		}
	})
}

func TestBadArgumentsGiveErrors(t *testing.T) {
	for _, c := range []struct {
		call   string
		params []uint64
		want   abi.Errno
	}{
		{"random_get", []uint64{1<<32 - 1, 2}, abi.EFAULT},
		{"args_get", []uint64{0, 8191}, abi.EFAULT},
		{"fd_write", []uint64{1, 0, 1 << 29, 0}, abi.EINVAL},
		{"fd_close", []uint64{1<<32 - 1}, abi.EBADF},
		{"poll_oneoff", []uint64{0, 0, 0, 0}, abi.EINVAL},
		{"path_unlink_file", []uint64{1, 0, 1}, abi.ENOTDIR},
		{"path_unlink_file", []uint64{workingDirectory, 0, 4096}, abi.ENAMETOOLONG},
	} {
		if got, err := calls[c.call].Serve(NewSystem(boundarytest.New("name")), make([]byte, 8192), c.params); got != errnos[c.want] || err != nil {
			t.Errorf("%s%v = %d, %v, want %v", c.call, c.params, got, err, c.want)
		}
	}
}

// FuzzCalls makes any calls on a real kernel. A script is a call's number, and a signed byte for
// each of its parameters, over and over.
func FuzzCalls(f *testing.F) {
	names := slices.Sorted(maps.Keys(calls))
	open := []byte{byte(slices.Index(names, "path_open")), workingDirectory, 1, 8, 1, openCreate, rightRead | rightWrite, 0, 0, 100}
	for i := range names {
		f.Add(append(slices.Clone(open), byte(i), 5, 0, 1, 16, 32, 1, 1, 1, 1), []byte("\x08\x00\x00\x00\x04\x00\x00\x00file"))
	}
	f.Fuzz(func(t *testing.T, script, content []byte) {
		boundarytest.UnderKernel(t, 20*time.Millisecond, func(p boundary.Process) {
			s, memory := NewSystem(p), make([]byte, 200)
			copy(memory, content)
			for len(script) > 0 {
				call := calls[names[int(script[0])%len(names)]]
				if len(script) <= len(call.Params) {
					return
				}
				var params []uint64
				for _, b := range script[1:][:len(call.Params)] {
					params = append(params, uint64(int8(b)))
				}
				script = script[1+len(params):]
				if _, exit := call.Serve(s, memory, params); exit != nil {
					return
				}
			}
		})
	})
}
