package admit

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

// governed returns a way to open Shells on a Node, which must hold nothing when the test ends.
func governed(t *testing.T, processors int, memory int64) func(tenant string) *interp.Shell {
	engine := must(interp.NewEngine(t.Context(), interp.EngineConfig{}))
	node := must(New(Config{Memory: MinMemory, Processors: processors}))
	node.memory.limit = memory
	var releases []func()
	t.Cleanup(func() {
		engine.Close()
		for a := range node.memory.accounts {
			if len(a.running) > 0 {
				t.Errorf("tenant %s is still charged for processes", a.name)
			}
		}
		for _, release := range releases {
			release()
		}
		if s := node.Stats(); s.MemoryUsed != 0 || s.Waiting != 0 {
			t.Errorf("left behind: %+v", s)
		}
	})
	return func(tenant string) *interp.Shell {
		shell := must(engine.NewShell(t.Context(), interp.ShellConfig{}))
		releases = append(releases, node.Tenant(tenant).Govern(shell))
		return shell
	}
}

func expectOutput(t *testing.T, shell *interp.Shell, script, want string) {
	t.Helper()
	if r, err := shell.Run(t.Context(), interp.Request{Script: script}); err != nil || string(r.Stdout) != want || r.ExitCode != 0 {
		t.Errorf("%s\ngot %q, status %d and %v, want %q\n%s", script, r.Stdout, r.ExitCode, err, want, r.Stderr)
	}
}

// firstWrite tells when it is written to, and blocks the writer until proceed is closed.
type firstWrite struct {
	once             sync.Once
	reached, proceed chan struct{}
}

func newFirstWrite() *firstWrite {
	return &firstWrite{reached: make(chan struct{}), proceed: make(chan struct{})}
}

func (w *firstWrite) Write(b []byte) (int, error) {
	w.once.Do(func() { close(w.reached) })
	<-w.proceed
	return len(b), nil
}

func TestEveryKindOfWaitEndsOnOneProcessor(t *testing.T) {
	expectProgressBeside(t, "yes >/dev/null")
}

// expectProgressBeside runs scripts that wait in every way, while three copies of busy want the only processor.
func expectProgressBeside(t *testing.T, busy string) {
	t.Helper()
	open := governed(t, 1, 256<<20)
	ctx, cancel := context.WithCancel(t.Context())
	var others sync.WaitGroup
	defer others.Wait()
	defer cancel()

	stalled := newFirstWrite()
	defer close(stalled.proceed)
	for _, request := range []interp.Request{
		{Script: "echo a reader that never reads", Stdout: stalled},
		{Script: "for i in 1 2 3; do (" + busy + ") & done; wait"},
	} {
		shell := open("a")
		others.Go(func() {
			if _, err := shell.Run(ctx, request); err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		})
	}
	<-stalled.reached

	for _, shell := range []*interp.Shell{open("a"), open("b")} {
		expectOutput(t, shell, "seq 50000 | cat | sort -rn | tr 5 x | head -1", "x0000\n")
		expectOutput(t, shell, "sleep 0.01 & read -t 0.01 < <(sleep 0.05); wait; echo $(echo a | cat)", "a\n")
		expectOutput(t, shell, "yes >/dev/null & kill $!; wait $!; echo $?", "143\n")
		if r := must(shell.Run(t.Context(), interp.Request{Script: "yes | wc -l", Timeout: 20 * time.Millisecond})); r.ExitCode != 124 {
			t.Errorf("a run that timed out has status %d", r.ExitCode)
		}
	}
}
