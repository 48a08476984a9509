// Package gittest compares the builtin with real git, through the public API.
package gittest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

var engine = sync.OnceValues(func() (*interp.Engine, error) {
	return interp.NewEngine(context.Background(), interp.EngineConfig{})
})

// site is a temporary directory, which the sandbox sees at the same path. Scripts start in its "repo".
type site struct {
	*testing.T
	root string
}

type outcome struct {
	stdout, stderr string
	status         int
}

// newSite runs setup with bash and real git in a new repository.
func newSite(t *testing.T, setup string) site {
	t.Helper()
	if version, err := exec.Command("git", "version").Output(); err != nil || !strings.HasPrefix(string(version), "git version 2.39.") {
		t.Skip("needs git 2.39, whose output the builtin gives")
	}
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err == nil {
		err = os.Mkdir(root+"/repo", 0o755)
	}
	if err != nil {
		t.Fatal(err)
	}
	s := site{t, root}
	s.prepare("git init -qb main; git config user.name 'A U Thor'; git config user.email a@example.com\n" + setup)
	return s
}

// prepare changes the site with real git. Each call of "commit" is an hour later than the last.
func (s site) prepare(script string) {
	s.Helper()
	const prelude = `set -e; now=1700000000
tick() { export GIT_AUTHOR_DATE="$((now += 3600)) +0100" GIT_COMMITTER_DATE="$now -0500"; }; tick
commit() { tick; git add -A; git commit -q --allow-empty -m "${1:-change}"; }
`
	if got := s.host(prelude + script); got.status != 0 {
		s.Fatalf("setup failed: %s", got.stderr)
	}
}

func (s site) host(script string) outcome {
	s.Helper()
	var stdout, stderr strings.Builder
	cmd := exec.Command("bash")
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = s.root+"/repo", strings.NewReader("{\n"+script+"\n} </dev/null"), &stdout, &stderr
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + s.root, "LC_ALL=C.UTF-8", "TZ=UTC", "GIT_CONFIG_NOSYSTEM=1", "GIT_OPTIONAL_LOCKS=0", "GIT_ALLOW_PROTOCOL=file"}
	if err := cmd.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		s.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// sandbox runs a script in a new shell, whose writes stay in its overlay.
func (s site) sandbox(script string, hidden ...string) outcome {
	s.Helper()
	e, err := engine()
	if err != nil {
		s.Fatal(err)
	}
	shell, err := e.NewShell(s.Context(), interp.ShellConfig{
		Mounts: []vfs.Mount{{Path: s.root, HostDir: s.root}},
		Dir:    s.root + "/repo",
		Env:    map[string]string{"HOME": s.root},
		Policy: policy.Policy{Profile: policy.Overlay, Hidden: hidden},
	})
	if err != nil {
		s.Fatal(err)
	}
	defer shell.Close()
	var stdout, stderr strings.Builder
	result, err := shell.Run(s.Context(), interp.Request{Script: script, Stdout: &stdout, Stderr: &stderr})
	if err != nil {
		s.Fatal(err)
	}
	return outcome{stdout.String(), stderr.String(), result.ExitCode}
}

// compare runs each line of scripts on both sides, the sandbox first, and wants the same outcome.
func (s site) compare(scripts string) {
	s.Helper()
	for script := range strings.Lines(strings.TrimSpace(scripts)) {
		got, want := s.sandbox(script), s.host(script)
		if got != want {
			s.Errorf("%s\nstatus %d, want %d%s%s", strings.TrimSpace(script), got.status, want.status,
				firstDifference(got.stdout, want.stdout), firstDifference(got.stderr, want.stderr))
		}
	}
}

func firstDifference(got, want string) string {
	if got == want {
		return ""
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	at = strings.LastIndexByte(got[:at], '\n') + 1
	return "\n--- got\n" + got[at:min(len(got), at+200)] + "\n--- want\n" + want[at:min(len(want), at+200)]
}
