package deflate

import (
	"bytes"
	"compress/flate"
	"io"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// sample mixes copies with bytes so unevenly spread that their codes outgrow the longest length.
func sample(t *rapid.T) []byte {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	size := rapid.SampledFrom([]int{0, 300, windowSize - 300, 2*windowSize - 300}).Draw(t, "size") + rapid.IntRange(0, 600).Draw(t, "more")
	spread, rarity := rapid.Float64Range(0.1, 300).Draw(t, "spread"), rapid.IntRange(1, 5000).Draw(t, "rarity of copies")
	var data []byte
	for len(data) < size {
		data = append(data, byte(int(random.ExpFloat64()*spread)))
		if random.IntN(rarity) == 0 {
			from := data[random.IntN(len(data)):]
			data = append(data, from[:min(len(from), random.IntN(400))]...)
		}
	}
	return data[:size]
}

func TestOutputInflatesAndIgnoresHowInputIsCut(t *testing.T) {
	w := new(Writer)
	rapid.Check(t, func(t *rapid.T) {
		data, level := sample(t), rapid.IntRange(1, 9).Draw(t, "level")
		compress := func(pieceSize int) []byte {
			var packed bytes.Buffer
			w.Reset(&packed, level)
			for piece := range slices.Chunk(data, pieceSize) {
				_, _ = w.Write(piece)
			}
			if err := w.Close(); err != nil {
				t.Fatal(err)
			}
			return packed.Bytes()
		}
		packed := compress(len(data) + 1)
		if back, err := io.ReadAll(flate.NewReader(bytes.NewReader(packed))); err != nil || !bytes.Equal(back, data) {
			t.Fatalf("got back %d bytes of %d: %v", len(back), len(data), err)
		}
		if !bytes.Equal(packed, compress(rapid.IntRange(1, 9999).Draw(t, "piece"))) {
			t.Fatal("smaller writes changed the output")
		}
	})
}
