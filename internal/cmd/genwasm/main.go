// Command genwasm builds the WebAssembly modules that nacre embeds.
//
//	go run ./internal/cmd/genwasm [-check] [-toolchain VERSION] [MODULE...]
package main

//go:generate go run .

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/nacre-sh/nacre/internal/gowasm"
	"github.com/nacre-sh/nacre/internal/wasm"
)

// pinnedToolchain builds the committed modules. The go command fetches it if it is not its own.
const pinnedToolchain = "go1.26.8"

type module struct{ name, source, outputDir string }

var modules = []module{
	{"shell", "interp/internal/shell/main", "interp/wasm"},
	{"core", "builtins/internal/modules/core/main", "builtins/wasm"},
	{"tools", "builtins/internal/modules/tools/main", "builtins/wasm"},
	{"data", "builtins/internal/modules/data/main", "builtins/wasm"},
	{"git", "builtins/internal/modules/git/main", "builtins/wasm"},
}

func main() {
	check := flag.Bool("check", false, "write nothing, and fail if a module is not what its source builds")
	toolchain := flag.String("toolchain", pinnedToolchain, `the version of Go to build with, or "local"`)
	flag.Parse()
	if err := run(flag.Args(), *toolchain, *check); err != nil {
		fmt.Fprintln(os.Stderr, "genwasm:", err)
		os.Exit(1)
	}
}

func run(names []string, toolchain string, check bool) error {
	chosen, err := choose(names)
	if err != nil {
		return err
	}
	if err := errors.Join(enterRoot(), os.Setenv("GOTOOLCHAIN", toolchain)); err != nil {
		return err
	}
	// The builds take turns, so that they share the packages they have in common.
	ctx, errs := context.Background(), make([]error, len(chosen))
	var finishing sync.WaitGroup
	for i, m := range chosen {
		var linked []byte
		if linked, errs[i] = gowasm.Build(ctx, "./"+m.source, gowasm.Reactor); errs[i] == nil {
			finishing.Go(func() { errs[i] = m.finish(ctx, linked, check) })
		}
	}
	finishing.Wait()
	return errors.Join(errs...)
}

func choose(names []string) ([]module, error) {
	if len(names) == 0 {
		return modules, nil
	}
	var chosen []module
	for _, name := range names {
		i := slices.IndexFunc(modules, func(m module) bool { return m.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no module %q", name)
		}
		chosen = append(chosen, modules[i])
	}
	return chosen, nil
}

// enterRoot changes to the directory of go.mod.
func enterRoot() error {
	dir, err := os.Getwd()
	if err != nil {
		return err
	}
	for {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return os.Chdir(dir)
		}
		if dir == filepath.Dir(dir) {
			return errors.New("run this inside a clone of nacre")
		}
		dir = filepath.Dir(dir)
	}
}

func (m module) finish(ctx context.Context, linked []byte, check bool) error {
	built, err := wasm.Build(ctx, linked)
	if err != nil {
		return fmt.Errorf("%s: %w", m.name, err)
	}
	path := filepath.Join(m.outputDir, m.name+".wasm")
	if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, built) {
		return nil
	}
	if check {
		return fmt.Errorf(`%s is out of date: run "go generate ./..."`, path)
	}
	if err := os.MkdirAll(m.outputDir, 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, built, 0o666)
}
