package shell

import (
	"bytes"
	"cmp"
	"io"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
)

// reader reads a descriptor no further than its caller asks, since other commands share it.
type reader struct {
	k   abi.Kernel
	fd  abi.FD
	buf []byte // read and not yet taken
	// room is what one call reads into: a single byte, unless the rest can be given back.
	room     []byte
	deadline time.Time
	err      error // EAGAIN once the deadline has passed
}

func (sh *shell) newReader(fd abi.FD) reader {
	r := reader{k: sh.k, fd: fd, room: sh.readRoom[:]}
	if _, err := sh.k.SeekTo(fd, 0, io.SeekCurrent); err != nil {
		r.room = r.room[:1]
	}
	return r
}

func (r *reader) fill() bool {
	if !r.deadline.IsZero() {
		if ready, err := r.k.Poll(r.fd, max(0, time.Until(r.deadline))); !ready {
			r.err = cmp.Or(err, error(abi.EAGAIN))
			return false
		}
	}
	var n int
	n, r.err = r.k.Read(r.fd, r.room)
	r.buf = r.room[:n]
	return n > 0
}

func (r *reader) next() (c byte, ok bool) {
	if len(r.buf) == 0 && !r.fill() {
		return 0, false
	}
	c, r.buf = r.buf[0], r.buf[1:]
	return c, true
}

// until returns the text before the next delimiter, and whether there was one.
func (r *reader) until(delimiter byte) (text string, found bool) {
	var room [128]byte
	line := room[:0]
	for len(r.buf) > 0 || r.fill() {
		if i := bytes.IndexByte(r.buf, delimiter); i >= 0 {
			line, r.buf = append(line, r.buf[:i]...), r.buf[i+1:]
			return string(line), true
		}
		line, r.buf = append(line, r.buf...), nil
	}
	return string(line), false
}

// close gives back what was read and not taken.
func (r *reader) close() {
	if len(r.buf) > 0 {
		_, _ = r.k.SeekTo(r.fd, -int64(len(r.buf)), io.SeekCurrent) // it could seek before
	}
}
