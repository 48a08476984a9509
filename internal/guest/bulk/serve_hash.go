//go:build !wasip1

package bulk

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding"
	"encoding/binary"
	"hash"
	"hash/crc32"
	"math/bits"
	"slices"
)

// resumable is a hash whose state can be kept in a guest, as that of each standard one can.
type resumable interface {
	hash.Hash
	encoding.BinaryAppender
	encoding.BinaryUnmarshaler
}

var hashes = [...]func() hash.Hash{
	MD5: md5.New, SHA1: sha1.New, SHA224: sha256.New224, SHA256: sha256.New, SHA384: sha512.New384, SHA512: sha512.New,
}

// digest adds b to the hash in state. It fills sum if there is one, and else updates state.
func digest(caller Caller, algorithm uint64, b, state, sum []byte) int64 {
	if algorithm >= uint64(len(hashes)) || len(state) != len(hashState{}) && len(state) != 0 {
		return Invalid
	}
	h := hashes[algorithm]().(resumable)
	if len(state) > 0 && state[0] > 0 && h.UnmarshalBinary(state[1:][:state[0]]) != nil {
		return Invalid
	}
	for slice := range slices.Chunk(b, sliceSize) {
		caller.Checkpoint()
		h.Write(slice)
	}
	switch {
	case len(sum) == h.Size():
		h.Sum(sum[:0])
	case len(sum) > 0 || len(state) == 0:
		return Invalid
	default:
		saved, _ := h.AppendBinary(state[1:1]) // never fails, and fits
		state[0] = byte(len(saved))
	}
	return 0
}

func crcIEEE(caller Caller, crc uint32, b []byte) int64 {
	for slice := range slices.Chunk(b, sliceSize) {
		caller.Checkpoint()
		crc = crc32.Update(crc, crc32.IEEETable, slice)
	}
	return int64(crc)
}

// crcPOSIX is the mirror image of the IEEE checksum, for which the processor has instructions.
func crcPOSIX(caller Caller, crc uint32, b []byte) int64 {
	const window = 8 << 10
	mirror := make([]byte, min(len(b), window))
	crc = ^bits.Reverse32(crc)
	for slice := range slices.Chunk(b, window) {
		i := 0
		for ; i+8 <= len(slice); i += 8 {
			binary.LittleEndian.PutUint64(mirror[i:], bits.Reverse64(binary.BigEndian.Uint64(slice[i:])))
		}
		for ; i < len(slice); i++ {
			mirror[i] = bits.Reverse8(slice[i])
		}
		crc = uint32(crcIEEE(caller, crc, mirror[:i]))
	}
	return int64(bits.Reverse32(^crc))
}
