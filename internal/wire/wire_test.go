package wire_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/wire"
)

func TestRoundTripAndEveryTruncation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		u, i, flag := rapid.Uint64().Draw(t, "u"), rapid.Int64().Draw(t, "i"), rapid.Bool().Draw(t, "flag")
		data, list := rapid.SliceOf(rapid.Byte()).Draw(t, "data"), rapid.SliceOf(rapid.String()).Draw(t, "list")
		var e wire.Encoder
		e.Uint(u)
		e.Strings(list)
		e.Int(i)
		e.Bool(flag)
		e.Bytes(data)

		decode := func(b []byte) (bool, error) {
			d := wire.NewDecoder(b)
			same := []bool{d.Uint() == u, slices.Equal(d.Strings(), list), d.Int() == i, d.Bool() == flag, d.String() == string(data)}
			return !slices.Contains(same, false), d.Finish()
		}
		if same, err := decode(e.Buf); !same || err != nil {
			t.Fatalf("round trip: same = %v, err = %v", same, err)
		}
		for n := range e.Buf {
			if _, err := decode(e.Buf[:n]); err == nil {
				t.Fatalf("the first %d of %d bytes were accepted", n, len(e.Buf))
			}
		}
		if _, err := decode(append(e.Buf, 0)); err == nil {
			t.Fatal("a byte too many was accepted")
		}
	})
}

func TestImpossibleValuesAreRefused(t *testing.T) {
	for name, input := range map[string]string{
		"a number of 65 bits":      "\xff\xff\xff\xff\xff\xff\xff\xff\xff\x02",
		"a count beyond the input": "\xff\xff\xff\xff\x0f\x00",
	} {
		d := wire.NewDecoder([]byte(input))
		if list := d.Strings(); list != nil || d.Finish() == nil {
			t.Errorf("%s gave %q and no error", name, list)
		}
	}
}
