// Package bundle is the format of a built module: its code, and what the host needs to start it
// quickly. The file is a valid WebAssembly module, with the rest in a last custom section.
package bundle

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/nacre-sh/nacre/internal/wire"
)

// PageSize is the unit of a WebAssembly memory.
const PageSize = 64 << 10

// Bundle is a module after the post-link step.
type Bundle struct {
	// Code is the module, without the data that Image holds.
	Code []byte
	// ID is the SHA-256 of Code.
	ID [32]byte
	// Outline is Code with empty functions. It stands in for Code when the disk cache holds the
	// machine code, and is far quicker to decode.
	Outline []byte
	Image   Image
	// Commands lists what a module of utilities serves.
	Commands []string
}

// Image is the state that an instance starts in.
type Image struct {
	Size    int64    // of the memory
	Chunks  []Chunk  // in order; the rest of the memory is zero
	Globals []uint64 // the mutable ones, or none if they start as the module says
}

// Chunk is a part of a memory.
type Chunk struct {
	Offset int64
	Data   []byte
}

// Chunks returns the parts of memory that lie between its blocks of zeros.
func Chunks(memory []byte) []Chunk {
	var zeros [4096]byte
	var chunks []Chunk
	start := 0
	for at := 0; start < len(memory); at += len(zeros) {
		block := memory[min(at, len(memory)):min(at+len(zeros), len(memory))]
		if bytes.Equal(block, zeros[:len(block)]) {
			if at > start {
				chunks = append(chunks, Chunk{int64(start), memory[start:min(at, len(memory))]})
			}
			start = at + len(zeros)
		}
	}
	return chunks
}

// CopyTo fills in a memory that holds zeros.
func (im *Image) CopyTo(memory []byte) {
	for _, c := range im.Chunks {
		copy(memory[c.Offset:], c.Data)
	}
}

// sectionName carries the format's version.
const sectionName = "nacre.bundle.1"

// ErrMalformed reports a file that this version of Encode did not write.
var ErrMalformed = errors.New(`the built module is damaged or out of date: run "go generate ./..."`)

// Encode returns the file. It ends with the length of Code, so that Decode need not walk it.
func (b *Bundle) Encode() []byte {
	var e wire.Encoder
	e.String(sectionName)
	e.Strings(b.Commands)
	e.Bytes(b.ID[:])
	e.Bytes(b.Outline)
	e.Int(b.Image.Size)
	e.Len(len(b.Image.Globals))
	for _, g := range b.Image.Globals {
		e.Uint(g)
	}
	e.Len(len(b.Image.Chunks))
	for _, c := range b.Image.Chunks {
		e.Int(c.Offset)
		e.Bytes(c.Data)
	}
	file := wire.Encoder{Buf: append(bytes.Clone(b.Code), 0)}
	file.Bytes(binary.LittleEndian.AppendUint32(e.Buf, uint32(len(b.Code))))
	return file.Buf
}

// Decode reverses Encode. The result points into file.
func Decode(file []byte) (*Bundle, error) {
	d, code := open(file)
	b := &Bundle{Code: code, Commands: d.Strings()}
	copy(b.ID[:], d.Bytes())
	b.Outline = d.Bytes()
	b.Image.Size = d.Int()
	for range d.Len() {
		b.Image.Globals = append(b.Image.Globals, d.Uint())
	}
	for range d.Len() {
		c := Chunk{d.Int(), d.Bytes()}
		if c.Offset < 0 || c.Offset > b.Image.Size || int64(len(c.Data)) > b.Image.Size-c.Offset {
			d.Fail()
		}
		b.Image.Chunks = append(b.Image.Chunks, c)
	}
	if d.Finish() != nil {
		return nil, ErrMalformed
	}
	return b, nil
}

// Commands returns the Commands of the bundle in file, and reads nothing else of it.
func Commands(file []byte) []string {
	d, _ := open(file)
	return d.Strings()
}

// open splits file into its code and a decoder that stands after the section's name.
func open(file []byte) (d *wire.Decoder, code []byte) {
	var section []byte
	if end := len(file) - 4; end > 0 {
		if n := int64(binary.LittleEndian.Uint32(file[end:])); n < int64(end) {
			code, section = file[:n], wire.NewDecoder(file[n+1:]).Bytes()
		}
	}
	d = wire.NewDecoder(section[:max(len(section)-4, 0)])
	if d.String() != sectionName {
		d.Fail()
	}
	return d, code
}
