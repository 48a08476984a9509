// Package wire is the binary encoding of kernel calls, shell state and snapshots: varints and
// length-prefixed bytes, in an order that both sides know. Decoding is safe on any input.
package wire

import (
	"errors"
	"math/bits"
)

// ErrMalformed reports input that is cut short, too long, or holds an impossible length.
var ErrMalformed = errors.New("malformed record")

// Encoder appends values to Buf.
type Encoder struct{ Buf []byte }

// Uint appends an unsigned number.
func (e *Encoder) Uint(v uint64) {
	for ; v >= 0x80; v >>= 7 {
		e.Buf = append(e.Buf, byte(v)|0x80)
	}
	e.Buf = append(e.Buf, byte(v))
}

// Int appends a signed number.
func (e *Encoder) Int(v int64) { e.Uint(uint64(v<<1) ^ uint64(v>>63)) }

// Len appends the number of items that follow, each of which must take at least one byte.
func (e *Encoder) Len(n int) { e.Uint(uint64(n)) }

// Bool appends a truth value.
func (e *Encoder) Bool(v bool) {
	if v {
		e.Buf = append(e.Buf, 1)
	} else {
		e.Buf = append(e.Buf, 0)
	}
}

// Bytes appends b and its length.
func (e *Encoder) Bytes(b []byte) {
	e.Len(len(b))
	e.Buf = append(e.Buf, b...)
}

// String appends s and its length.
func (e *Encoder) String(s string) {
	e.Len(len(s))
	e.Buf = append(e.Buf, s...)
}

// Strings appends a list.
func (e *Encoder) Strings(list []string) {
	e.Len(len(list))
	for _, s := range list {
		e.String(s)
	}
}

// Decoder reads what an Encoder wrote. After a fault every read gives a zero value, so a caller
// checks once, with Finish.
type Decoder struct {
	buf    []byte
	failed bool
}

// NewDecoder reads from b.
func NewDecoder(b []byte) *Decoder { return &Decoder{buf: b} }

// Fail marks the input as malformed, for a caller that finds an impossible value.
func (d *Decoder) Fail() { d.buf, d.failed = nil, true }

// Failed reports whether a fault has been met.
func (d *Decoder) Failed() bool { return d.failed }

// Finish returns ErrMalformed after a fault, or if input is left over.
func (d *Decoder) Finish() error {
	if d.failed || len(d.buf) > 0 {
		return ErrMalformed
	}
	return nil
}

// Uint reads an unsigned number.
func (d *Decoder) Uint() uint64 {
	var v uint64
	for i, b := range d.buf {
		if 7*i+bits.Len8(b) > 64 {
			break
		}
		v |= uint64(b&0x7f) << (7 * i)
		if b < 0x80 {
			d.buf = d.buf[i+1:]
			return v
		}
	}
	d.Fail()
	return 0
}

// Int reads a signed number.
func (d *Decoder) Int() int64 {
	v := d.Uint()
	return int64(v>>1) ^ -int64(v&1)
}

// Len reads a count, which is never more than the bytes that remain.
func (d *Decoder) Len() int {
	n := d.Uint()
	if n > uint64(len(d.buf)) {
		d.Fail()
		return 0
	}
	return int(n)
}

// Bool reads a truth value.
func (d *Decoder) Bool() bool { return d.Uint() != 0 }

// Bytes reads a byte string. The result points into the input.
func (d *Decoder) Bytes() []byte {
	n := d.Len()
	b := d.buf[:n:n]
	d.buf = d.buf[n:]
	return b
}

// String reads a string.
func (d *Decoder) String() string { return string(d.Bytes()) }

// Strings reads a list, whose items share one allocation.
func (d *Decoder) Strings() []string {
	n := d.Len()
	again := *d
	for range n {
		d.Bytes()
	}
	if n == 0 || d.failed {
		return nil
	}
	text := string(again.buf[:len(again.buf)-len(d.buf)])
	list := make([]string, n)
	for i := range list {
		size := len(again.Bytes())
		end := len(text) - (len(again.buf) - len(d.buf))
		list[i] = text[end-size : end]
	}
	return list
}
