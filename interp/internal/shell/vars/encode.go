package vars

import (
	"math/bits"
	"slices"

	"github.com/nacre-sh/nacre/internal/wire"
)

// Encode appends the store, with its open scopes. Equal stores give equal bytes.
func (s *Store) Encode(e *wire.Encoder) {
	e.Len(len(s.scopes) - 1)
	for _, scope := range s.scopes[1:] {
		e.Bool(scope.temporary)
	}
	e.Len(len(s.table))
	for _, name := range s.Names() {
		e.String(name)
		for v := s.table[name]; v != nil; v = v.outer {
			v.encode(e)
			e.Bool(v.outer != nil)
		}
	}
}

func (v *Var) encode(e *wire.Encoder) {
	e.Uint(uint64(v.scope))
	e.Uint(uint64(v.Attrs))
	e.Bool(v.Set)
	switch {
	case v.Has(Indexed):
		e.Strings(v.Array.values)
		e.Len(len(v.Array.indexes))
		for _, index := range v.Array.indexes {
			e.Int(index)
		}
	case v.Has(Associative):
		e.Uint(uint64(v.Table.buckets))
		e.Len(len(v.Table.entries))
		for _, key := range slices.Backward(v.Table.keys()) {
			e.String(key)
			e.String(v.Table.entries[key].value)
		}
	default:
		e.String(v.Value)
	}
}

// Decode reverses Encode. It fails d on anything that Encode could not have written.
func Decode(d *wire.Decoder) *Store {
	s := NewStore()
	for range d.Len() {
		s.Push(d.Bool())
	}
	for range d.Len() {
		name := d.String()
		var head *Var
		link, limit := &head, len(s.scopes)
		for more := true; more; more = d.Bool() {
			v := decodeVar(d, limit)
			if v.scope > 0 {
				s.scopes[v.scope].names = append(s.scopes[v.scope].names, name)
			}
			*link, link, limit = v, &v.outer, v.scope
		}
		s.bind(name, head)
	}
	return s
}

func decodeVar(d *wire.Decoder, scopeLimit int) *Var {
	scope, attrs := d.Uint(), d.Uint()
	if scope >= uint64(scopeLimit) || attrs >= 1<<len(attrLetters) || Attrs(attrs)&AnyArray == AnyArray {
		d.Fail()
		return &Var{}
	}
	v := &Var{scope: int(scope), Attrs: Attrs(attrs), Set: d.Bool()}
	switch {
	case v.Has(Indexed):
		v.Array = decodeArray(d)
	case v.Has(Associative):
		v.Table = newTable()
		v.Table.buckets = uint32(d.Uint())
		if v.Table.buckets < firstBuckets || bits.OnesCount32(v.Table.buckets) != 1 {
			d.Fail()
		}
		for range d.Len() {
			v.Table.add(d.String(), d.String())
		}
	default:
		v.Value = d.String()
	}
	return v
}

func decodeArray(d *wire.Decoder) *Array {
	a := &Array{values: d.Strings()}
	last := int64(-1)
	for range d.Len() {
		index := d.Int()
		if index <= last {
			d.Fail()
		}
		a.indexes, last = append(a.indexes, index), index
	}
	if a.indexes != nil && len(a.indexes) != len(a.values) {
		d.Fail()
	}
	return a
}
