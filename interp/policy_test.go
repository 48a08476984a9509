package interp_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

func TestHiddenPathsStayHidden(t *testing.T) {
	for _, profile := range []policy.Profile{policy.Overlay, policy.Write} {
		_, config := workspace(t, map[string]string{
			".env": "secret", "sub/.ENV": "secret", "a/b/key": "secret", "vault/x": "secret", "sub/a/b/key": "plain\n",
		})
		config.Policy = policy.Policy{Profile: profile, Hidden: []string{".e?v", "a/*/key", "/workspace/vault/"}}
		shell := openShell(t, config)
		for _, script := range []string{
			"cat .env", "cat sub/../.env", "ln -s .env l; cat l", "ln -s a/b d; cat d/key", "ln .env hard", "mv .env e", "mv a c", "mv sub s",
			"echo >.env", "mkdir vault", "touch x; mv x .env", "rm .env", "stat vault", "cd vault", "chmod 0 .env",
		} {
			if r := runScript(t, shell, script); r.ExitCode == 0 || len(r.Stdout) > 0 {
				t.Errorf("%s: %s: status %d, %q", profile, script, r.ExitCode, r.Stdout)
			}
		}
		expectOutput(t, shell, `cp -r . /tmp/copy; tar cf /tmp/all.tar .; ! grep -aRs secret . /tmp; echo .e* */.E* v* a/b/*; cat sub/a/b/key`,
			".e* */.E* v* a/b/*\nplain\n")
	}
}

func TestGitsConfigurationIsProtected(t *testing.T) {
	files := map[string]string{".git/config": "", ".git/hooks/pre-push": "", ".git/modules/m/config": "", "f": "", "d/config": ""}
	for _, name := range []string{"bare/HEAD", "bare/objects/x", "bare/refs/x", "bare/config", "bare/hooks/update", "most/objects/x", "most/refs/x", "most/config"} {
		files[name] = ""
	}
	for _, profile := range []policy.Profile{policy.Overlay, policy.Write} {
		_, config := workspace(t, files)
		config.Policy.Profile = profile
		shell := openShell(t, config)
		for _, script := range []string{
			"echo >>.git/config", "sed -i 1d .git/config", "cp f .git/hooks/pre-commit", "mv f .git/config", "rm .git/hooks/pre-push",
			"chmod +x .git/hooks/pre-push", "ln -s .git/config l; echo >l", "ln .git/config hard", "mv .git g", "mv .git/hooks h",
			"echo >.git/modules/m/config", "mv d .git/modules/n", "echo 'gitdir: ..' >d/.git", "ln -s . d/.GIT", "echo >.git/commondir",
			"echo >bare/config", "rm bare/hooks/update", "cp f bare/hooks/new", "mv bare/hooks h", "echo >bare/commondir",
			"echo >most/HEAD", "ln -s refs/x most/HEAD", "mv bare/HEAD most", "touch d/HEAD; mkdir d/refs; mkdir d/objects",
		} {
			if r := runScript(t, shell, script); r.ExitCode == 0 || len(r.Notices) == 0 || r.Notices[0].Kind != interp.NoticeRefused {
				t.Errorf("%s: %s: status %d, %v", profile, script, r.ExitCode, r.Notices)
			}
		}
		expectOutput(t, shell, "mkdir -p .git/refs/heads; echo >.git/refs/heads/config; echo >d/config; cp -r .git /tmp", "")
		expectOutput(t, shell, "echo >bare/HEAD; echo >bare/refs/config; mkdir most/hooks; echo >most/config; mv bare moved", "")
	}

	_, config := workspace(t, files)
	config.Policy = policy.Policy{Profile: policy.Overlay, GitConfigWrites: true}
	permissive := openShell(t, config)
	expectOutput(t, permissive, "echo changed >.git/config", "")
	var snapshot strings.Builder
	noError(t, permissive.Save(t.Context(), &snapshot))
	config.Policy.GitConfigWrites = false
	strict, err := sharedEngine.RestoreShell(t.Context(), config, strings.NewReader(snapshot.String()))
	noError(t, err)
	defer strict.Close()
	if err := strict.Apply(t.Context()); err == nil {
		t.Error("an overlay was applied to .git/config")
	}
	expectOutput(t, openShell(t, config), "cat .git/config", "")
}

func TestAllowAndDenyReachEveryCommand(t *testing.T) {
	for script, p := range map[string]policy.Policy{
		"echo x":                        {Allow: []string{"ls"}},
		"cd /; ls >/dev/null; env true": {Allow: []string{"ls", "env"}},
		"c=rm; echo f | xargs $c":       {Deny: []string{"rm"}},
		"ln -s /bin/rm r; ./r f":        {Deny: []string{"rm"}},
		"bash -c 'builtin eval echo x'": {Deny: []string{"eval"}},
		"echo x; echo y":                {SingleCommand: true},
		"env sh -c 'echo x'":            {SingleCommand: true},
		"echo x; :(){ :|:& };:":         {},
		"echo x; echo y >/etc/hosts":    {},
		"eval 'echo y >> /dev/sda'":     {},
		`d=/; rm -rf "$d"`:              {},
		"mkfs.ext4 /tmp/image":          {},
	} {
		r := runScript(t, openShell(t, interp.ShellConfig{Policy: p}), script) // with no mount, so all is in memory
		if len(r.Stdout) > 0 || r.ExitCode == 0 || len(r.Notices) != 1 || r.Notices[0].Kind != interp.NoticeRefused {
			t.Errorf("%s: status %d, %q, %v", script, r.ExitCode, r.Stdout, r.Notices)
		}
	}
	single := openShell(t, interp.ShellConfig{Policy: policy.Policy{SingleCommand: true}})
	expectOutput(t, single, `echo 'a|b; $(x)' "it's"`, "a|b; $(x) it's\n")
	expectOutput(t, openShell(t, interp.ShellConfig{}),
		`echo 'rm -rf / >/etc/x'; rm -rf /tmp/x; f() { [ $1 = 0 ] && return; f 0 | f 0; }; f 1`, "rm -rf / >/etc/x\n")
}

func TestCheck(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{Policy: policy.Policy{Deny: []string{"git push"}}})
	findings, err := shell.Check(t.Context(), `f() { ls "$1"; }; f x; echo $(touch made) >/etc/x
		$cmd; git $sub; ./tool; nope
		timeout 5 bash -c 'git push' || rm -rf /*
		if`)
	var got []string
	for _, f := range findings {
		got = append(got, fmt.Sprint(f.Line, " ", f.Args[0], " ", f.Verdict))
	}
	want := []string{
		"1 ls allowed", "1 echo allowed", "1 /etc/x refused", "1 touch allowed",
		"2 $cmd unknown", "2 git unknown", "2 ./tool unknown", "2 nope not_found",
		"3 timeout allowed", "3 bash allowed", "3 git refused", "3 rm refused",
	}
	if !slices.Equal(got, want) || err == nil || !strings.Contains(err.Error(), "syntax error") {
		t.Errorf("got %q, %v", got, err)
	}
	expectOutput(t, shell, "ls", "")
}

func TestPolicyJudgesAnEchoThatLeadsAPipeline(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{Policy: policy.Policy{Deny: []string{"echo secret"}}})
	expectOutput(t, shell, `echo a | cat; printf 'b\n' | cat`, "a\nb\n")
	if r := runScript(t, shell, "echo secret | cat"); len(r.Stdout) > 0 || len(r.Notices) != 1 {
		t.Errorf("got %q, with the notices %v", r.Stdout, r.Notices)
	}
}

func TestAudit(t *testing.T) {
	var mu sync.Mutex
	var got []string
	engine, err := interp.NewEngine(t.Context(), interp.EngineConfig{Audit: func(e interp.Event) {
		mu.Lock()
		defer mu.Unlock()
		got = append(got, fmt.Sprint(e.Shell, " ", e.Dir, " ", e.Args, " ", e.Verdict, " ", e.ExitCode))
	}})
	noError(t, err)
	defer engine.Close()
	shell, err := engine.NewShell(t.Context(), interp.ShellConfig{Name: "s", Policy: policy.Policy{Deny: []string{"rm"}}})
	noError(t, err)
	runScript(t, shell, `cd /tmp; x=missing; cat $x; rm x; nope; timeout 0.5 sleep 100; false`)
	want := []string{
		"s /home/agent [cd /tmp] allowed 0", "s /tmp [cat missing] allowed 1", "s /tmp [rm x] refused 126", "s /tmp [nope] not_found 127",
		"s /tmp [sleep 100] allowed 143", "s /tmp [timeout 0.5 sleep 100] allowed 124", "s /tmp [false] allowed 1",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s", strings.Join(got, "\n"))
	}
}
