// Package value holds JSON values in the form that gojq computes with, and reads and writes them
// as jq 1.6 does. It adds what gojq's objects lack: an order of keys.
package value

import (
	"maps"
	"math/bits"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"
)

type (
	// Value is nil, a bool, a number, a string, an Array or an Object. A number is an int, a
	// float64, a *big.Int, or a json.Number that keeps its spelling. Strings are valid UTF-8.
	Value = any
	// Array is a JSON array. Like an Object, it never changes once it is shared.
	Array = []Value
	// Object is a JSON object. An [Order] knows the order of its keys.
	Object = map[string]Value
)

// Type returns jq's name for the type of v.
func Type(v Value) string { return gojq.TypeOf(v) }

// IsTrue reports whether v is neither false nor null.
func IsTrue(v Value) bool { return v != nil && v != false }

// Address identifies an Object or an Array for as long as it lives. Go's heap does not move.
func Address[T Object | Array](container T) uintptr { return reflect.ValueOf(container).Pointer() }

// Order remembers the order of the keys of objects.
//
// It knows an object by address alone, so that it keeps none alive. A new object at a dead one's
// address overwrites the entry, and so the table grows only as the heap does.
type Order struct{ keys map[uintptr][]string }

// NewOrder returns an Order that knows no objects.
func NewOrder() *Order { return &Order{map[uintptr][]string{}} }

// Record notes that keys, which must not change afterwards, are all those of object. It returns object.
func (o *Order) Record(object Object, keys []string) Object {
	if len(keys) > 1 {
		o.keys[Address(object)] = keys
	}
	return object
}

// Keys returns the keys of object in order: sorted, if none was recorded. The caller must not change them.
func (o *Order) Keys(object Object) []string {
	keys := o.keys[Address(object)]
	if len(keys) != len(object) {
		return SortedKeys(object)
	}
	// An object that gojq made may have inherited an entry, but those have two keys at most.
	for _, key := range keys[:min(len(keys), 2)] {
		if _, ok := object[key]; !ok {
			return SortedKeys(object)
		}
	}
	return keys
}

// SortedKeys returns the keys of object by code point.
func SortedKeys(object Object) []string {
	keys := slices.AppendSeq(make([]string, 0, len(object)), maps.Keys(object))
	slices.Sort(keys)
	return keys
}

// Builder fills an object that is not shared yet.
type Builder struct {
	order  *Order
	object Object
	keys   []string
}

// New starts an empty object.
func (o *Order) New() Builder { return Builder{o, Object{}, nil} }

// Copy starts a copy of object, which may be nil.
func (o *Order) Copy(object Object) Builder {
	if len(object) == 0 {
		return o.New()
	}
	return Builder{o, maps.Clone(object), o.Keys(object)}
}

// Reopen goes on with an object that has not been shared since it was built.
func (o *Order) Reopen(object Object) Builder { return Builder{o, object, o.Keys(object)} }

// Make returns an object of the given keys, which are distinct and must not change, and values.
func (o *Order) Make(keys []string, values ...Value) Object {
	object := make(Object, len(keys))
	for i, key := range keys {
		object[key] = values[i]
	}
	return o.Record(object, keys)
}

// Get returns the value for key, or nil.
func (b *Builder) Get(key string) Value { return b.object[key] }

// Set gives key a value. A new key comes last.
func (b *Builder) Set(key string, v Value) {
	if b.object[key] = v; len(b.object) == len(b.keys) {
		return
	}
	// Objects that grow from one another share their keys' array, where an empty slot is free.
	n := len(b.keys)
	if key == "" || n < cap(b.keys) && b.keys[:n+1][n] != "" && b.keys[:n+1][n] != key {
		b.keys = slices.Clip(b.keys)
	}
	b.keys = append(b.keys, key)
}

// Merge sets all of other's keys.
func (b *Builder) Merge(other Object) {
	for _, key := range b.order.Keys(other) {
		b.Set(key, other[key])
	}
}

// Delete removes keys.
func (b *Builder) Delete(keys []string) {
	for _, key := range keys {
		delete(b.object, key)
	}
	b.keys = slices.DeleteFunc(slices.Clone(b.keys), func(key string) bool {
		_, kept := b.object[key]
		return !kept
	})
}

// Done returns the object.
func (b *Builder) Done() Object { return b.order.Record(b.object, b.keys) }

// Text returns b as a string, in which U+FFFD stands for each broken character.
func Text(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var text strings.Builder
	for len(b) > 0 {
		r, size := utf8.DecodeRune(b)
		// A lead byte takes with it the continuation bytes that it promised.
		for promised := bits.LeadingZeros8(^b[0]); b[0] >= 0xc2 && b[0] <= 0xf4 && size < min(promised, len(b)) && !utf8.RuneStart(b[size]); {
			size++
		}
		text.WriteRune(r)
		b = b[size:]
	}
	return text.String()
}
