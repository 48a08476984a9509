// Package lines is the searcher that grep and rg share: it reads an input in blocks of whole lines,
// and picks out the selected lines and their context.
package lines

import (
	"bytes"
	"io"
	"math"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Input reads one file after another through one buffer. It reads as much at a time as the real
// tool does, since that decides how much is printed before a file turns out to be binary.
type Input struct {
	// Err is the error that ended the input, if one did.
	Err error

	p          *command.Proc
	blockSize  int
	terminator byte

	fd         abi.FD
	regular    bool
	buf        []byte
	start, end int   // buf[start:end] has not been taken
	searched   int   // how much of that is known to hold no terminator
	read       int64 // bytes so far
	ended      bool
}

// NewInput returns an Input that reads blockSize bytes at a time.
func NewInput(p *command.Proc, blockSize int, terminator byte) *Input {
	return &Input{p: p, blockSize: blockSize, terminator: terminator, buf: p.Borrow()}
}

// Reset starts on a file. If that is known to be regular and newly opened, its end is found
// without a further call.
func (in *Input) Reset(fd abi.FD, regular bool) {
	in.fd, in.regular, in.Err, in.ended = fd, regular, nil, false
	in.start, in.end, in.searched, in.read = 0, 0, 0, 0
}

// IsPlainFile reports whether an operand can be passed to Reset as regular. A name under /dev may
// share its offset with another descriptor.
func IsPlainFile(path string, stat *abi.Stat) bool {
	return stat.Mode.IsRegular() && !strings.HasPrefix(path, "/dev/")
}

// Ended reports whether all of the file has been read.
func (in *Input) Ended() bool { return in.ended }

// Fill reads more and returns it. The caller may change it before Take.
func (in *Input) Fill() []byte {
	if in.start > 0 {
		in.start, in.end = 0, copy(in.buf, in.buf[in.start:in.end])
	}
	if in.end == len(in.buf) {
		in.grow(2 * len(in.buf))
	}
	fresh := in.end
	in.readMore()
	if in.end == len(in.buf) && len(in.buf) < in.blockSize {
		in.grow(in.blockSize)
		if ready, _ := in.p.Poll(in.fd, 0); ready {
			in.readMore()
		}
	}
	return in.buf[fresh:in.end]
}

func (in *Input) grow(size int) {
	buf := make([]byte, size)
	copy(buf, in.buf[:in.end])
	in.buf = buf
}

func (in *Input) readMore() {
	var n int
	if room := in.buf[in.end:]; in.regular {
		n, in.Err = in.p.ReadAt(in.fd, room, in.read)
		in.ended = n < len(room)
	} else {
		// What is ready goes out before a wait for more, so a slow pipeline shows its progress.
		if in.fd == abi.Stdin {
			if ready, _ := in.p.Poll(in.fd, 0); !ready {
				in.p.Out.Flush()
			}
		}
		n, in.Err = in.p.Read(in.fd, room)
		in.ended = n == 0
	}
	in.end += n
	in.read += int64(n)
}

// Take returns the whole lines that have been read, which may be none. At the end of the file it
// returns all that is left. They hold until the next Fill.
func (in *Input) Take() []byte {
	block := in.buf[in.start:in.end]
	if !in.ended {
		if bulk.IndexByte(block[in.searched:], in.terminator) < 0 {
			in.searched = len(block)
			return nil
		}
		block = block[:bytes.LastIndexByte(block, in.terminator)+1]
	}
	in.start += len(block)
	in.searched = in.end - in.start
	return block
}

// Peek reads until n bytes are at hand or the file ends, and returns all that is at hand.
func (in *Input) Peek(n int) []byte {
	for in.end-in.start < n && !in.ended {
		in.Fill()
	}
	return in.buf[in.start:in.end]
}

// PeekAll is Peek for all of the file.
func (in *Input) PeekAll() []byte { return in.Peek(math.MaxInt) }

// Skip drops n bytes that Peek has returned, as if they had never been there.
func (in *Input) Skip(n int) { in.start += n }

// Replace makes data all that is left of the input, which must have ended.
func (in *Input) Replace(data []byte) {
	in.buf = append(in.buf[:0], data...)
	in.buf, in.start, in.end = in.buf[:cap(in.buf)], 0, len(data)
}

// Rewind moves a file that can seek back to just after its first n bytes that were read.
func (in *Input) Rewind(n int64) {
	// A pipe cannot, and then what was read ahead is lost, as it is with the real tools.
	_, _ = in.p.SeekTo(in.fd, n-in.read, io.SeekCurrent)
}

// Drain discards the rest of the file.
func (in *Input) Drain() {
	if _, err := in.p.SeekTo(in.fd, 0, io.SeekEnd); err == nil {
		return
	}
	for !in.ended {
		in.start, in.end = 0, 0
		in.readMore()
	}
}

// BreakAtNULs turns each NUL into a newline, as both tools do in a binary file to keep lines short.
func BreakAtNULs(b []byte) { bulk.FillNULs(b, '\n') }

// ReadAll returns the lines of a file of patterns, where "-" is standard input.
func ReadAll(p *command.Proc, name string) ([]string, error) {
	in, err := p.OpenInput(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	data, err := in.ReadAll()
	if len(data) == 0 {
		return nil, err
	}
	return strings.Split(strings.TrimSuffix(string(data), "\n"), "\n"), err
}
