// Package boundary is the host's side of a guest's calls. It trusts nothing that a guest says:
// it checks every pointer, length and count, and bounds what it allocates. It knows a guest only
// as a slice of bytes, so it can be tested without one.
package boundary

import (
	"encoding/binary"
	"errors"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/wire"
)

// Process is the kernel as one process sees it. Its methods must not keep a slice that they are
// given, such as a buffer or a payload, even if they end the goroutine: it is the guest's memory.
type Process interface {
	abi.Kernel
	// Start returns what the process began with.
	Start() *abi.Start
	// Checkpoint does not return if the process has been killed.
	Checkpoint()
	// Charge bills memory to the process until it ends. It does not return if that is over the limit.
	Charge(bytes int64)
	// AwaitModule blocks until ready is closed, with the run's clock stopped. It does not return if
	// the process is killed first.
	AwaitModule(ready <-chan struct{})
	// AwaitProcessor returns when a process that has been killed may use a processor to clear up.
	AwaitProcessor()
}

// Bounds on what the host copies out of a guest.
const (
	maxPath       = 4095 // as on Linux
	maxSearchPath = 128 << 10
	maxMessage    = 4 << 10
	// A command that is larger than smallCommand is charged for while it is decoded.
	smallCommand = 256 << 10
	maxCommand   = 64 << 20
	maxItems     = 1 << 20
	// maxKeptReply is the largest reply buffer that outlives its use.
	maxKeptReply = 64 << 10
)

// Session serves the calls of one instance, for one process after another.
type Session struct {
	process Process
	reply   wire.Encoder
	// charged is the most that a call of this process has needed, all of which it has paid for.
	charged int64
}

// Begin starts to serve p. It returns the size of the waiting reply, which is p's Start.
func (s *Session) Begin(p Process) int64 {
	s.process, s.charged = p, 0
	p.Start().Encode(s.newReply())
	return s.replySize()
}

// End forgets the process.
func (s *Session) End() {
	s.process = nil
	s.newReply()
}

// Span is a guest's word on where a buffer lies.
type Span struct{ Offset, Size uint32 }

func (s Span) in(memory []byte) (b []byte, ok bool) {
	start, end := uint64(s.Offset), uint64(s.Offset)+uint64(s.Size)
	if s.Size == 0 || end > uint64(len(memory)) {
		return nil, s.Size == 0
	}
	return memory[start:end:end], true
}

// Call makes a kernel call, as [abi.Call] describes.
func (s *Session) Call(memory []byte, c abi.Call, x, y int64, pSpan, qSpan Span) int64 {
	s.process.Checkpoint()
	p, pOK := pSpan.in(memory)
	q, qOK := qSpan.in(memory)
	switch {
	case !pOK || !qOK || len(q) < outputSize(c):
		return -int64(abi.EFAULT)
	case c == abi.CallTake:
		defer s.newReply()
		return int64(copy(p, s.reply.Buf))
	case c == abi.CallOpen || abi.CallStat <= c && c <= abi.CallUmask:
		if len(p) > maxPath || len(q) > maxPath {
			return -int64(abi.ENAMETOOLONG)
		}
		return s.pathCall(c, x, y, string(p), q)
	case abi.CallClose <= c && c <= abi.CallDup2:
		return s.descriptorCall(c, x, y, p, q)
	}
	return s.processCall(c, x, y, p, q)
}

// outputSize is how much of q a call fills.
func outputSize(c abi.Call) int {
	switch c {
	case abi.CallStat, abi.CallLstat, abi.CallFstat:
		return abi.StatSize
	case abi.CallWrite:
		return 8
	case abi.CallCopy:
		return 9
	}
	return 0
}

// Bulk runs a bulk primitive.
func (s *Session) Bulk(memory []byte, op bulk.Op, x int64, spans [3]Span) int64 {
	s.process.Checkpoint()
	var buffers [3][]byte
	for i, span := range spans {
		var ok bool
		if buffers[i], ok = span.in(memory); !ok {
			return bulk.Invalid
		}
	}
	return bulk.Serve(s.process, op, x, buffers[0], buffers[1], buffers[2])
}

// reserve pays for memory that the host holds only until the call returns.
func (s *Session) reserve(bytes int64) {
	if bytes > s.charged {
		s.process.Charge(bytes - s.charged)
		s.charged = bytes
	}
}

func (s *Session) newReply() *wire.Encoder {
	if s.reply.Buf = s.reply.Buf[:0]; cap(s.reply.Buf) > maxKeptReply {
		s.reply.Buf = nil
	}
	return &s.reply
}

func (s *Session) replySize() int64 { return int64(len(s.reply.Buf)) }

func (s *Session) replyText(text string, err error) int64 {
	e := s.newReply()
	e.Buf = append(e.Buf, text...)
	return result(s.replySize(), err)
}

func result[T ~int | ~int32 | ~int64](value T, err error) int64 {
	if err != nil {
		return status(err)
	}
	return int64(value)
}

func status(err error) int64 {
	if err == nil {
		return 0
	}
	if errno, ok := errors.AsType[abi.Errno](err); ok && errno != 0 {
		return -int64(errno)
	}
	return -int64(abi.EIO)
}

func flag(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

func appendStat(b []byte, s *abi.Stat) []byte {
	le := binary.LittleEndian
	b = le.AppendUint64(le.AppendUint64(b, s.Dev), s.Ino)
	b = le.AppendUint32(le.AppendUint32(b, uint32(s.Mode)), s.Nlink)
	for _, n := range [...]int64{s.Size, s.Blocks, s.Atime, s.Mtime, s.Ctime} {
		b = le.AppendUint64(b, uint64(n))
	}
	return b
}
