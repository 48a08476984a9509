// Package wasmtest holds small modules that no compiler would make, for tests and as seeds for fuzzing.
package wasmtest

import (
	"encoding/binary"
	"slices"
	"strings"
)

// Parts describes a module, in the binary format. It always has the types () and (i32) -> i32, a
// table that holds its first function, a global i32, and a memory of one page. Its first function
// is exported as _start.
type Parts struct {
	// Functions are of the first type, and each has one local i32. They lack their last end.
	Functions []string
	Imports   []string
	// Start makes the first function the start function too.
	Start bool
	Data  []string
}

func sized(content string) string {
	return string(binary.AppendUvarint(nil, uint64(len(content)))) + content
}

func section(id byte, items ...string) string {
	return string(id) + sized(string(byte(len(items)))+strings.Join(items, ""))
}

// Import spells an import of a function of the first type.
func Import(module, name string) string { return sized(module) + sized(name) + "\x00\x00" }

// Module returns the module.
func (p Parts) Module() []byte {
	first := string(byte(len(p.Imports)))
	var bodies []string
	for _, code := range p.Functions {
		bodies = append(bodies, sized("\x01\x01\x7f"+code+"\x0b"))
	}
	start := ""
	if p.Start {
		start = "\x08" + sized(first)
	}
	return []byte("\x00asm\x01\x00\x00\x00" +
		section(1, "\x60\x00\x00", "\x60\x01\x7f\x01\x7f") +
		section(2, p.Imports...) +
		section(3, slices.Repeat([]string{"\x00"}, len(bodies))...) +
		section(4, "\x70\x00\x01") +
		section(5, "\x00\x01") +
		section(6, "\x7f\x01\x41\x00\x0b") +
		section(7, sized("_start")+"\x00"+first) +
		start +
		section(9, "\x00\x41\x00\x0b\x01"+first) +
		section(10, bodies...) +
		section(11, p.Data...))
}

// Of returns a module of the given functions.
func Of(functions ...string) []byte { return Parts{Functions: functions}.Module() }

// Forever is a loop that does body for ever.
func Forever(body string) string { return "\x03\x40" + body + "\x0c\x00\x0b" }

// Endless returns modules that run for ever in bounded memory, each in its own way.
func Endless() map[string][]byte {
	const grow16MiB, size16MiB = "\x41\x80\x02\x40\x00\x1a", "\x41\x80\x80\x80\x08"
	callTree := []string{}
	for i := range 60 {
		next := "\x10" + string(byte(i+1))
		callTree = append(callTree, next+next)
	}
	return map[string][]byte{
		"loop":              Of(Forever("")),
		"conditional":       Of("\x03\x40\x41\x01\x0d\x00\x0b"),
		"table of branches": Of("\x03\x40\x02\x40\x41\x01\x0e\x01\x00\x01\x0b\x0b"),
		"loop with values":  Of("\x41\x00\x03\x01\x41\x01\x6a\x0c\x00\x0b\x1a"),
		"tree of calls":     Of(append(callTree, "")...),
		"start function":    Parts{Functions: []string{Forever("")}, Start: true}.Module(),
		"fill":              Of(grow16MiB + Forever("\x41\x00\x41\x00"+size16MiB+"\xfc\x0b\x00")),
		"copy":              Of(grow16MiB + Forever("\x41\x00\x41\x01"+size16MiB+"\xfc\x0a\x00\x00")),
		"table growth":      Of(Forever("\xd0\x70\x41\x80\x80\x04\xfc\x0f\x00\x1a")),
		"references":        Of(Forever("\xd2\x00\x1a")),
	}
}

// Recursive returns modules that recurse without end.
func Recursive() map[string][]byte {
	const values = 2000
	return map[string][]byte{
		"direct":       Of("\x10\x00"),
		"mutual":       Of("\x10\x01", "\x10\x00"),
		"indirect":     Of("\x41\x00\x11\x00\x00"),
		"large frames": Of(strings.Repeat("\x41\x00\x28\x02\x00", values) + "\x10\x00" + strings.Repeat("\x6a", values-1) + "\x24\x00"),
	}
}
