package boundary_test

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/boundary"
	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/wire"
)

// That well-formed calls cross unchanged is tested with a real guest, in package wasm.

type span = boundary.Span

func TestBadArgumentsNeverReachTheKernel(t *testing.T) {
	memory := make([]byte, 4<<20)
	var many wire.Encoder
	(&abi.Command{Args: make([]string, 2<<20)}).Encode(&many)
	copy(memory[1<<20:], many.Buf)
	for name, c := range map[string]struct {
		call abi.Call
		p, q span
		want abi.Errno
	}{
		"past the end":       {abi.CallRead, span{4<<20 - 1, 2}, span{}, abi.EFAULT},
		"wrapping":           {abi.CallWrite, span{math.MaxUint32, 2}, span{0, 8}, abi.EFAULT},
		"no room for a stat": {abi.CallStat, span{0, 1}, span{0, abi.StatSize - 1}, abi.EFAULT},
		"long path":          {abi.CallOpen, span{0, 4096}, span{}, abi.ENAMETOOLONG},
		"long second path":   {abi.CallRename, span{0, 1}, span{0, 4096}, abi.ENAMETOOLONG},
		"malformed command":  {abi.CallSpawn, span{0, 3}, span{}, abi.EINVAL},
		"no arguments":       {abi.CallSpawn, span{0, 8}, span{}, abi.EINVAL},
		"too many arguments": {abi.CallExec, span{1 << 20, uint32(len(many.Buf))}, span{}, abi.E2BIG},
		"unknown call":       {1000, span{}, span{}, abi.ENOSYS},
		"the builder's call": {abi.CallAnnounce, span{}, span{}, abi.ENOSYS},
	} {
		var s boundary.Session
		p := boundarytest.New()
		s.Begin(p)
		if got := s.Call(memory, c.call, 0, 0, c.p, c.q); got != -int64(c.want) || p.Log.Len() > 0 {
			t.Errorf("%s: got %d, and the kernel saw %.100q", name, got, &p.Log)
		}
	}
}

func TestAReplyDoesNotOutliveItsProcess(t *testing.T) {
	var s boundary.Session
	s.Begin(boundarytest.New(strings.Repeat("secret", 10)))
	s.End()
	size := s.Begin(boundarytest.New())
	memory := make([]byte, 100)
	if n := s.Call(memory, abi.CallTake, 0, 0, span{0, 100}, span{}); n != size || bytes.Contains(memory, []byte("secret")) {
		t.Errorf("took %d bytes: %q", n, memory)
	}
}

// hostileCall is one call of a fuzzed guest. Its numbers are small so that they often mean something.
type hostileCall struct {
	Call  uint8
	X, Y  int16
	Shift uint8
	Spans [3]struct{ Offset, Size uint8 }
}

// FuzzCalls makes any calls on a real kernel, with any memory.
func FuzzCalls(f *testing.F) {
	var command wire.Encoder
	(&abi.Command{Args: []string{"true"}, Files: []abi.Redirect{{To: 0, From: 1}}}).Encode(&command)
	memory := append([]byte("/tmp/f"), command.Buf...)
	for call := range uint8(abi.CallSift + 16) {
		open := hostileCall{Call: uint8(abi.CallOpen), X: int16(abi.OpenRead | abi.OpenReplace), Y: 0o666}
		next := hostileCall{Call: call, X: int16(abi.FirstPrivateFD), Y: 1}
		open.Spans[0].Size, next.Spans[0].Size, next.Spans[1].Size = 6, 6, abi.StatSize
		if abi.Call(call) == abi.CallSpawn || abi.Call(call) == abi.CallExec {
			next.Spans[0].Offset, next.Spans[0].Size = 6, uint8(len(command.Buf))
		}
		script, _ := binary.Append(nil, binary.LittleEndian, []hostileCall{open, next})
		f.Add(script, memory)
	}
	f.Fuzz(func(t *testing.T, script, content []byte) {
		boundarytest.UnderKernel(t, 20*time.Millisecond, func(p boundary.Process) {
			memory := make([]byte, 256)
			copy(memory, content)
			var s boundary.Session
			s.Begin(p)
			var c hostileCall
			for r := bytes.NewReader(script); binary.Read(r, binary.LittleEndian, &c) == nil; {
				var spans [3]span
				for i, s := range c.Spans {
					spans[i] = span{uint32(s.Offset), uint32(s.Size)}
				}
				x, y := int64(c.X)<<(c.Shift>>4*4), int64(c.Y)<<(c.Shift&15*4)
				if call := abi.Call(c.Call); call <= abi.CallSift {
					s.Call(memory, call, x, y, spans[0], spans[1])
				} else {
					s.Bulk(memory, bulk.Op(call-abi.CallSift-1), x, spans)
				}
			}
		})
	})
}
