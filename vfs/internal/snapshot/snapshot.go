// Package snapshot is the container of a saved Shell: a header with the format's version, and then
// records. Each record is its length, its bytes, and a CRC-32C of everything up to there, so nothing
// is decoded before it has been checked, and neither side holds more than one record in memory.
//
// The header and its checksum are the same in every version, so that a newer snapshot can be told
// from a damaged one.
package snapshot

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/nacre-sh/nacre/internal/wire"
)

const (
	magic = "nacre snapshot\n"
	// Version rises with any change to what the records mean, the shell's own state included.
	Version = 1
	// MaxRecord bounds a record, with room to spare for a chunk of a file.
	MaxRecord = 128 << 10
)

// The ways in which a snapshot can be unfit to read.
var (
	ErrForeign = errors.New("not a nacre snapshot")
	ErrDamaged = errors.New("the snapshot is damaged or incomplete: restore another copy")
)

func checksum(sum uint32, b []byte) uint32 {
	return crc32.Update(sum, crc32.MakeTable(crc32.Castagnoli), b)
}

// Writer writes a snapshot. It keeps its first error for Close.
type Writer struct {
	out     *bufio.Writer
	encoder wire.Encoder
	sum     uint32
}

// NewWriter starts a snapshot.
func NewWriter(w io.Writer, version uint64) *Writer {
	s := &Writer{out: bufio.NewWriter(w)}
	s.write([]byte(magic))
	s.Record(func(e *wire.Encoder) { e.Uint(version) })
	return s
}

func (w *Writer) write(b []byte) {
	w.sum = checksum(w.sum, b)
	_, _ = w.out.Write(b) // Flush repeats the error
}

// Record writes what fill encodes.
func (w *Writer) Record(fill func(e *wire.Encoder)) {
	w.encoder.Buf = append(w.encoder.Buf[:0], 0, 0, 0, 0)
	fill(&w.encoder)
	b := w.encoder.Buf
	binary.LittleEndian.PutUint32(b, uint32(len(b)-4))
	w.write(b)
	_, _ = w.out.Write(binary.LittleEndian.AppendUint32(b[:0], w.sum))
}

// Blob writes bytes of any length.
func (w *Writer) Blob(b []byte) {
	for more := true; more; {
		part := b[:min(len(b), MaxRecord/2)]
		b = b[len(part):]
		more = len(b) > 0
		w.Record(func(e *wire.Encoder) { e.Bytes(part); e.Bool(more) })
	}
}

// Close flushes the snapshot.
func (w *Writer) Close() error { return w.out.Flush() }

// Reader reads a snapshot. After its first error it reads nothing more.
type Reader struct {
	in     *bufio.Reader
	record []byte
	sum    uint32
	err    error
}

// NewReader reads the header of a snapshot.
func NewReader(in io.Reader) *Reader {
	r := &Reader{in: bufio.NewReader(in)}
	header := r.read(len(magic))
	if r.err == ErrDamaged && len(header) == 0 || !bytes.HasPrefix([]byte(magic), header) {
		r.err = ErrForeign
	}
	var version uint64
	r.Record(func(d *wire.Decoder) { version = d.Uint() })
	if version > Version {
		r.Fail(fmt.Errorf("the snapshot has format version %d, and this nacre reads up to %d: use a newer nacre", version, Version))
	}
	return r
}

// Err returns the first error.
func (r *Reader) Err() error { return r.err }

// Fail records err, unless it is nil or there has been an error already.
func (r *Reader) Fail(err error) {
	if r.err == nil {
		r.err = err
	}
}

// read returns the next size bytes, or fewer with an error. They last until the next call.
func (r *Reader) read(size int) []byte {
	if size > cap(r.record) {
		r.record = make([]byte, size)
	}
	n, err := io.ReadFull(r.in, r.record[:size])
	if err == io.EOF || err == io.ErrUnexpectedEOF {
		err = ErrDamaged
	}
	r.Fail(err)
	r.sum = checksum(r.sum, r.record[:n])
	return r.record[:n]
}

// Record gives the next record to decode, which has to read all of it.
func (r *Reader) Record(decode func(d *wire.Decoder)) {
	body := r.next()
	if r.err != nil {
		return
	}
	d := wire.NewDecoder(body)
	if decode(d); d.Finish() != nil {
		r.Fail(ErrDamaged)
	}
}

func (r *Reader) next() []byte {
	if r.err != nil {
		return nil
	}
	length := r.read(4)
	if r.err != nil || binary.LittleEndian.Uint32(length) > MaxRecord {
		r.Fail(ErrDamaged)
		return nil
	}
	size := int(binary.LittleEndian.Uint32(length))
	before := r.sum
	b := r.read(size + 4)
	if r.err != nil {
		return nil
	}
	if r.sum = checksum(before, b[:size]); r.sum != binary.LittleEndian.Uint32(b[size:]) {
		r.Fail(ErrDamaged)
	}
	return b[:size]
}

// Blob reads what Writer.Blob wrote. It stops, and reports so, beyond limit bytes.
func (r *Reader) Blob(limit int64) (b []byte, fits bool) {
	for more := true; more && r.err == nil; {
		r.Record(func(d *wire.Decoder) { b, more = append(b, d.Bytes()...), d.Bool() })
		if int64(len(b)) > limit {
			return nil, false
		}
	}
	return b, true
}

// Close checks that nothing follows, and returns the first error.
func (r *Reader) Close() error {
	if r.err == nil {
		if _, err := r.in.ReadByte(); err == nil {
			r.err = ErrDamaged
		} else if err != io.EOF {
			r.err = err
		}
	}
	return r.err
}
