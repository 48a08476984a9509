package interp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

func TestWhatLastsBetweenRuns(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	r := runScript(t, shell, `cd /tmp; s=$'a\xff b'; list=(1 '2 3'); declare -A map=([k]=v); export E=e; IFS=:
		f() { echo "f $1"; }; echo data >file
		trap 'echo bye' EXIT; set -eu -o pipefail; exec 3>/dev/null 2>&3; exit 7`)
	if string(r.Stdout) != "bye\n" || r.ExitCode != 7 {
		t.Errorf("got %+v", r)
	}
	expectOutput(t, shell, `pwd; echo "$s|${list[*]}|${map[k]}"; env | grep ^E=; f x; cat file`,
		"/tmp\na\xff b|1:2 3|v\nE=e\nf x\ndata\n")
	expectOutput(t, shell, `false; false | true; echo "$? $unset."; [ ! -e /dev/fd/3 ]`, "0 .\n")
}

func TestDirAndEnvHoldForOneRun(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{Env: map[string]string{"KEPT": "first"}})
	expectOutput(t, shell, "mkdir sub", "")
	r := runRequest(t, shell, interp.Request{
		Script: `pwd; env | grep -e ^KEPT= -e ^ONCE= | sort; other=set`,
		Dir:    "sub", Env: map[string]string{"KEPT": "second", "ONCE": "$(x) 'y"},
	})
	if want := "/home/agent/sub\nKEPT=second\nONCE=$(x) 'y\n"; string(r.Stdout) != want {
		t.Errorf("got %q, want %q", r.Stdout, want)
	}
	expectOutput(t, shell, `echo "$PWD $KEPT ${ONCE-unset} $other"`, "/home/agent first unset set\n")

	r = runRequest(t, shell, interp.Request{Script: "echo ran", Dir: "missing"})
	if len(r.Stdout) > 0 || r.ExitCode == 0 || !strings.Contains(string(r.Stderr), "missing") {
		t.Errorf("in a missing directory: %+v", r)
	}
}

func TestArgumentsAreNeverParsed(t *testing.T) {
	args := []string{"$(echo no); *", "", "-n", "\xff\n"}
	r := runRequest(t, openShell(t, interp.ShellConfig{}), interp.Request{Script: `printf '<%s>' "$0" "$@"`, Name: "me", Args: args})
	if want := "<me><" + strings.Join(args, "><") + ">"; string(r.Stdout) != want {
		t.Errorf("got %q, want %q", r.Stdout, want)
	}
}

func TestMistakesInARequestAreErrors(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	for want, request := range map[string]interp.Request{
		"argument 2 holds a NUL": {Args: []string{"", "\x00"}},
		`variable name "A=B"`:    {Env: map[string]string{"A=B": ""}},
		"variable A holds a NUL": {Env: map[string]string{"A": "\x00"}},
		"is negative":            {Timeout: -1},
	} {
		if _, err := shell.Run(t.Context(), request); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for want, config := range map[string]interp.ShellConfig{
		"is relative":               {Dir: "tmp"},
		"No such file or directory": {Dir: "/nowhere"},
		"Not a directory":           {Dir: "/usr/bin/cat"},
		"unknown profile":           {Policy: policy.Policy{Profile: "rw"}},
	} {
		if _, err := sharedEngine.NewShell(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestLargeDataNeitherBlocksNorIsCut(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	expectOutput(t, shell, `x=$(head -c 3000000 /dev/zero | tr '\0' x); echo ${#x}; wc -c <<<"$x"`, "3000000\n3000001\n")
	expectOutput(t, shell, "wc -c <<'EOF'\n"+strings.Repeat("12345678\n", 350_000)+"EOF", "3150000\n")
	expectOutput(t, shell, `bash -c 'seq 500000' | tail -n1`, "500000\n")
}

func TestAClosedPipeEndsOnlyItsWriter(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	expectOutput(t, shell, `yes | head -1; echo "${PIPESTATUS[@]}"`, "y\n141 0\n")
	expectOutput(t, shell, `f() { while :; do echo y; done; echo no >&2; }; f | head -1; echo on`, "y\non\n")
}

func TestHereDocumentsAreBytes(t *testing.T) {
	const body = "caf\xe9\r\n\r\n\xff\xfe tab\there\r\n"
	shell := openShell(t, interp.ShellConfig{})
	for _, delimiter := range []string{"'EOF'", "EOF"} {
		expectOutput(t, shell, "cat >/tmp/f <<"+delimiter+"\n"+body+"EOF\ncat /tmp/f", body)
	}
}

func TestOutputIsCutOnlyInTheResult(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	r := runScript(t, shell, "seq 100000")
	if !r.Truncated || !strings.HasPrefix(string(r.Stdout), "1\n2\n") || !strings.HasSuffix(string(r.Stdout), "\n100000\n") || len(r.Stdout) > 257<<10 {
		t.Errorf("truncated = %v, %d bytes", r.Truncated, len(r.Stdout))
	}
	const whole = 588895
	if r := runRequest(t, shell, interp.Request{Script: "seq 100000", MaxOutput: 1 << 20}); r.Truncated || len(r.Stdout) != whole {
		t.Errorf("with more output asked for: %d bytes", len(r.Stdout))
	}
	var live strings.Builder
	if r := runRequest(t, shell, interp.Request{Script: "seq 100000", Stdout: &live}); r.Truncated || live.Len() != whole {
		t.Errorf("to a writer: %d bytes", live.Len())
	}
}

func TestThePolicyCapsARequest(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{Policy: policy.Policy{Limits: policy.Limits{Output: 100, Script: 20}}})
	if r := runRequest(t, shell, interp.Request{Script: "seq 1000", MaxOutput: 1 << 20}); !r.Truncated {
		t.Errorf("output: %d bytes", len(r.Stdout))
	}
	if r := runScript(t, shell, "echo this script is too long"); r.ExitCode != 125 || !strings.Contains(string(r.Stderr), "script limit is 20 bytes") {
		t.Errorf("script: %+v", r)
	}
	shell = openShell(t, interp.ShellConfig{Policy: policy.Policy{Limits: policy.Limits{Time: 50 * time.Millisecond}}})
	if r := runRequest(t, shell, interp.Request{Script: "sleep 1000", Timeout: time.Hour}); r.ExitCode != 124 || r.Stopped != interp.StopTimeout {
		t.Errorf("time: %+v", r)
	}
}

func TestNoticesSurviveHiddenErrors(t *testing.T) {
	r := runScript(t, openShell(t, interp.ShellConfig{}), `exec 2>/dev/null
		grep --odd x | head; python3 -V; printf '\177ELF\0' >elf; chmod +x elf; ./elf`)
	var kinds []interp.NoticeKind
	for _, n := range r.Notices {
		kinds = append(kinds, n.Kind)
	}
	if fmt.Sprint(kinds) != "[unsupported not_found refused]" || r.ExitCode != 126 {
		t.Errorf("status %d, notices %v", r.ExitCode, r.Notices)
	}
}

// onWrite calls a function whenever a script writes.
type onWrite func()

func (f onWrite) Write(b []byte) (int, error) { f(); return len(b), nil }

func TestAStoppedRunKeepsFilesButNotVariables(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	expectOutput(t, shell, "x=before", "")
	ctx, cancel := context.WithCancel(t.Context())
	r, err := shell.Run(ctx, interp.Request{
		Script: "x=after; cd /tmp; echo kept >f; echo so far; echo >&2; sleep 1000", Stderr: onWrite(cancel),
	})
	if !errors.Is(err, context.Canceled) || string(r.Stdout) != "so far\n" || r.Stopped != interp.StopCancelled {
		t.Errorf("got %+v, %v", r, err)
	}
	expectOutput(t, shell, `echo "$x $PWD"; cat /tmp/f`, "before /home/agent\nkept\n")
}

func TestBackgroundJobsOutliveTheRunButNotItsDeadline(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	expectOutput(t, shell, `(until [ -e go ]; do sleep 0.01; done; echo dropped; echo done >f; exit 3) & echo returned`, "returned\n")
	expectOutput(t, shell, `: >go; wait $!; echo $?; cat f`, "3\ndone\n")
	runRequest(t, shell, interp.Request{Script: "sleep 1000 &", Timeout: time.Second})
	expectOutput(t, shell, `wait $! 2>/dev/null; echo $?`, "137\n")
}

func TestClosingEndsARun(t *testing.T) {
	engine, err := interp.NewEngine(t.Context(), interp.EngineConfig{})
	noError(t, err)
	shell, err := engine.NewShell(t.Context(), interp.ShellConfig{})
	noError(t, err)
	var closing sync.WaitGroup
	defer closing.Wait()
	_, err = shell.Run(t.Context(), interp.Request{
		Script: "sleep 1000 & echo; sleep 1000", Stdout: onWrite(func() { closing.Go(func() { engine.Close() }) }),
	})
	_, again := shell.Run(t.Context(), interp.Request{})
	_, opening := engine.NewShell(t.Context(), interp.ShellConfig{})
	for _, err := range []error{err, again, opening} {
		if !errors.Is(err, interp.ErrClosed) {
			t.Errorf("got %v", err)
		}
	}
}

func TestAFailedWriterIsAClosedPipe(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if result := runRequest(t, openShell(t, interp.ShellConfig{}), interp.Request{Script: "yes", Stdout: w}); result.ExitCode != 141 {
		t.Errorf("got %+v", result)
	}
}

func TestRunsOnOneShellTakeTurns(t *testing.T) {
	shell := openShell(t, interp.ShellConfig{})
	var runs sync.WaitGroup
	for range 50 {
		runs.Go(func() { expectOutput(t, shell, "n=$((n+1))", "") })
	}
	runs.Wait()
	expectOutput(t, shell, "echo $n", "50\n")
}

func TestTwoHundredShellsAtOnce(t *testing.T) {
	_, config := workspace(t, map[string]string{"f": "b\na\n"})
	var ready, done sync.WaitGroup
	ready.Add(200)
	for i := range 200 {
		shell := openShell(t, config)
		done.Go(func() {
			expectOutput(t, shell, fmt.Sprintf(`me=%d; echo $me >/tmp/me & wait`, i), "")
			ready.Done()
			ready.Wait()
			expectOutput(t, shell, `echo "$me $(cat /tmp/me)"; sort f | head -1`, fmt.Sprintf("%d %d\na\n", i, i))
		})
	}
	done.Wait()
}

func TestResultAsJSON(t *testing.T) {
	got, err := json.Marshal(interp.Result{Stdout: []byte("a\xff"), Stderr: []byte("é"), ExitCode: 1, Duration: 1500 * time.Microsecond})
	noError(t, err)
	const want = `{"stdout":"a\ufffd","stderr":"é","stdout_base64":"Yf8=","exit_code":1,"truncated":false,"duration_ms":1.5}`
	if string(got) != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
