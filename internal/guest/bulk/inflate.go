package bulk

// InflateError says why [Inflate] stopped before the end of a stream.
type InflateError uint8

// The reasons.
const (
	ErrFull      InflateError = iota + 1 // the destination is full, and the stream holds more
	ErrTruncated                         // the source ends within the stream
	ErrCorrupt                           // the stream is damaged, or is not zlib's
)

func (e InflateError) Error() string {
	return [...]string{ErrFull: "inflated data is too long", ErrTruncated: "compressed data ends early", ErrCorrupt: "compressed data is corrupt"}[e]
}

// The result of opInflate holds an InflateError above two sizes of sizeBits each.
const (
	sizeBits = 30
	maxSize  = 1<<sizeBits - 1
)

// Inflate decompresses the zlib stream at the start of src into dst, and verifies its checksum. It
// returns how many bytes it wrote, and on success the length of the stream. After ErrFull and
// ErrTruncated, what it wrote is the start of the data. It uses no more than 1 GiB of either buffer.
func Inflate(dst, src []byte) (written, consumed int, err error) {
	result := call(opInflate, 0, dst, src, nil)
	if reason := InflateError(result >> (2 * sizeBits)); reason != 0 {
		err = reason
	}
	return int(result >> sizeBits & maxSize), int(result & maxSize), err
}
