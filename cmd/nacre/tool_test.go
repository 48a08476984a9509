package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestToolCommand(t *testing.T) {
	audit := filepath.Join(t.TempDir(), "audit")
	auggy := "--dialect auggy --policy testdata/auggy.yaml "
	t.Setenv("SKILL_WORKSPACE", "testdata")
	for _, c := range []struct {
		args, input    string
		stdout, stderr string // regular expressions for the whole stream
		code           int
	}{
		{args: "", input: `{"command":"echo '<a>'"}`, stdout: `\{"output":"<a>\\n","exit_code":0\}\n`},
		{args: "", input: `{"command":"echo a","background":true}`, stdout: `\{.*"job":"bg_1"\}\n\{"id":"bg_1","status":"completed",.*"result_text":"a\\n.*\}\n`},
		{args: "--dialect gjc --async", input: `{"command":"echo a","async":true}`, stdout: `\{.*\}\n\{"id":"bg_1","status":"completed",.*"resultText":"a\\n"\}\n`},
		{args: "--describe", stdout: `\[\{"name":"bash","description":.*"inputSchema":.*\{"name":"job",.*\]\n`},
		{args: "--name nope", stderr: `nacre: no such tool: "nope"; the tools are: bash, job\n`, code: 125},
		{args: "--dialect zsh", stderr: `nacre: unknown dialect .*\n`, code: 125},

		{args: auggy, input: `{"command":"pwd"}`, stdout: `\{"stdout":"/.*"exitCode":0,.*\n`},
		{args: auggy, input: `{"command":"printf","args":["no"]}`, stdout: `\{"error":".*echo, ls, cat, pwd, date","command":"printf"\}\n`, code: 1},
		{args: auggy, input: `{"command":"echo","args":["a|b; $(x)"]}`, stdout: `\{"stdout":"a\|b; \$\(x\)\\n",.*\n`},
		{args: auggy + "--trust public --describe", stdout: `\[\]\n`},
		{args: auggy + "--trust agent --describe", stdout: `\[\]\n`},
		{args: auggy + "--trust agent --name shell_exec", input: `{"command":"pwd"}`, stderr: "nacre: no tool is offered .*\n", code: 125},
		{args: auggy + "--profile write --describe", stdout: `.*Writes to .* are real.*\n`},

		{args: "--dialect skill", input: `{"command":"ls *y.yaml"}`, stdout: `\{"success":true,"output":"auggy.yaml\\n","exitCode":0\}\n`},
		{args: "--dialect skill", input: `{"command":"exit 7"}`, stdout: `\{"success":false,"output":"","exitCode":7\}\n`, code: 1},
		{args: "--dialect skill --policy none", stdout: `\{"success":false,"output":"","error":"nacre: policy none: .*","exitCode":125\}\n`, code: 1},
		{args: "--dialect otto", input: `{"cmd":"true"}`, stdout: `\{"ok":true,.*\n`},
		{
			args: "--dialect gjc --head-kib 1 --tail-kib 2", input: `{"command":"seq 9999"}`,
			stdout: `\{"text":"1\\n.*lines elided.*\(3.0KB limit\)\]",.*\n`,
		},
		{args: "--dialect gjc --restrict-read-only", input: `{"command":"cat f"}`, stdout: `.*start with: grep.*\n`, code: 1},
		{args: "--dialect gjc --restrict printenv --restrict-var A=A", input: `{"command":"printenv A","env":{"A":"b"}}`, stdout: `\{"text":"b\\n".*\n`},
	} {
		t.Setenv("SKILL_ARGS", c.input)
		var stdout, stderr strings.Builder
		code := run(t.Context(), append([]string{"tool", "--audit", audit}, strings.Fields(c.args)...), streams{strings.NewReader(c.input), &stdout, &stderr})
		if code != c.code || !matches(c.stdout, stdout.String()) || !matches(c.stderr, stderr.String()) {
			t.Errorf("nacre tool %s <<< %s: code %d, stdout %.2000q, stderr %q", c.args, c.input, code, &stdout, &stderr)
		}
	}
	if log, err := os.ReadFile(audit); err != nil || !strings.Contains(string(log), `"builtin"`) || strings.Contains(string(log), `"host"`) {
		t.Errorf("something other than builtins ran: %v\n%s", err, log)
	}
}
