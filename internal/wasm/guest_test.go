package wasm

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/wasm/testdata/exercise"
)

func TestBuildIsReproducibleAndNamesTheCommands(t *testing.T) {
	first := must(builtGuest()).Binary
	if !bytes.Equal(first, must(Build(t.Context(), must(linkedGuest())))) {
		t.Error("two builds differ")
	}
	if got := bundle.Commands(first); !slices.Equal(got, []string{"one", "two"}) {
		t.Errorf("commands = %q", got)
	}
}

func TestStartAndExitCodeCross(t *testing.T) {
	pool := newTestRuntime(t).NewPool()
	p := boundarytest.New()
	p.Begin = abi.Start{
		PID: 7, Parent: 2, Program: "p", Args: []string{"start", "", "\xff"}, Env: []string{"A=b"},
		Payload: bytes.Repeat([]byte{1}, 100_000), Kind: abi.StartFork,
	}
	if must(run(pool, p)); p.Stdout.String() != fmt.Sprintf("%+v\n", p.Begin) {
		t.Errorf("the guest began with %.200s", &p.Stdout)
	}
	if code, err := run(pool, boundarytest.New("exit", "42")); code != 42 || err != nil {
		t.Errorf("exit %d, %v", code, err)
	}
}

func TestEveryCallCrossesUnchanged(t *testing.T) {
	pool := newTestRuntime(t).NewPool()
	for _, failure := range []error{nil, abi.EDQUOT} {
		native, guest := boundarytest.New(), boundarytest.New("calls")
		native.Err, guest.Err = failure, failure
		want := exercise.Kernel(native) + "\n"
		if must(run(pool, guest)); guest.Stdout.String() != want {
			t.Errorf("the guest saw\n%s\nwant\n%s", &guest.Stdout, want)
		}
		if guest.Log.String() != native.Log.String() {
			t.Errorf("the kernel saw\n%s\nwant\n%s", &guest.Log, &native.Log)
		}
	}
}

func TestBulkCallsCross(t *testing.T) {
	if got := output(t, newTestRuntime(t).NewPool(), "bulk", "1000000"); got != "1000000 4000000 -1\n" {
		t.Errorf("got %q", got)
	}
}

func TestFaultsNameTheirCause(t *testing.T) {
	pool := newTestRuntime(t).NewPool()
	for script, want := range map[string]string{
		"recurse -1":          ErrStackOverflow.Error(),
		"allocate 3000000000": ErrOutOfMemory.Error(),
		"panic":               "panic: on purpose",
		"deadlock":            "fatal error: all goroutines are asleep - deadlock!",
		"wild":                "trap: out of bounds memory access",
	} {
		p := boundarytest.New(strings.Fields(script)...)
		if _, err := run(pool, p); err == nil || err.Error() != want {
			t.Errorf("%s: got %v, want %s", script, err, want)
		}
		if p.Stdout.Len() > 0 || strings.Contains(p.Log.String(), "Write") {
			t.Errorf("%s: the crash reached the kernel: %s%s", script, &p.Stdout, &p.Log)
		}
		if got := output(t, pool, "runs"); got != "1\n" {
			t.Errorf("%s: the instance was not reset, and has run %s", script, got)
		}
	}
}

func TestDeepRecursionWorksAndIsCharged(t *testing.T) {
	pool := newTestRuntime(t).NewPool()
	p := boundarytest.New("recurse", "100000")
	if must(run(pool, p)); p.Stdout.String() != "100000\n" || p.Charged < 6<<20 {
		t.Errorf("got %q for a charge of %d", &p.Stdout, p.Charged)
	}
	if inst := pool.warm[0]; inst.run != nil {
		t.Errorf("the warm instance keeps a stack of %d bytes", inst.run.size())
	}
}

func TestSpinningGuestYieldsAndCanBeKilled(t *testing.T) {
	pool := newTestRuntime(t).NewPool()
	p := boundarytest.New("spin")
	p.OnOutput = func() {
		go func() {
			runtime.GC() // needs every goroutine to stop
			p.Stop()
		}()
	}
	if _, err := run(pool, p); !errors.Is(err, errKilled) {
		t.Fatalf("got %v", err)
	}
	if got := output(t, pool, "runs"); got != "1\n" {
		t.Errorf("the instance was not reset, and has run %s", got)
	}
}

func TestMemoryIsCharged(t *testing.T) {
	pool := newTestRuntime(t).NewPool()
	small := boundarytest.New("runs")
	if must(run(pool, small)); small.Charged > 4<<20 {
		t.Errorf("a small process was charged %d", small.Charged)
	}
	output(t, pool, "keep", "x", "10000000")
	heir := boundarytest.New("runs")
	if must(run(pool, heir)); heir.Charged < 10_000_000 {
		t.Errorf("a process in a grown instance was charged %d", heir.Charged)
	}
	greedy := boundarytest.New("allocate", "1000000")
	greedy.Limit = 200 << 20
	if _, err := run(pool, greedy); !errors.Is(err, errKilled) || greedy.Charged < 190<<20 {
		t.Errorf("got %v after a charge of %d", err, greedy.Charged)
	}
}
