//go:build linux || darwin

package interp_test

import (
	"bytes"
	"context"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// hostShell allows the host's /bin/sh under a name that no builtin has.
var hostShell = policy.HostRule{Program: "hostsh", Path: "/bin/sh"}

var (
	confined = []policy.Confinement{policy.ConfineBubblewrap, policy.ConfineLandlock}
	backEnds = append([]policy.Confinement{policy.ConfineOff}, confined...)
)

// onEach runs test under each confinement, with a writable workspace that holds the file f.
func onEach(t *testing.T, kinds []policy.Confinement, test func(t *testing.T, dir string, config interp.ShellConfig)) {
	for _, kind := range kinds {
		t.Run(string(kind), func(t *testing.T) {
			dir, config := workspace(t, map[string]string{"f": "one\ntwo\nthree\n"})
			config.Policy = policy.Policy{Profile: policy.Write, Confinement: kind, Host: []policy.HostRule{hostShell}}
			if d := openShell(t, config).Diagnose(); len(d.Errors) > 0 {
				t.Skip("this machine cannot run it: ", d.Errors)
			}
			test(t, dir, config)
		})
	}
}

func expectRefusal(t *testing.T, shell *interp.Shell, script, want string) {
	t.Helper()
	r := runScript(t, shell, script)
	if r.ExitCode != 126 || !strings.Contains(string(r.Stderr), want) || len(r.HostPrograms) > 0 {
		t.Errorf("%s: status %d, %q, ran %q; want a refusal with %q", script, r.ExitCode, r.Stderr, r.HostPrograms, want)
	}
}

func TestHostProgramsMixWithBuiltins(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, _ string, config interp.ShellConfig) {
		shell := openShell(t, config)
		for script, want := range map[string]string{
			"cat >/tmp/t.sh <<'EOF'\necho b; echo a\nEOF\nhostsh /tmp/t.sh | sort":                                  "a\nb\n",
			`hostsh -c 'echo made >"$1"; echo here >g' - /tmp/out; cat /tmp/out g`:                                  "made\nhere\n",
			"hostsh <<<'echo doc'; head -1 f | hostsh -c cat; hostsh -c cat":                                        "doc\none\n",
			`hostsh -c 'echo 1; echo 2 >&2; echo 3' >/tmp/log 2>&1; cat /tmp/log`:                                   "1\n2\n3\n",
			`printf 'x\ny\n' | xargs -n1 hostsh -c 'echo "<$1>"' -`:                                                 "<x>\n<y>\n",
			`while read l; do hostsh -c 'echo $0' $l; done <f`:                                                      "one\ntwo\nthree\n",
			`cat f | { hostsh -c 'read l; echo "<$l>"'; cat; }`:                                                     "<one>\ntwo\nthree\n",
			`hostsh -c 'cat $0; echo to3 >&3' <(echo sub) 3>&1`:                                                     "sub\nto3\n",
			`hostsh -c yes | head -1; echo ${PIPESTATUS[0]}; yes | hostsh -c :`:                                     "y\n141\n",
			`hostsh -c 'exit 3'; echo $?; hostsh -c 'kill -9 $$'; echo $?`:                                          "3\n137\n",
			`(umask 077; hostsh -c ': >private'); stat -c %a private`:                                               "600\n",
			`hostsh -c 'echo lost' 2>&1 >/dev/full; echo $?`:                                                        "hostsh: write error: No space left on device\n1\n",
			`seq 100000 | hostsh -c 'wc -l' 3<&0`:                                                                   "100000\n",
			`{ hostsh -c 'read l'; cat; } <f`:                                                                       "two\nthree\n",
			`{ hostsh -c 'echo; exec yes' | { read; cat <&3; }; } 3<f`:                                              "one\ntwo\nthree\n",
			`echo in >/tmp/i; MY_PATH=/none:/tmp/i hostsh -c 'cat ${MY_PATH#*:} ${0#-I}' -I/tmp/i`:                  "in\nin\n",
			`hostsh -c :; ls /tmp | grep -c nacre-; :`:                                                              "0\n",
			`(cd /tmp; hostsh -c 'mkdir -p r/.git; :>r/.git/config'; ! tee r/.git/config 2>&- && rm -rv r | wc -l)`: "3\n",
			`timeout 0.2 hostsh -c 'sleep 1000'; echo $?`:                                                           "124\n",
			`printf '#!/usr/bin/env hostsh\necho $1' >s; chmod +x s; ./s run`:                                       "run\n",
			`A='$(x) b' hostsh -c 'echo "$A|$CI|$TERM|${HOME#/home/agent}"' | cut -c1-15`:                           "$(x) b|1|dumb|/\n",
			`hostsh -c 'head -c 300000000 /dev/zero' | wc -c; which hostsh`:                                         "300000000\n/usr/bin/hostsh\n",
		} {
			expectOutput(t, shell, script, want)
		}
		if r := runScript(t, shell, "hostsh -c : 2>/dev/null; hostsh -c :"); !slices.Equal(r.HostPrograms, []string{"/bin/sh"}) {
			t.Errorf("host programs %q", r.HostPrograms)
		}
	})
}

func TestWithoutARuleNoRouteStartsAHostProgram(t *testing.T) {
	program, err := os.ReadFile("/bin/sh")
	noError(t, err)
	dir, config := workspace(t, map[string]string{"bin/dash": string(program), "script": "#!bin/dash\n"})
	noError(t, os.Chmod(filepath.Join(dir, "bin/dash"), 0o755))
	noError(t, os.Chmod(filepath.Join(dir, "script"), 0o755))
	config.Policy = policy.Policy{Profile: policy.Write, Confinement: policy.ConfineOff}
	stopped := func(n interp.Notice) bool { return n.Kind == interp.NoticeRefused || n.Kind == interp.NoticeNotFound }
	for _, rules := range [][]policy.HostRule{nil, {{Program: "other", Path: "/bin/ls"}}} {
		config.Policy.Host = rules
		shell := openShell(t, config)
		for _, name := range []string{"dash", "/bin/dash", "/usr/bin/../bin/dash", "bin/dash", "./script"} {
			for _, route := range []string{
				"%s", "PATH=bin:/usr/bin %s", "env %s", "xargs %s </dev/null", `find . -maxdepth 0 -exec %s \;`,
				`awk 'BEGIN { system("%s") }'`, "echo | sed 'e %s'", "(exec %s)", "command %s", "nohup %s", "sh -c %s",
			} {
				script := fmt.Sprintf(route, name)
				if r := runScript(t, shell, script); len(r.HostPrograms) > 0 || r.ExitCode != 127 && !slices.ContainsFunc(r.Notices, stopped) {
					t.Errorf("%s: ran %q, with notices %v", script, r.HostPrograms, r.Notices)
				}
			}
		}
	}
}

// holdOpen makes a FIFO in dir, and returns a function that waits until every process that opened
// it for writing has ended.
func holdOpen(t *testing.T, dir string) (awaitEnd func()) {
	name := filepath.Join(dir, "alive")
	noError(t, syscall.Mkfifo(name, 0o600))
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		_, _ = os.ReadFile(name)
	}()
	return func() {
		t.Helper()
		select {
		case <-ended:
		case <-time.After(time.Minute):
			t.Fatal("a process is still there")
		}
	}
}

// cancelOnOutput runs a script, and stops it when it first prints.
func cancelOnOutput(t *testing.T, shell *interp.Shell, script string) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if r, _ := shell.Run(ctx, interp.Request{Script: script, Stdout: onWrite(cancel)}); r.Stopped != interp.StopCancelled {
		t.Fatalf("got %+v", r)
	}
}

func TestNothingThatAProgramStartsOutlivesIt(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, dir string, config interp.ShellConfig) {
		shell := openShell(t, config)
		daemon := ""
		if config.Policy.Confinement == policy.ConfineBubblewrap {
			daemon = "setsid sleep 100 &"
		}
		awaitEnd := holdOpen(t, dir)
		cancelOnOutput(t, shell, `hostsh -c 'trap "" TERM; exec 3>alive; (sleep 100 & sleep 100) & `+daemon+` echo; sleep 100'`)
		awaitEnd()

		cancelOnOutput(t, shell, `hostsh -c 'trap "echo noise; echo tidy >done; exit" TERM; echo; while :; do sleep 0.05; done'`)
		expectOutput(t, shell, "cat done", "tidy\n")

		noError(t, os.Remove(filepath.Join(dir, "alive")))
		awaitEnd = holdOpen(t, dir)
		expectOutput(t, shell, `hostsh -c 'exec 3>alive; sleep 100 & echo left'`, "left\n")
		awaitEnd()
	})
}

func TestAConfinedProgramStaysWithinItsGrants(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("it takes bash to open a connection")
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer listener.Close()
	connect := "(: </dev/tcp/127.0.0.1/" + strconv.Itoa(listener.Addr().(*net.TCPAddr).Port) + ")"

	onEach(t, confined, func(t *testing.T, _ string, config interp.ShellConfig) {
		outside, _ := workspace(t, map[string]string{"secret": "text\n"})
		// The path is split so that nothing takes it for one in the sandbox's /tmp.
		try := `O=` + outside[1:] + ` hostsh -c 'for c in "cat f" "echo >>f" "rm f" "cat /$O/secret" "echo >/$O/new" "` + connect +
			`"; do eval "$c" >/dev/null 2>&1 && printf y || printf n; done'`
		config.Policy.Profile, config.Policy.Host[0].Path = policy.ReadOnly, bash
		if config.Policy.Confinement == policy.ConfineBubblewrap { // the sandbox's own /tmp is writable
			try = strings.Replace(try, "echo >/$O/new", "echo >/usr/new", 1)
		}
		expectOutput(t, openShell(t, config), try, "ynnnnn")
		config.Policy.Host[0].Network, config.Policy.Host[0].Read = true, []string{outside}
		expectOutput(t, openShell(t, config), try, "ynnyny")
	})
}

func TestAScriptCannotRedirectARulesPath(t *testing.T) {
	onEach(t, confined, func(t *testing.T, dir string, config interp.ShellConfig) {
		dir, _ = filepath.EvalSymlinks(dir)
		outside, _ := workspace(t, map[string]string{"secret": "text\n"})
		noError(t, os.Symlink(outside, dir+"/cache"))
		config.Policy.Host[0].Write = []string{dir + "/cache"}
		if config.Policy.Confinement == policy.ConfineBubblewrap {
			expectRefusal(t, openShell(t, config), "hostsh", "could replace it by a link")
		}
		config.Mounts[0].Path, config.Dir = dir, dir
		expectOutput(t, openShell(t, config), `hostsh -c 'cat cache/secret 2>/dev/null || echo denied'`, "denied\n")
	})
}

func TestAProgramGetsNoDescriptorThatNacreInherited(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, dir string, config interp.ShellConfig) {
		fd, err := syscall.Open(dir+"/f", syscall.O_RDONLY, 0) // unlike os.Open, it stays open across exec
		noError(t, err)
		defer syscall.Close(fd)
		config.Policy.Host[0].Path, err = exec.LookPath("bash") // dash has no descriptor above 9
		noError(t, err)
		expectOutput(t, openShell(t, config), fmt.Sprintf(`hostsh -c '{ cat <&%d; } 2>/dev/null || echo closed'`, fd), "closed\n")
	})
}

// The sockets are only made, and never bound or connected.
func TestLandlockDeniesEverySocketOfANetwork(t *testing.T) {
	if _, err := os.Stat("/usr/bin/perl"); err != nil {
		t.Skip("it takes perl to choose a protocol")
	}
	onEach(t, []policy.Confinement{policy.ConfineLandlock}, func(t *testing.T, _ string, config interp.ShellConfig) {
		// TCP, multipath TCP, UDP and UDP over IPv6.
		const script = `perl -e 'print socket(S, $$_[0], $$_[1], $$_[2]) || $! != 13 ? "y" : "n" for [2,1,0], [2,1,262], [2,2,0], [10,2,0]'`
		config.Policy.Host = []policy.HostRule{{Program: "perl", Path: "/usr/bin/perl"}}
		expectOutput(t, openShell(t, config), script, "nnnn")
		config.Policy.Host[0].Network = true
		expectOutput(t, openShell(t, config), script, "yyyy")
	})
}

func TestAProgramThatCouldNotBeHeldDoesNotStart(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, dir string, config interp.ShellConfig) {
		for _, name := range []string{"PATH", "LD_PRELOAD", "HOME", "GIT_DIR"} {
			expectRefusal(t, openShell(t, config), name+"=/tmp /usr/bin/hostsh", "may not set "+name)
		}

		inMemory := config
		inMemory.Mounts = []vfs.Mount{{Path: "/workspace", FS: afero.NewMemMapFs()}}
		expectRefusal(t, openShell(t, inMemory), "hostsh", "not on the host's disk")

		replaceable := config
		noError(t, os.Chmod(filepath.Join(dir, "f"), 0o755))
		replaceable.Policy.Host = []policy.HostRule{{Program: "f", Path: filepath.Join(dir, "f")}}
		expectRefusal(t, openShell(t, replaceable), "f", "lies in a writable mount")

		config.Policy.Profile = policy.Overlay
		if shell := openShell(t, config); config.Policy.Confinement == policy.ConfineOff {
			expectRefusal(t, shell, "hostsh", "cannot be kept read-only")
		} else {
			expectOutput(t, shell, "hostsh -c 'head -1 f'", "one\n")
			expectRefusal(t, shell, "echo >f; hostsh", "the overlay has changes")
		}
	})
}

func TestHiddenPathsUnderBubblewrap(t *testing.T) {
	onEach(t, []policy.Confinement{policy.ConfineBubblewrap}, func(t *testing.T, _ string, config interp.ShellConfig) {
		_, files := workspace(t, map[string]string{".env": "secret", "a/b/key": "secret", "vault/x": "secret", "open": "plain\n"})
		config.Mounts, config.Policy.Hidden = files.Mounts, []string{".env", "a/b/key", "vault"}
		shell := openShell(t, config)
		runScript(t, shell, `hostsh -c 'mv a c; mv a/b a/c; mv .env e; ln .env hard; ln -s .env soft; mv vault v; cp -r . /tmp/copy'`)
		expectOutput(t, shell, `hostsh -c 'grep -Rs secret . /tmp; cat open'; ! grep -Rs secret . /tmp`, "plain\n")
		expectOutput(t, shell, `hostsh -c 'ls /proc/$$/fd; :'`, "0\n1\n2\n") // none of the pinned directories stays open
	})
}

func TestAReadOnlyMountWithinAWritableOneUnderBubblewrap(t *testing.T) {
	onEach(t, []policy.Confinement{policy.ConfineBubblewrap}, func(t *testing.T, _ string, config interp.ShellConfig) {
		for _, hidden := range [][]string{nil, {".env"}} {
			dir, files := workspace(t, map[string]string{"a/.env": "", "a/kept/f": "old\n"})
			config.Mounts = []vfs.Mount{files.Mounts[0], {Path: "/workspace/a/kept", HostDir: dir + "/a/kept", ReadOnly: true}}
			config.Policy.Hidden = hidden
			expectOutput(t, openShell(t, config),
				`{ hostsh -c 'echo new >a/kept/f; mv a b'; hostsh -c 'echo new >b/kept/f'; } 2>/dev/null; cat */kept/f`, "old\n")
		}
	})
}

func TestTheDirectoryOfAProgram(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, _ string, config interp.ShellConfig) {
		config.Mounts[0].Path, config.Dir = "/above/workspace", "/above/workspace"
		config.Policy.Host = append(config.Policy.Host, policy.HostRule{Program: "hostenv", Path: "/usr/bin/env"})
		shell := openShell(t, config)
		expectOutput(t, shell, `hostenv | grep -cxF "PWD=$(hostsh -c 'pwd -P')"`, "1\n")
		expectRefusal(t, shell, "cd /dev; hostsh", "is in no mount")
		if config.Policy.Confinement == policy.ConfineBubblewrap {
			expectOutput(t, shell, "cd /above; hostsh -c 'head -1 workspace/f'", "one\n")
		} else {
			expectRefusal(t, shell, "cd /above; hostsh", "is in no mount")
		}
	})
}

func TestAVirtualEnvironmentIsUsedOrRefused(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, _ string, config interp.ShellConfig) {
		const script = `mkdir -p v/bin; touch v/pyvenv.cfg; ln -sf /bin/dash v/bin/python3; ln -sf python3 v/bin/python
			v/bin/python -c 'echo ${0#${0%/v/*}}'`
		if _, err := os.Stat("/bin/dash"); err != nil {
			t.Skip("dash stands in for Python")
		}
		config.Policy.Host = []policy.HostRule{{Program: policy.AnyProgram}}
		expectOutput(t, openShell(t, config), script, "/v/bin/python\n")
		config.Policy.Host = []policy.HostRule{{Program: "python3", Path: "/bin/dash"}}
		expectOutput(t, openShell(t, config), script, "/v/bin/python\n")
		config.Policy.Host[0].Subcommands = []string{"-c"}
		expectRefusal(t, openShell(t, config), script, "virtual environment")
	})
}

func TestANULInAVariableNeverReachesBubblewrap(t *testing.T) {
	onEach(t, []policy.Confinement{policy.ConfineBubblewrap}, func(t *testing.T, _ string, config interp.ShellConfig) {
		expectRefusal(t, openShell(t, config), `awk 'BEGIN { ENVIRON["A"] = "a\0b"; exit system("hostsh -c :") }'`, "NUL")
	})
}

func TestGoTestUnderTheGoPolicy(t *testing.T) {
	text, err := os.ReadFile("../policies/go.yaml")
	noError(t, err)
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil || testing.Short() {
		t.Skip("it takes the go command, and seconds")
	}
	onEach(t, confined, func(t *testing.T, _ string, config interp.ShellConfig) {
		p, err := policy.Parse(text)
		noError(t, err)
		// The policy's own cache would be empty, and the standard library takes long to build.
		p.Host[0].Write = []string{strings.TrimSpace(string(cache))}
		p.Host[0].Env["GOCACHE"], p.Confinement = p.Host[0].Write[0], config.Policy.Confinement
		config.Policy = p
		expectOutput(t, openShell(t, config), `echo 'module m' >go.mod
			echo 'package m; import "testing"; func TestA(t *testing.T) { t.TempDir() }' >m_test.go
			go test ./... | cut -c1-2`, "ok\n")
	})
}

func TestOutputAfterASignalArrivesAndCannotHoldUpTheEnd(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, _ string, config interp.ShellConfig) {
		shell := openShell(t, config)
		const thenKill = ` & until [ -e up ]; do sleep 0.01; done; kill $!; wait $!; echo $?; rm up`
		expectOutput(t, shell, `hostsh -c 'trap "echo bye; exit" TERM; :>up; while :; do sleep 0.05; done' 2>/dev/null`+thenKill, "bye\n143\n")
		if config.Policy.Confinement == policy.ConfineOff {
			expectOutput(t, shell, `exec 3> >(sleep 1000); hostsh -c 'head -c 140000 /dev/zero; :>up; yes' >&3`+thenKill, "143\n")
		}
	})
}

func TestATerminal(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, _ string, config interp.ShellConfig) {
		r := runRequest(t, openShell(t, config), interp.Request{
			Script:   `hostsh -c 'read name; stty size; [ -t 2 ] && echo "hi $name" >&2'; hostsh -c '[ -t 1 ] || echo piped' </dev/null | cat`,
			Terminal: interp.TerminalSize{Rows: 30, Columns: 100}, Stdin: strings.NewReader("you\n"),
		})
		if want := "you\r\n30 100\r\nhi you\r\npiped\n"; string(r.Stdout) != want {
			t.Errorf("got %q %q, want %q", r.Stdout, r.Stderr, want)
		}
	})
}

func TestResourceLimits(t *testing.T) {
	onEach(t, backEnds, func(t *testing.T, _ string, config interp.ShellConfig) {
		config.Policy.Host[0].Limits = policy.ProcessLimits{CPU: 7 * time.Second, FileBytes: 1024, Descriptors: 50}
		expectOutput(t, openShell(t, config), `hostsh -c 'ulimit -t; ulimit -n; head -c 5000 /dev/zero >big'; wc -c <big`, "7\n50\n1024\n")
	})
}

func TestApproval(t *testing.T) {
	onEach(t, backEnds[:1], func(t *testing.T, _ string, config interp.ShellConfig) {
		config.Policy.Host[0].Ask = true
		expectRefusal(t, openShell(t, config), "hostsh", "needs approval")
		config.Approve = func(ctx context.Context, a interp.Approval) bool {
			if a.Args[2] == "wait" {
				<-ctx.Done()
			}
			return a.Args[2] == "echo yes" && a.Path == "/bin/sh" && a.Dir == "/workspace"
		}
		shell := openShell(t, config)
		expectOutput(t, shell, `hostsh -c "echo $(echo yes)"; timeout 0.05 hostsh -c wait; echo $?`, "yes\n124\n")
		expectRefusal(t, shell, "hostsh -c 'echo no'", "not approved")
	})
}

func TestOnlyARuleLetsAProgramDetach(t *testing.T) {
	onEach(t, backEnds[1:], func(t *testing.T, dir string, config interp.ShellConfig) {
		for _, allowed := range []bool{false, true} {
			config.Policy.Host[0].Detach = allowed
			shell := openShell(t, config)
			_ = os.Remove(filepath.Join(dir, "alive"))
			awaitEnd := holdOpen(t, dir)
			runRequest(t, shell, interp.Request{Timeout: 2 * time.Second, Script: `
				nohup hostsh -c 'exec sleep 100 3>alive' & a=$!; setsid hostsh -c 'sleep 100' & b=$!
				hostsh -c 'sleep 100' & c=$!; disown; hostsh -c 'sleep 100' & d=$!; sleep 100 & e=$!`})
			expectOutput(t, shell, `wait $d $e 2>/dev/null; sleep 0.5; for p in $a $b $c $d; do kill -0 $p 2>/dev/null && printf y || printf n; done`,
				map[bool]string{false: "nnnn", true: "yyyn"}[allowed])
			noError(t, shell.Close())
			awaitEnd()
		}
	})
}

func TestTheSharedTmpIsBoundedForkedSavedAndRemoved(t *testing.T) {
	onEach(t, backEnds[:1], func(t *testing.T, _ string, config interp.ShellConfig) {
		parent := t.TempDir()
		t.Setenv("TMPDIR", parent)
		config.Policy.Limits.FileBytes = 1 << 20
		shell := openShell(t, config)
		expectOutput(t, shell, `cat /dev/zero 2>&1 >/tmp/big | grep -c 'No space'; rm /tmp/big
			cd /tmp; hostsh -c 'mkdir d; echo kept >d/f; ln -s d/f l; chmod 500 d'`, "1\n")
		fork, err := shell.Fork(t.Context())
		noError(t, err)
		var snapshot bytes.Buffer
		noError(t, shell.Save(t.Context(), &snapshot))
		restored, err := sharedEngine.RestoreShell(t.Context(), config, &snapshot)
		noError(t, err)
		for _, s := range []*interp.Shell{shell, fork, restored} {
			expectOutput(t, s, "hostsh -c 'cat l; rm l'; stat -c %a d", "kept\n500\n")
			noError(t, s.Close())
		}
		if left, _ := os.ReadDir(parent); len(left) > 0 {
			t.Errorf("left behind: %v", left)
		}
	})
}

func TestTheEnvironmentOfEachMode(t *testing.T) {
	dir, _ := workspace(t, map[string]string{"login": `#!/bin/sh
		echo chatter; echo >>"$0.calls"; export FROM_LOGIN='two
lines' PATH="/from/login:$PATH"; eval "$4"; echo more chatter`})
	noError(t, os.Chmod(filepath.Join(dir, "login"), 0o755))
	t.Setenv("SHELL", filepath.Join(dir, "login"))
	t.Setenv("NAMED", "named")
	t.Setenv("OTHER", "other")
	engine, err := interp.NewEngine(t.Context(), interp.EngineConfig{})
	noError(t, err)
	defer engine.Close()
	for _, c := range []struct {
		env   policy.Env
		rules []policy.HostRule
		want  string
		calls int
	}{
		{policy.Env{Mode: policy.EnvLogin}, nil, "named other \n", 0},
		{policy.Env{Pass: []string{"NAME*"}}, []policy.HostRule{hostShell}, "named  \nnamed  0\n", 0},
		{policy.Env{Mode: policy.EnvAll}, []policy.HostRule{hostShell}, "named other \nnamed other 0\n", 0},
		{policy.Env{Mode: policy.EnvLogin}, []policy.HostRule{hostShell}, "named other two\nlines\nnamed other 1\n", 1},
		{policy.Env{Mode: policy.EnvLoginMinimal}, []policy.HostRule{hostShell}, "named other \nnamed other 1\n", 1},
		{policy.Env{Mode: policy.EnvLoginFresh}, []policy.HostRule{hostShell}, "named other two\nlines\nnamed other 1\n", 2},
	} {
		shell, err := engine.NewShell(t.Context(), interp.ShellConfig{Policy: policy.Policy{Env: c.env, Host: c.rules, Confinement: policy.ConfineOff}})
		noError(t, err)
		expectOutput(t, shell, `echo "$NAMED $OTHER $FROM_LOGIN"; hostsh -c 'echo "$NAMED $OTHER $(echo $PATH | grep -c /from/login)"' 2>/dev/null; :`, c.want)
		if calls, _ := os.ReadFile(filepath.Join(dir, "login.calls")); len(calls) != c.calls {
			t.Errorf("%+v: the login shell has run %d times, want %d", c.env, len(calls), c.calls)
		}
	}

	t.Setenv("SHELL", "/usr/bin/false")
	shell, err := engine.NewShell(t.Context(), interp.ShellConfig{Policy: policy.Policy{
		Env: policy.Env{Mode: policy.EnvLoginFresh}, Host: []policy.HostRule{hostShell}, Confinement: policy.ConfineOff,
	}})
	noError(t, err)
	if r := runScript(t, shell, "hostsh -c 'echo $OTHER'"); string(r.Stdout) != "other\n" || len(r.Notices) != 1 {
		t.Errorf("when the login shell fails: %q, %v", r.Stdout, r.Notices)
	}
}

func TestHiddenPathsStayOutOfTheGitBuiltin(t *testing.T) {
	git, err := exec.LookPath("git")
	if err != nil {
		t.Skip("it takes git to make a repository")
	}
	onEach(t, backEnds[:1], func(t *testing.T, _ string, config interp.ShellConfig) {
		config.Policy.Host = []policy.HostRule{{Program: "git", Path: git}}
		expectOutput(t, openShell(t, config), `echo secret >.env; git init -q 2>/dev/null; git add .
			git -c user.name=a -c user.email=a@b commit -qm first; echo secret too >>.env; echo one more >>f`, "")
		config.Policy = policy.Policy{Hidden: []string{".env"}}
		expectOutput(t, openShell(t, config), `{ git show; git log -p; git show HEAD:.env; git show :.env; git diff; git grep secret; } 2>&1 | grep -E 'secret|^\+one'`,
			"+one\n+one\n+one more\n")
	})
}
