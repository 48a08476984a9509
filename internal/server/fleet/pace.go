package fleet

import (
	"io"
	"slices"
)

// pacedPiece is the most that is written between two steps.
const pacedPiece = 128 << 10

func (f *Fleet) pace(tenant string) (step func(bytes int), done func()) {
	if f.config.Pace == nil {
		return func(int) {}, func() {}
	}
	return f.config.Pace(tenant)
}

// paced returns write, within the tenant's share of the processors.
func (f *Fleet) paced(tenant string, write func(io.Writer) error) func(io.Writer) error {
	return func(w io.Writer) error {
		step, done := f.pace(tenant)
		defer done()
		return write(pacedWriter{w, step})
	}
}

type pacedWriter struct {
	io.Writer
	step func(bytes int)
}

func (w pacedWriter) Write(b []byte) (written int, err error) {
	for piece := range slices.Chunk(b, pacedPiece) {
		w.step(len(piece))
		n, err := w.Writer.Write(piece)
		if written += n; err != nil {
			return written, err
		}
	}
	return written, nil
}

type pacedReader struct {
	io.Reader
	step func(bytes int)
}

func (r pacedReader) Read(b []byte) (int, error) {
	n, err := r.Reader.Read(b)
	r.step(n)
	return n, err
}
