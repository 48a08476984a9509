//go:build !native

package interp_test

import (
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/gowasm"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

func TestAWASIModuleIsACommandLikeAnyOther(t *testing.T) {
	module, err := gowasm.Build(t.Context(), "../internal/wasm/testdata/command", gowasm.Command)
	noError(t, err)
	command, err := sharedEngine.CompileWASI(t.Context(), module)
	noError(t, err)
	shell := openShell(t, interp.ShellConfig{
		Commands: map[string]interp.Command{"mine": command},
		Policy:   policy.Policy{Limits: policy.Limits{Memory: 64 << 20}},
	})
	for script, want := range map[string]string{
		"echo through | mine cat | rev":             "hguorht\n",
		"echo start | NAME=x xargs mine; echo $?":   "[\"mine\" \"start\"] x /home/agent\n123\n",
		"mine yes | head -1; echo ${PIPESTATUS[0]}": "y\n141\n",
		"timeout 0.1 mine spin; echo $?":            "124\n",
		"mine 2>/dev/null; echo $?":                 "2\n", // it panics without an argument
	} {
		expectOutput(t, shell, script, want)
	}
	if r := runScript(t, shell, "mine allocate"); r.ExitCode != 125 || !strings.Contains(string(r.Stderr), "memory limit of 64 MiB") {
		t.Errorf("status %d, %q", r.ExitCode, r.Stderr)
	}
	if _, err := sharedEngine.CompileWASI(t.Context(), []byte("not a module")); err == nil {
		t.Error("text was taken for a module")
	}
}
