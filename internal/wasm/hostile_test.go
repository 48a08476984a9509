package wasm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"runtime"
	"strings"
	"testing"

	"github.com/tetratelabs/wazero"

	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/postlink"
	"github.com/nacre-sh/nacre/internal/postlink/wasmtest"
)

// mortal is a process that is killed at its nth checkpoint.
type mortal struct {
	*boundarytest.Process
	checkpoints int
}

func (m *mortal) Checkpoint() {
	if m.checkpoints--; m.checkpoints <= 0 {
		runtime.Goexit()
	}
}

func runMortal(program *WASIProgram, checkpoints int) (charged int64, err error) {
	p := &mortal{boundarytest.New("module"), checkpoints}
	p.Limit = 256 << 20
	_, err = asProcess(func() (int, error) { return program.Run(p) })
	return p.Charged, err
}

func TestEveryEndlessModuleYields(t *testing.T) {
	r := must(NewRuntime(Config{}))
	defer r.Close()
	for name, module := range wasmtest.Endless() {
		program := must(r.CompileWASI(t.Context(), module))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := runMortal(program, 20)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, errKilled) || allocated > 32<<20 && runtime.GOOS == "linux" {
			t.Errorf("%s: got %v, and the host allocated %d bytes", name, err, allocated)
		}
	}
}

func TestEveryRecursionOverflowsASmallStack(t *testing.T) {
	r := must(NewRuntime(Config{}))
	defer r.Close()
	for name, module := range wasmtest.Recursive() {
		program := must(r.CompileWASI(t.Context(), module))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		charged, err := runMortal(program, 1<<30)
		runtime.ReadMemStats(&after)
		if allocated := int64(after.TotalAlloc - before.TotalAlloc); !errors.Is(err, ErrStackOverflow) || allocated > charged+1<<20 {
			t.Errorf("%s: got %v, and the host allocated %d bytes for a charge of %d", name, err, allocated, charged)
		}
	}
}

func TestUnfitModulesAreRefused(t *testing.T) {
	importing := func(module, name string) []byte {
		return wasmtest.Parts{Functions: []string{""}, Imports: []string{wasmtest.Import(module, name)}}.Module()
	}
	r := newTestRuntime(t)
	for want, module := range map[string][]byte{
		"not a WebAssembly":    []byte("#!/bin/sh"),
		"env.system":           importing("env", "system"),
		"nacre.call":           importing("nacre", "call"),
		"signature mismatch":   importing("wasi_snapshot_preview1", "fd_write"),
		"invalid function":     wasmtest.Of("\x6a"),
		"has no _start":        bytes.Replace(wasmtest.Of(""), []byte("_start"), []byte("_other"), 1),
		"out of bounds memory": wasmtest.Parts{Functions: []string{""}, Data: []string{"\x00\x41\x80\x80\x04\x0b\x01x"}}.Module(),
	} {
		if _, err := r.CompileWASI(t.Context(), module); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// FuzzForeign checks that the post-link step keeps a valid module valid, and that whatever it lets
// through comes to an end.
func FuzzForeign(f *testing.F) {
	for _, modules := range []map[string][]byte{wasmtest.Endless(), wasmtest.Recursive()} {
		for _, module := range modules {
			f.Add(module)
		}
	}
	f.Fuzz(func(t *testing.T, module []byte) {
		b, err := postlink.Foreign(module)
		if err != nil {
			return
		}
		validator := wazero.NewRuntimeWithConfig(t.Context(), wazero.NewRuntimeConfigInterpreter())
		defer validator.Close(t.Context())
		if _, err := validator.CompileModule(t.Context(), b.Code); err != nil {
			if _, before := validator.CompileModule(t.Context(), withoutCustomSections(module)); before == nil {
				t.Fatalf("the module is no longer valid: %v", err)
			}
			return
		}
		r := must(NewRuntime(Config{}))
		defer r.Close()
		if program, err := r.CompileWASI(t.Context(), module); err == nil {
			if _, err := runMortal(program, 3); err != nil && strings.Contains(err.Error(), "recovered by wazero") {
				t.Fatal(err)
			}
		}
	})
}

// withoutCustomSections keeps wazero from allocating whatever a damaged name section asks for.
func withoutCustomSections(module []byte) []byte {
	kept := bytes.Clone(module[:8])
	for rest := module[8:]; len(rest) > 0; {
		size, n := binary.Uvarint(rest[1:])
		section := rest[:1+n+int(size)]
		if rest = rest[len(section):]; section[0] != 0 {
			kept = append(kept, section...)
		}
	}
	return kept
}
