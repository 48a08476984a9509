package bulk

// Algorithm is a cryptographic hash function.
type Algorithm uint8

// The algorithms.
const (
	MD5 Algorithm = iota
	SHA1
	SHA224
	SHA256
	SHA384
	SHA512
)

// Size returns the length of the algorithm's digests.
func (a Algorithm) Size() int { return int([...]uint8{16, 20, 28, 32, 48, 64}[a]) }

// hashState is a length, which is zero before any input, and a hash as the host marshals it.
type hashState [256]byte

// Hash is a digest in progress. It is ready once its Algorithm is set.
type Hash struct {
	Algorithm Algorithm
	state     hashState
}

// Write adds b to the input. It never fails.
func (h *Hash) Write(b []byte) (int, error) {
	call(opHash, int64(h.Algorithm), b, h.state[:], nil)
	return len(b), nil
}

// Sum appends the digest of the input so far to dst.
func (h *Hash) Sum(dst []byte) []byte { return appendDigest(dst, h.Algorithm, h.state[:], nil) }

// Sum appends the digest of b to dst.
func Sum(dst []byte, a Algorithm, b []byte) []byte { return appendDigest(dst, a, nil, b) }

func appendDigest(dst []byte, a Algorithm, state, last []byte) []byte {
	dst = append(dst, make([]byte, a.Size())...)
	call(opHash, int64(a), last, state, dst[len(dst)-a.Size():])
	return dst
}

// CRC32 adds b to the checksum that gzip and zip use, which starts at zero.
func CRC32(crc uint32, b []byte) uint32 { return uint32(call(opCRC32, int64(crc), b, nil, nil)) }

// CRCPOSIX adds b to the remainder that cksum uses, which starts at zero.
func CRCPOSIX(crc uint32, b []byte) uint32 { return uint32(call(opCRCPOSIX, int64(crc), b, nil, nil)) }
