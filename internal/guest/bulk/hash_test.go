//go:build !wasip1

package bulk

import (
	"bytes"
	"hash/crc32"
	"testing"

	"pgregory.net/rapid"
)

func TestHashesResumeAcrossWrites(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := Hash{Algorithm: Algorithm(rapid.IntRange(0, len(hashes)-1).Draw(t, "algorithm"))}
		reference := hashes[h.Algorithm]()
		var all []byte
		var ieee, posix, slowPOSIX uint32
		for _, piece := range rapid.SliceOf(rapid.SliceOfN(rapid.Byte(), 0, 300)).Draw(t, "pieces") {
			_, _ = h.Write(piece)
			ieee, posix, all = CRC32(ieee, piece), CRCPOSIX(posix, piece), append(all, piece...)
		}
		reference.Write(all)
		if want := reference.Sum(nil); !bytes.Equal(h.Sum(nil), want) || !bytes.Equal(Sum(nil, h.Algorithm, all), want) {
			t.Fatalf("got %x, want %x", h.Sum(nil), want)
		}
		for _, c := range all {
			slowPOSIX ^= uint32(c) << 24
			for range 8 {
				slowPOSIX = slowPOSIX<<1 ^ slowPOSIX>>31*0x04c11db7
			}
		}
		if ieee != crc32.ChecksumIEEE(all) || posix != slowPOSIX {
			t.Fatalf("got checksums %x and %x", ieee, posix)
		}
	})
}

func TestServeSurvivesAnyHashState(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		h := Hash{Algorithm: SHA512}
		_, _ = h.Write([]byte("abc"))
		h.state[rapid.IntRange(0, 255).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
		state := h.state[:rapid.SampledFrom([]int{0, 9, 256}).Draw(t, "size")]
		sum := make([]byte, rapid.SampledFrom([]int{0, 16, 64}).Draw(t, "sum"))
		if got := Serve(unlimited{}, opHash, rapid.Int64Range(-1, 7).Draw(t, "x"), state, state, sum); got != 0 && got != Invalid {
			t.Fatalf("got %d", got)
		}
	})
}
