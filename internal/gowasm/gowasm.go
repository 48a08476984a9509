// Package gowasm runs the go command to build WebAssembly, for the generator and for tests.
// Nothing that ships imports it.
package gowasm

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Mode is a kind of module, by its name in "go build -buildmode".
type Mode string

// The kinds of module.
const (
	Command Mode = "exe"
	Reactor Mode = "c-shared"
)

// fixedEnv overrides all that could change the output. No value is empty, since the go command
// would then take the one that "go env -w" saved.
var fixedEnv = []string{
	"GOOS=wasip1", "GOARCH=wasm", "GOWASM=satconv,signext", "CGO_ENABLED=0",
	"GOFLAGS=-mod=readonly", "GOEXPERIMENT=,", "GOFIPS140=off", "GOWORK=off", "GOCOMPILEDEBUG=",
}

// Build builds a main package. The result depends only on the source and the version of Go.
func Build(ctx context.Context, pkg string, mode Mode) ([]byte, error) {
	dir, err := os.MkdirTemp("", "nacre-build")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	output := filepath.Join(dir, "module.wasm")
	cmd := exec.CommandContext(ctx, "go", "build", "-buildmode="+string(mode),
		"-trimpath", "-buildvcs=false", "-pgo=off", "-ldflags=-buildid=", "-o", output, pkg)
	cmd.Env = append(os.Environ(), fixedEnv...)
	if messages, err := cmd.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("go build %s: %w\n%s", pkg, err, messages)
	}
	return os.ReadFile(output)
}
