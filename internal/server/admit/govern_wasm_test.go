//go:build !native

// A native guest's memory is not counted, and its loops cannot be interrupted.

package admit

import (
	"bytes"
	"strings"
	"sync"
	"testing"

	"github.com/nacre-sh/nacre/interp"
)

func TestASpinningLoopGivesUpTheProcessor(t *testing.T) {
	expectProgressBeside(t, "while :; do :; done")
}

func TestTheBudgetStopsWhatWouldPassIt(t *testing.T) {
	shell := governed(t, 2, 48<<20)("a")
	for _, script := range []string{
		"x=$(head -c 100M /dev/zero | tr '\\0' x)",
		"head -c 100M /dev/zero | sort >/dev/null",
		"head -c 100M /dev/zero >/tmp/large",
	} {
		r := must(shell.Run(t.Context(), interp.Request{Script: script + "; echo went on"}))
		if r.ExitCode != 125 || len(r.Stdout) > 0 || !bytes.Contains(r.Stderr, []byte("memory budget of 48 MiB")) {
			t.Errorf("%s\ngot %q and status %d\n%s", script, r.Stdout, r.ExitCode, r.Stderr)
		}
	}
	expectOutput(t, shell, "rm /tmp/large; head -c 10M /dev/zero >/tmp/small; echo fits", "fits\n")
}

func TestALightTenantTakesMemoryFromAHeavyOne(t *testing.T) {
	open := governed(t, 2, 100<<20)
	heavy, light, filled := open("heavy"), open("light"), newFirstWrite()
	close(filled.proceed)
	var stderr strings.Builder
	var running sync.WaitGroup
	running.Go(func() {
		script := "head -c 35M /dev/zero >/tmp/a; for i in 1 2 3 4; do sleep 100 & done; echo; wait"
		must(heavy.Run(t.Context(), interp.Request{Script: script, Stdout: filled, Stderr: &stderr}))
	})
	<-filled.reached
	expectOutput(t, light, "head -c 14M /dev/zero >/tmp/b; wc -c </tmp/b", "14680064\n")
	if running.Wait(); !strings.Contains(stderr.String(), "memory budget") {
		t.Errorf("the heavy tenant was told %q", stderr.String())
	}
}
