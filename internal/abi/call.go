package abi

import (
	"time"

	"github.com/nacre-sh/nacre/internal/wire"
)

// Call is the number of a [Kernel] method where it crosses from a WebAssembly guest to the host.
//
// Every call has the same shape: two numbers x and y, and two buffers p and q. The result is a
// negated [Errno], or else not negative. A call with a reply gives the reply's size, and CallTake
// then copies it out.
type Call uint32

// The calls, with their arguments. A descriptor, process or flag set is in x, and a path in p.
const (
	CallTake     Call = iota // fills p with the last reply
	CallAnnounce             // p: the module's commands, only while it is being built

	CallOpen     // y: perm
	CallClose    //
	CallRead     // fills p
	CallReadAt   // fills p; y: offset
	CallWrite    // p; q: receives the count as 8 bytes, even on failure
	CallSeek     // y: offset; p: whence, as 1 byte
	CallTruncate // y: size
	CallFstat    // fills q
	CallCopy     // x: dst<<32 | src; y: limit; q: receives the count as 8 bytes, and reading as 1
	CallPoll     // y: timeout
	CallPipe     // gives r<<32 | w
	CallBuffer   //
	CallDup      //
	CallDup2     // y: target

	CallStat     // fills q
	CallLstat    // fills q
	CallReadDir  // x: 1 for stat; replies with the entries, as DirHeaderSize describes
	CallReadlink // replies with text
	CallRealpath // replies with text
	CallAccess   //
	CallStatFS   // replies with an FSStat
	CallMkdir    // y: perm
	CallUnlink   //
	CallRmdir    //
	CallRename   // q: to
	CallLink     // q: to
	CallSymlink  // p: target; q: path
	CallChmod    // y: perm
	CallChtimes  // x: atime; y: mtime; q: one byte to follow links, or none
	CallChdir    //
	CallGetwd    // replies with text
	CallUmask    // y: mask

	CallLookPath      // p: name; q: search path; replies with text
	CallSpawn         // p: a Command; q: its payload
	CallExec          // as CallSpawn
	CallWait          // y: flags; gives pid<<32 | signal<<16 | code
	CallKill          // y: signal
	CallHandleSignal  // x: signal; y: action
	CallTakeSignals   //
	CallListProcesses // replies with a list of ProcessInfo

	CallSleep             // y: duration
	CallRandom            // fills p
	CallReportUnsupported // p
	CallDetach            //
	CallBeginBuiltin      // p: a Command, of which only the arguments count
	CallEndBuiltin        // x: status
	CallSaveState         // p
	CallReadDirs          // p: the paths, as a list of strings; replies with a directory for each, padded to DirHeaderSize
	CallSift              // p: as for CallReadDirs; q: the needles; replies with a byte for each
)

// A [Stat] crosses as it lies in a guest's memory, and so does a directory, which a guest then
// need not parse: a header with the number of entries, for each entry a record, and then all the
// names. A record holds the type and the name's length as 4 bytes each, and then if asked for a
// Stat, whose Mode is zero if the entry could not be examined.
const (
	StatSize      = 64
	DirHeaderSize = 8
	DirRecordSize = 8
)

// Encode appends s.
func (s *Start) Encode(e *wire.Encoder) {
	e.Int(int64(s.PID))
	e.Int(int64(s.Parent))
	e.Uint(uint64(s.Kind))
	e.String(s.Program)
	e.Strings(s.Args)
	e.Strings(s.Env)
	e.Bytes(s.Payload)
	e.Bool(s.Supervised)
}

// DecodeStart reverses Encode. The payload points into d's input.
func DecodeStart(d *wire.Decoder) *Start {
	return &Start{
		PID: PID(d.Int()), Parent: PID(d.Int()), Kind: StartKind(d.Uint()),
		Program: d.String(), Args: d.Strings(), Env: d.Strings(), Payload: d.Bytes(), Supervised: d.Bool(),
	}
}

// Encode appends all of c but its payload.
func (c *Command) Encode(e *wire.Encoder) {
	e.Strings(c.Args)
	e.Strings(c.Env)
	e.String(c.Name)
	e.String(c.SearchPath)
	e.String(c.Dir)
	e.Bool(c.NewGroup)
	e.Bool(c.Fork)
	e.Bool(c.Awaited)
	e.Len(len(c.Files))
	for _, r := range c.Files {
		e.Int(int64(r.To))
		e.Int(int64(r.From))
	}
}

// DecodeCommand reverses Encode. It gives E2BIG, before it allocates them, for more than maxItems
// arguments, variables or redirections.
func DecodeCommand(d *wire.Decoder, maxItems int) (*Command, error) {
	tooMany := func() bool {
		ahead := *d
		return ahead.Len() > maxItems
	}
	c := new(Command)
	for _, list := range []*[]string{&c.Args, &c.Env} {
		if tooMany() {
			return nil, E2BIG
		}
		*list = d.Strings()
	}
	c.Name, c.SearchPath, c.Dir = d.String(), d.String(), d.String()
	c.NewGroup, c.Fork, c.Awaited = d.Bool(), d.Bool(), d.Bool()
	if tooMany() {
		return nil, E2BIG
	}
	for range d.Len() {
		c.Files = append(c.Files, Redirect{To: FD(d.Int()), From: FD(d.Int())})
	}
	if d.Finish() != nil {
		return nil, EINVAL
	}
	return c, nil
}

// Encode appends s.
func (s *FSStat) Encode(e *wire.Encoder) {
	e.String(s.MountPoint)
	e.String(s.Type)
	for _, n := range [...]int64{s.Bytes, s.FreeBytes, s.Entries, s.FreeEntries} {
		e.Int(n)
	}
	e.Bool(s.ReadOnly)
}

// DecodeFSStat reverses Encode.
func DecodeFSStat(d *wire.Decoder) FSStat {
	return FSStat{
		MountPoint: d.String(), Type: d.String(),
		Bytes: d.Int(), FreeBytes: d.Int(), Entries: d.Int(), FreeEntries: d.Int(), ReadOnly: d.Bool(),
	}
}

// Encode appends p.
func (p *ProcessInfo) Encode(e *wire.Encoder) {
	for _, n := range [...]int64{int64(p.PID), int64(p.Parent), int64(p.Group), int64(p.Age), p.Memory} {
		e.Int(n)
	}
	e.Strings(p.Args)
}

// DecodeProcessInfo reverses Encode.
func DecodeProcessInfo(d *wire.Decoder) ProcessInfo {
	return ProcessInfo{
		PID: PID(d.Int()), Parent: PID(d.Int()), Group: PID(d.Int()),
		Age: time.Duration(d.Int()), Memory: d.Int(), Args: d.Strings(),
	}
}
