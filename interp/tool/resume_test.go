package tool_test

import (
	"testing"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

func TestNumbersGoOnInAFork(t *testing.T) {
	shell := must(engine.NewShell(t.Context(), interp.ShellConfig{}))
	defer shell.Close()
	first := rig{must(tool.New(shell, tool.Config{})), t}
	first.expect("bash", command("seq 50000"), "‹.*›artifact://0‹.*›")
	first.expect("bash", `{"command": "true", "background": true}`, "‹.*›bg_1‹.*›")
	first.Close()

	fork := must(shell.Fork(t.Context()))
	defer fork.Close()
	second := rig{must(tool.New(fork, tool.Config{})), t}
	defer second.Close()
	second.expect("bash", command("seq 60000"), "‹.*›artifact://1‹.*›")
	second.expect("bash", command("tail -n1 artifact://0"), "50000\n‹.*›")
	second.expect("bash", `{"command": "true", "background": true}`, "‹.*›bg_2‹.*›")
}
