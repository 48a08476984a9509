package command

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
)

// trickle is a kernel whose one file yields its data in reads of bounded size, and collects writes.
type trickle struct {
	abi.Kernel
	data, written []byte
	most          int
}

func (k *trickle) Read(_ abi.FD, b []byte) (int, error) {
	n := copy(b[:min(len(b), k.most)], k.data)
	k.data = k.data[n:]
	return n, nil
}

func (k *trickle) Write(_ abi.FD, b []byte) (int, error) {
	k.written = append(k.written, b...)
	return len(b), nil
}

func (k *trickle) Fstat(abi.FD) (abi.Stat, error) { return abi.Stat{Mode: abi.ModeFIFO}, nil }

func TestAnyMixOfReadsAndWritesCopiesTheInput(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var input []byte
		for i, n := range rapid.SliceOfN(rapid.IntRange(0, 3*BufferSize), 0, 8).Draw(t, "lines") {
			input = append(append(input, bytes.Repeat([]byte{'a' + byte(i)}, n)...), '\n')
		}
		input = append(input, rapid.SampledFrom([]string{"", "end"}).Draw(t, "end")...)
		k := &trickle{data: input, most: rapid.IntRange(1000, 2*BufferSize).Draw(t, "most")}
		p := &Proc{Kernel: k, scratch: new(scratch)}
		in, out := p.NewReader(3, "in"), p.NewWriter(4)

		for _, step := range rapid.SliceOf(rapid.IntRange(0, 3)).Draw(t, "steps") {
			switch step {
			case 0:
				line := in.Line('\n')
				if i := bytes.IndexByte(line, '\n'); i != len(line)-1 && (i >= 0 || len(in.Peek(1)) > 0) {
					t.Fatalf("Line gave %d bytes with a newline at %d", len(line), i)
				}
				out.WriteString(string(line))
			case 1:
				lines := in.Lines('\n')
				out.Write(lines)
				if !bytes.HasSuffix(lines, []byte("\n")) && len(in.Peek(1)) > 0 {
					t.Fatal("Lines ended within a line")
				}
			case 2:
				chunk := in.Chunk()
				in.Unread(len(chunk) / 2)
				out.Commit(append(out.Reserve(1), chunk[:len(chunk)-len(chunk)/2]...))
			case 3:
				in.Peek(BufferSize + 1)
			}
		}
		rest, err := in.ReadAll()
		out.Write(rest)
		if out.Flush(); err != nil || !bytes.Equal(k.written, input) {
			t.Fatalf("copied %d bytes of %d: %v", len(k.written), len(input), err)
		}
	})
}
