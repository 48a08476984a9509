package postlink

import (
	"encoding/binary"
	"fmt"
)

// refusal is the panic that carries an error out of the decoder, to [catch].
type refusal struct{ error }

func refuse(format string, args ...any) { panic(refusal{fmt.Errorf(format, args...)}) }

// catch, when deferred, turns a refusal into *err.
func catch(err *error) {
	switch r := recover().(type) {
	case nil:
	case refusal:
		*err = r.error
	default:
		panic(r)
	}
}

// reader reads the values of the binary format, and refuses input that is cut short.
type reader struct{ rest []byte }

func (r *reader) more() bool { return len(r.rest) > 0 }

func (r *reader) take(n int64) []byte {
	if n > int64(len(r.rest)) {
		refuse("the module is cut short")
	}
	b := r.rest[:n:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) byte() byte { return r.take(1)[0] }

// uint reads an unsigned number of 32 bits.
func (r *reader) uint() int64 {
	v, n := binary.Uvarint(r.rest)
	if n <= 0 || n > 5 || v >= 1<<32 {
		refuse("malformed number")
	}
	r.rest = r.rest[n:]
	return int64(v)
}

// int reads a signed number of up to 64 bits.
func (r *reader) int() int64 {
	var v int64
	for shift := 0; shift < 70; {
		b := r.byte()
		v |= int64(b&0x7f) << shift
		shift += 7
		if b < 0x80 {
			if b&0x40 != 0 {
				v |= -1 << shift
			}
			return v
		}
	}
	refuse("malformed number")
	return 0
}

// index reads an index into a space of the given size.
func (r *reader) index(size int, space string) int64 {
	i := r.uint()
	if i >= int64(size) {
		refuse("there is no %s %d", space, i)
	}
	return i
}

// count reads the length of a list, which cannot exceed the bytes that remain.
func (r *reader) count() int {
	n := r.uint()
	if n > int64(len(r.rest)) {
		refuse("the module is cut short")
	}
	return int(n)
}

func (r *reader) bytes() []byte { return r.take(r.uint()) }

func readList[T any](r *reader, item func(*reader) T) []T {
	var list []T
	for range r.count() {
		list = append(list, item(r))
	}
	return list
}

// writer appends the values of the binary format.
type writer struct{ buf []byte }

func (w *writer) raw(b ...byte) { w.buf = append(w.buf, b...) }
func (w *writer) uint(v int64)  { w.buf = binary.AppendUvarint(w.buf, uint64(v)) }

func (w *writer) int(v int64) {
	for v < -0x40 || v >= 0x40 {
		w.raw(byte(v) | 0x80)
		v >>= 7
	}
	w.raw(byte(v) & 0x7f)
}

func (w *writer) bytes(b []byte) {
	w.uint(int64(len(b)))
	w.raw(b...)
}

// section writes a section, or a subsection of names, whose content fill gives.
func (w *writer) section(id byte, fill func(*writer)) {
	var content writer
	fill(&content)
	w.raw(id)
	w.bytes(content.buf)
}

func writeList[T any](w *writer, list []T, item func(*writer, T)) {
	w.uint(int64(len(list)))
	for _, v := range list {
		item(w, v)
	}
}

// writeSection writes a section that is a list, unless the list is empty.
func writeSection[T any](w *writer, id byte, list []T, item func(*writer, T)) {
	if len(list) > 0 {
		w.section(id, func(w *writer) { writeList(w, list, item) })
	}
}
