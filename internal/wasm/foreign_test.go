package wasm

import (
	"context"
	"errors"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/gowasm"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/wiring"
	_ "github.com/nacre-sh/nacre/vfs" // sets its part of package wiring
)

var commandBinary = sync.OnceValues(func() ([]byte, error) {
	return gowasm.Build(context.Background(), "./testdata/command", gowasm.Command)
})

type ending struct {
	kernel.Outcome
	output string
	err    error
}

// runForeign runs a program under a real kernel, over files in memory.
func runForeign(t *testing.T, program *WASIProgram, config kernel.RunConfig) ending {
	tree := must(wiring.NewTree(nil, fsys.Config{}))
	defer tree.Close()
	k := kernel.New(kernel.Config{Tree: tree, Limits: kernel.Limits{Memory: 512 << 20, Processes: 1, Descriptors: 16}})
	defer k.Close()

	var e ending
	var out strings.Builder
	config.Program = func(p *kernel.Process) (code int) {
		code, e.err = program.Run(p)
		return code
	}
	config.Dir, config.Stderr = "/tmp", &out
	if config.Stdout == nil {
		config.Stdout = &out
	}
	if config.Timeout == 0 {
		config.Timeout = time.Minute
	}
	e.Outcome = must(k.Run(t.Context(), config))
	e.output = out.String()
	return e
}

func withArgs(args ...string) kernel.RunConfig {
	return kernel.RunConfig{Start: abi.Start{Args: append([]string{"command"}, args...), Env: []string{"NAME=value", "PWD=/stale"}}}
}

func TestWASICommand(t *testing.T) {
	program := must(newTestRuntime(t).CompileWASI(t.Context(), must(commandBinary())))
	large := strings.Repeat("\x00\xff data\n", 100_000)
	cat, closed := withArgs("cat"), withArgs("yes")
	cat.Stdin = strings.NewReader(large)
	reader, writer := io.Pipe()
	reader.Close()
	closed.Stdout = writer

	for name, c := range map[string]struct {
		config kernel.RunConfig
		code   int
		output string
	}{
		"start":       {withArgs("start", "", "a b"), 7, `["command" "start" "" "a b"] value /tmp` + "\nto stderr\n"},
		"streams":     {cat, 0, large},
		"closed pipe": {closed, abi.ExitBrokenPipe, ""},
		"sleep":       {withArgs("sleep", "5ms"), 0, "true true\n"},
		"files": {withArgs("files"), 0, `<nil> <nil>
2 <nil>
3 <nil>
1 <nil>
4 <nil>
oEL <nil> <nil> <nil>
"hELl!" <nil>
<nil> <nil> <nil>
f <nil>
"hELl!" <nil>
<nil>
5 1000000000000000005 L---------
501 <nil>
remove a: Directory not empty
open a/f: File exists
<nil>
"" open a/f: No such file or directory
open /usr/bin/new: Read-only file system
`},
	} {
		t.Run(name, func(t *testing.T) {
			if e := runForeign(t, program, c.config); e.err != nil || e.Stop != nil || e.Status.Code != c.code || e.output != c.output {
				t.Errorf("exit %d, %v, %v:\n%.2000s", e.Status.Code, e.err, e.Stop, e.output)
			}
		})
	}
}

func TestWASICommandIsBounded(t *testing.T) {
	program := must(newTestRuntime(t).CompileWASI(t.Context(), must(commandBinary())))
	for _, config := range []kernel.RunConfig{withArgs("spin"), withArgs("sleep", "1h")} {
		config.Timeout = 50 * time.Millisecond
		if e := runForeign(t, program, config); e.Stop == nil || e.Stop.Cause != kernel.TimedOut {
			t.Errorf("%q: %+v", config.Start.Args, e)
		}
	}
	if e := runForeign(t, program, withArgs("allocate")); e.Stop == nil || e.Stop.Cause != kernel.OverLimit {
		t.Errorf("allocate: %+v", e)
	}
	if e := runForeign(t, program, withArgs("recurse")); !errors.Is(e.err, ErrStackOverflow) {
		t.Errorf("recurse: %+v", e)
	}
}
