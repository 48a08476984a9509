package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestCommandLine(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	if err := os.Mkdir("sub", 0o755); err != nil {
		t.Fatal(err)
	}
	for name, data := range map[string]string{
		"script.sh": `echo "$0 $1 $BASH_SOURCE"; nope`, "sub/f": "in sub\n",
		"policy.yaml": "deny: rm\r\n", "typo.yaml": "\nhiden: .env",
	} {
		if err := os.WriteFile(filepath.FromSlash(name), []byte(data), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct {
		args           []string
		stdin          string
		stdout, stderr string // regular expressions for the whole stream
		code           int
	}{
		{args: []string{"-c", `echo "$0|$1|$2"; exit 3`, "warm", "--json", "b"}, stdout: `warm\|--json\|b\n`, code: 3},
		{args: []string{"-c", "wc -l"}, stdin: "a\nb\n", stdout: "2\n"},
		{args: nil, stdin: "cat sub/f", stdout: "in sub\n"},
		{args: []string{"--root", "sub", "-c", "cat f ../script.sh"}, stdout: "in sub\n", stderr: "cat: .*No such file or directory\n", code: 1},
		{
			args: []string{"script.sh", "-c"}, stdout: "script.sh -c script.sh\n", code: 127,
			stderr: "script.sh: line 1: nope: command not found\nnacre: nope: neither a builtin .*\n",
		},
		{args: []string{"--json", "-c", "echo '<a>'; false"}, stdout: `\{"stdout":"<a>\\n","stderr":"","exit_code":1,.*\}\n`, code: 1},
		{args: []string{"--timeout", "0.05", "-c", "sleep 1000"}, stderr: "nacre: timed out: .* 50ms .*\n", code: 124},
		{
			args:   []string{"--profile", "overlay", "--diff", "-c", "echo more >> sub/f; printf done; exit 4"},
			stdout: `done\ndiff --git a/sub/f b/sub/f\n(?s:.*)\n in sub\n\+more\n`, code: 4,
		},
		{
			args:   []string{"--profile", "overlay", "--diff", "--json", "-c", `printf '\351\n' > new`},
			stdout: `\{"stdout":"",[^{}]*,"patch":"diff --git a/new b/new[^"]*","patch_base64":"ZGlm[^"]*"\}\n`,
		},
		{args: []string{"--diff", "-c", ":"}, stderr: "nacre: --diff .* add --profile overlay\n", code: 125},
		{
			args:   []string{"check", "--policy", "policy.yaml", "-c", "ls; $x\nrm f"},
			stdout: `1: builtin +ls\n1: unknown +\$x .*\n2: refused +rm f .*\n`, code: 126,
		},
		{args: []string{"doctor"}, stdout: "workspace: .*\nprofile: read-only\nhost programs: none is allowed\n"},
		{args: []string{"doctor", "--allow", "/missing/program"}, stdout: "(?s).*error: .*", code: 1},
		{args: []string{"doctor", "--allow", "go,node"}, stderr: "nacre: .* give each its own\n", code: 125},
		{args: []string{"doctor", "--policy", "typo.yaml"}, stderr: `nacre: policy typo.yaml: line 2: .* "hidden".*\n`, code: 125},
		{args: []string{"--audit", "log", "-c", "env false"}, code: 1},
		{args: []string{"-c", `grep -c '"args":.*"false"\].*"kind":"builtin".*"exit_code":1' log`}, stdout: "2\n"},
		{args: []string{"--version"}, stdout: "nacre .+\n"},
		{args: []string{"--help"}, stdout: "(?s).*--root DIR.*"},
		{args: []string{"warm"}},
		{args: []string{"missing.sh"}, stderr: `nacre: cannot read the script "missing.sh": .*\n`, code: 127},
		{args: []string{"-c"}, stderr: "nacre: -c needs a script.*\n", code: 125},
		{args: []string{"--odd"}, stderr: "nacre: unknown flag: --odd; see .*\n", code: 125},
		{args: []string{"-lc", "ls"}, stderr: "nacre: .*bash's options go in the script.*\n", code: 125},
		{args: []string{"--root", os.DevNull, "-c", ":"}, stderr: "nacre: --root .*; name a directory that exists\n", code: 125},
		{args: []string{"--policy", "go", "-c", ":"}, stderr: "nacre: policy go: .*the path of a YAML file\n", code: 125},
		{args: []string{"--timeout", "soon"}, stderr: "nacre: .*give a positive time.*\n", code: 125},
		{args: []string{"--profile", "rw", "-c", ":"}, stderr: "nacre: unknown profile .*\n", code: 125},
		{args: []string{"--root", "missing", "-c", ":"}, stderr: `nacre: --root "missing": .*\n`, code: 125},
	} {
		var stdout, stderr strings.Builder
		code := run(t.Context(), c.args, streams{strings.NewReader(c.stdin), &stdout, &stderr})
		if code != c.code || !matches(c.stdout, stdout.String()) || !matches(c.stderr, stderr.String()) {
			t.Errorf("nacre %q: code %d, stdout %q, stderr %q", c.args, code, &stdout, &stderr)
		}
	}
}

func matches(pattern, text string) bool {
	return regexp.MustCompile(`\A(?:` + pattern + `)\z`).MatchString(text)
}
