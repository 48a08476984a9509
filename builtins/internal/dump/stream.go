package dump

import (
	"io"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	lowerHex = "0123456789abcdef"
	upperHex = "0123456789ABCDEF"
	// maxLine bounds the bytes that a dump shows on one line.
	maxLine = 1 << 20
)

// take returns the next n bytes of in, or fewer at its end.
func take(in *command.Reader, n int) []byte {
	in.Peek(n)
	chunk := in.Chunk()
	n = min(n, len(chunk))
	in.Unread(len(chunk) - n)
	return chunk[:n]
}

// skip passes over n bytes of an input that has not been read, and returns how many it had.
func skip(p *command.Proc, in *command.Reader, n int64) (skipped int64) {
	if stat, err := p.Fstat(in.FD()); n > 0 && err == nil && stat.Mode.IsRegular() {
		if at, err := p.SeekTo(in.FD(), 0, io.SeekCurrent); err == nil {
			skipped = min(n, max(stat.Size-at, 0))
			_, _ = p.SeekTo(in.FD(), skipped, io.SeekCurrent) // it has just been seen to seek
			return skipped
		}
	}
	skipped, _ = io.CopyN(io.Discard, in, n) // in keeps its error
	return skipped
}

// window is a part of the operands, which are read as one stream.
type window struct {
	// skip is what remains to be skipped, and limit what remains to be read, unless it is negative.
	skip, limit int64
	opened      bool
}

// blocks calls fn with each size bytes of the window, and then with any that remain.
func (w *window) blocks(p *command.Proc, size int, fn func(block []byte)) {
	var partial []byte
	for in := range p.Inputs() {
		w.opened = true
		w.skip -= skip(p, in, w.skip)
		for w.skip == 0 && w.limit != 0 {
			chunk := in.Chunk()
			if len(chunk) == 0 {
				break
			}
			if w.limit > 0 {
				n := min(w.limit, int64(len(chunk)))
				in.Unread(len(chunk) - int(n))
				chunk, w.limit = chunk[:n], w.limit-n
			}
			if len(partial) > 0 {
				n := min(size-len(partial), len(chunk))
				if partial, chunk = append(partial, chunk[:n]...), chunk[n:]; len(partial) == size {
					fn(partial)
					partial = partial[:0]
				}
			}
			for ; len(chunk) >= size; chunk = chunk[size:] {
				fn(chunk[:size])
			}
			partial = append(partial, chunk...)
		}
		if w.skip == 0 && w.limit == 0 {
			break
		}
	}
	if len(partial) > 0 {
		fn(partial)
	}
}

// repeats finds the runs of equal blocks that a dump shows as "*".
type repeats struct {
	previous []byte
	starred  bool
}

// hides reports whether block is left out, and prints the star for the first of a run.
func (r *repeats) hides(out *command.Writer, block []byte) bool {
	if string(block) != string(r.previous) {
		r.previous, r.starred = append(r.previous[:0], block...), false
		return false
	}
	if !r.starred {
		out.WriteString("*\n")
	}
	r.starred = true
	return true
}
