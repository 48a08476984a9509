package interp_test

import (
	"context"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

func runWith(t *testing.T, shell *interp.Shell, script string, options control.Options) interp.Result {
	result, err := control.Of[interp.Request, interp.Result](shell).Run(t.Context(), interp.Request{Script: script}, options)
	if err != nil {
		t.Error(err)
	}
	return result
}

func TestRunsApartShareOnlyFiles(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	runScript(t, shell, "x=kept; cd /tmp")
	copied := control.Of[interp.Request, interp.Result](shell).CopyState()
	runScript(t, shell, "x=later")
	for want, options := range map[string]control.Options{
		"kept /tmp\n": {Start: control.FromCopy, Copy: copied}, " /home/agent\n": {Start: control.Afresh},
	} {
		r := runWith(t, shell, `echo "$x $PWD"; x=lost; cd /; echo a >>/tmp/f & wait`, options)
		if string(r.Stdout) != want {
			t.Errorf("start %d: got %q, want %q", options.Start, r.Stdout, want)
		}
	}
	expectOutput(t, shell, `echo "$x $PWD"; cat f`, "later /tmp\na\na\n")
}

func TestFoldedRunGivesUpItsTurn(t *testing.T) {
	for _, interactive := range []bool{false, true} {
		fold, release := make(chan struct{}), make(chan struct{})
		shell := openShell(t, interp.ShellConfig{Interactive: interactive, Commands: map[string]interp.Command{
			"fold":    interp.CommandFunc(func(context.Context, *interp.Call) int { close(fold); <-release; return 7 }),
			"release": interp.CommandFunc(func(context.Context, *interp.Call) int { close(release); return 0 }),
		}})
		runScript(t, shell, "x=before")
		folded := make(chan interp.Result)
		go func() {
			folded <- runWith(t, shell, `x=folded; trap 'echo $x >/tmp/f' TERM; fold; echo $?; kill $$; :`, control.Options{Fold: fold})
		}()
		<-fold
		expectOutput(t, shell, `echo $x; x=after; release; until [ -s /tmp/f ]; do sleep 0.01; done; cat /tmp/f`, "before\nfolded\n")
		if r := <-folded; string(r.Stdout) != "7\n" {
			t.Errorf("the folded run printed %q and %q", r.Stdout, r.Stderr)
		}
		expectOutput(t, shell, "echo $x", "after\n")
	}
}

func TestOperatorScriptsKeepOnlyTheSandbox(t *testing.T) {
	_, config := workspace(t, nil)
	config.Policy = policy.Policy{Allow: []string{"ls"}, Deny: []string{"wc"}, SingleCommand: true}
	shell := openShell(t, config)
	r := runWith(t, shell, "echo a | wc -l; touch f", control.Options{Operator: true})
	if string(r.Stdout) != "1\n" || !strings.Contains(string(r.Stderr), "Read-only") {
		t.Errorf("got %q and %q", r.Stdout, r.Stderr)
	}
	if r := runScript(t, shell, "echo a"); r.ExitCode != 126 {
		t.Errorf("the next run gave status %d", r.ExitCode)
	}
}
