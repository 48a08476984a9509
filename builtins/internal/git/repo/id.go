package repo

import (
	"encoding/hex"
	"strconv"
	"unsafe"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// ID is the SHA-1 name of an object.
type ID [idSize]byte

const (
	idSize = 20
	// HexSize is the length of an ID in full.
	HexSize = 2 * idSize
)

// ParseID reads exactly 40 hexadecimal digits.
func ParseID(text string) (id ID, ok bool) {
	if len(text) != HexSize {
		return id, false
	}
	_, err := hex.Decode(id[:], unsafe.Slice(unsafe.StringData(text), len(text)))
	return id, err == nil
}

func (id ID) String() string { return hex.EncodeToString(id[:]) }

// Append appends the 40 digits.
func (id ID) Append(b []byte) []byte { return hex.AppendEncode(b, id[:]) }

// IsZero reports whether id is all zeros, which names no object.
func (id ID) IsZero() bool { return id == ID{} }

// EmptyTree returns the name of the tree without entries, which every repository has.
func EmptyTree() ID {
	return ID{0x4b, 0x82, 0x5d, 0xc6, 0x42, 0xcb, 0x6e, 0xb9, 0xa0, 0x60, 0xe5, 0x4b, 0xf8, 0xd6, 0x92, 0x88, 0xfb, 0xee, 0x49, 0x04}
}

// EmptyBlob returns the name of the empty file.
func EmptyBlob() ID {
	return ID{0xe6, 0x9d, 0xe2, 0x9b, 0xb2, 0xd1, 0xd6, 0x43, 0x4b, 0x8b, 0x29, 0xae, 0x77, 0x5a, 0xd8, 0xc2, 0xe4, 0x8c, 0x53, 0x91}
}

// Type is the kind of an object, numbered as in a pack. Zero is none.
type Type uint8

// The types.
const (
	TypeCommit Type = iota + 1
	TypeTree
	TypeBlob
	TypeTag
)

func (t Type) String() string { return [...]string{"none", "commit", "tree", "blob", "tag"}[t] }

// ParseType returns the type with a name, or zero.
func ParseType(name string) Type {
	for t := TypeCommit; t <= TypeTag; t++ {
		if t.String() == name {
			return t
		}
	}
	return 0
}

// Hash returns the name that an object would have.
func Hash(t Type, data []byte) ID {
	header := append(append(make([]byte, 0, 32), t.String()...), ' ')
	header = append(strconv.AppendInt(header, int64(len(data)), 10), 0)
	if len(data) <= 2048 { // a copy costs less than two more calls to the host
		return checksum(append(header, data...))
	}
	h := bulk.Hash{Algorithm: bulk.SHA1}
	_, _ = h.Write(header)
	_, _ = h.Write(data)
	return ID(h.Sum(nil))
}

func checksum(data []byte) (id ID) {
	bulk.Sum(id[:0], bulk.SHA1, data)
	return id
}

// view returns b as a string without copying it, so b must never change again.
func view(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
