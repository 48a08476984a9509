package postlink

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/gowasm"
	"github.com/nacre-sh/nacre/internal/postlink/wasmtest"
)

// What the rewritten modules do when they run is tested in package wasm.

func TestNothingThatTheMeterAddsCanBeNamed(t *testing.T) {
	for name, code := range map[string]string{
		"the fuel":      "\x41\x00\x24\x01",
		"a new local":   "\x41\x00\x21\x01",
		"refuel":        "\x10\x02",
		"a new block":   "\x0c\x01",
		"by a table":    "\x41\x00\x0e\x01\x01\x00",
		"after the end": "\x0b\x01",
	} {
		if _, err := Foreign(wasmtest.Of(code)); err == nil {
			t.Errorf("%s: accepted", name)
		}
	}
}

func TestLaterInstructionsAreRefused(t *testing.T) {
	for name, code := range map[string]string{"tail call": "\x12\x00", "try_table": "\x1f\x40\x00\x0b", "atomic wait": "\xfe\x01\x02\x00"} {
		if _, err := Foreign(wasmtest.Of(code)); err == nil || !strings.Contains(err.Error(), "not in WebAssembly 2.0") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestGuestMayNotChangeItsTable(t *testing.T) {
	if _, err := Guest(wasmtest.Of("\x41\x00\xd0\x70\x26\x00")); err == nil || !strings.Contains(err.Error(), "cannot be reset") {
		t.Errorf("got %v", err)
	}
}

func TestDataBecomesAnImage(t *testing.T) {
	segments := []string{"\x00\x41\x01\x0b\x03abc", "\x00\x41\x02\x0b\x01X", "\x00\x41\x80\x80\x01\x0b\x01z"}
	b, err := Foreign(wasmtest.Parts{Functions: []string{""}, Data: segments}.Module())
	if err != nil {
		t.Fatal(err)
	}
	got, want := make([]byte, b.Image.Size), make([]byte, bundle.PageSize)
	b.Image.CopyTo(got)
	copy(want[1:], "aXc")
	want[1<<14] = 'z'
	if !bytes.Equal(got, want) || len(b.Image.Chunks) != 2 || len(decode(b.Code).data) > 0 {
		t.Errorf("the image has %d chunks, and starts %q", len(b.Image.Chunks), got[:8])
	}
	if again, err := bundle.Decode(b.Encode()); err != nil || !reflect.DeepEqual(again, b) {
		t.Errorf("the bundle did not survive its encoding: %v", err)
	}
}

// A new version of Go that lays its code out otherwise would leave guests right, but slow.
func TestNearlyAllOfGoIsUnderstood(t *testing.T) {
	binary, err := gowasm.Build(t.Context(), "../wasm/testdata/command", gowasm.Command)
	if err != nil {
		t.Fatal(err)
	}
	m := decode(binary)
	callees := m.callees()
	var missed []string
	for _, f := range m.functions {
		if lift(m.decodeBody(f), callees) == nil {
			missed = append(missed, f.name)
		}
	}
	if len(missed) > len(m.functions)/12 { // about 130 are in assembly
		t.Errorf("%d of %d functions stay as they are: %v", len(missed), len(m.functions), missed)
	}
	before := decode(binary)
	m.replaceRoutines(m.addRoutines())
	replaced := 0
	for i, f := range before.functions {
		if !bytes.Equal(f.code, m.functions[i].code) {
			replaced++
		}
	}
	if replaced != 5 {
		t.Errorf("%d routines were replaced", replaced)
	}
}

// FuzzForeign checks that any input is refused or rewritten, into a module that can be read again.
func FuzzForeign(f *testing.F) {
	for _, module := range wasmtest.Endless() {
		f.Add(module)
	}
	f.Add(wasmtest.Parts{Functions: []string{""}, Imports: []string{wasmtest.Import("a", "b")}, Data: []string{"\x01\x01x"}}.Module())
	f.Fuzz(func(t *testing.T, binary []byte) {
		b, err := Foreign(binary)
		if err != nil {
			return
		}
		for _, module := range [][]byte{b.Code, b.Outline} {
			if again := decode(module).encode(); !bytes.HasPrefix(module, again) {
				t.Errorf("read and written again, %x is %x", module, again)
			}
		}
	})
}
