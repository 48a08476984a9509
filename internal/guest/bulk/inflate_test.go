//go:build !wasip1

package bulk

import (
	"bytes"
	"compress/zlib"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestInflateTellsWhereAndWhyItStopped(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		data := bytes.Repeat(rapid.SliceOf(rapid.Byte()).Draw(t, "piece"), rapid.IntRange(0, 3000).Draw(t, "times"))
		var packed bytes.Buffer
		w, _ := zlib.NewWriterLevel(&packed, rapid.IntRange(0, 9).Draw(t, "level"))
		_, _ = w.Write(data)
		w.Close()
		stream, dst := packed.Bytes(), make([]byte, len(data))

		written, consumed, err := Inflate(dst, slices.Concat(stream, []byte("the next stream")))
		if err != nil || consumed != len(stream) || !bytes.Equal(dst[:written], data) {
			t.Fatalf("wrote %d of %d, consumed %d of %d: %v", written, len(data), consumed, len(stream), err)
		}
		if half := len(data) / 2; half > 0 {
			if written, _, err := Inflate(dst[:half], stream); err != ErrFull || written != half {
				t.Fatalf("wrote %d into %d bytes: %v", written, half, err)
			}
		}
		written, _, err = Inflate(dst, stream[:rapid.IntRange(0, len(stream)-1).Draw(t, "cut")])
		if err != ErrTruncated || !bytes.HasPrefix(data, dst[:written]) {
			t.Fatalf("a cut stream gave %v", err)
		}
		stream[len(stream)-1]++
		if _, _, err := Inflate(dst, stream); err != ErrCorrupt {
			t.Fatalf("a wrong checksum gave %v", err)
		}
	})
}
