//go:build !native

package interp_test

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

// What the message of a runaway may name.
const (
	timeLimit   = "time limit of"
	memoryLimit = "memory limit of"
	stackLimit  = "stack limit|nesting limit|recursion level|nested more than"
	// These grow so slowly that, with the short timeout that they get, either limit may come first.
	timeOrMemory    = timeLimit + "|" + memoryLimit
	processLimit    = "process limit of"
	descriptorLimit = "descriptor limit of"
	outputLimit     = "on discarded output"
	filesLimit      = "limit on files in memory"
)

// runaways are scripts that would hang, exhaust or crash a process that ran them natively.
var runaways = []struct{ name, script, limit string }{
	{"spin", `while :; do :; done`, timeLimit},
	{"arithmetic spin", `for ((;;)); do :; done`, timeLimit},
	{"spin that ignores signals", `trap '' TERM INT HUP; trap 'while :; do :; done' EXIT; while :; do :; done`, timeLimit},
	{"sleep", `sleep infinity`, timeLimit},
	{"wait on a spinning job", `(while :; do :; done) & wait`, timeLimit},
	{"read from itself", `exec 3< <(sleep 1000); read -u3`, timeLimit},
	{"endless copy", `cat /dev/zero >/dev/null`, timeLimit},
	{"endless pipeline", `yes | wc -l`, timeLimit},
	{"endless hash", `sha256sum /dev/urandom`, timeLimit},
	{"sed loop", `echo | sed ':a;ba'`, timeLimit},
	{"awk loop", `awk 'BEGIN { while (1) n++ }'`, timeLimit},
	{"jq loop", `jq -n 'last(repeat(1))'`, timeLimit},
	{"slow regular expression", `x=a; for i in {1..18}; do x=$x$x; done; while :; do [[ $x =~ (a{1,999})*b ]]; done`, timeLimit},
	{"exponential backtracking", `printf '%050dx1\n' 0 | grep -P '^(?=0)(0+)+\1[12]'`, timeLimit},
	{"exponential glob", `mkdir -p g/{a,b,c,d,e,f,g,h}; while :; do : g/*/../*/../*/../*/../*/../*/../*/../*/../*/x; done`, timeLimit},

	{"doubling string", `x=a; while :; do x=$x$x; done`, memoryLimit},
	{"doubling array", `x=a; for i in {1..10}; do x=$x$x; done; a=($x); while :; do a=("${a[@]/a/b}" "${a[@]/b/a}"); done`, memoryLimit},
	{"growing array", `x=a; for i in {1..20}; do x=$x$x; done; while :; do a[i++]=$x$i; done`, memoryLimit},
	{"huge printf", `printf -v x '%2000000000s' ''`, memoryLimit},
	{"huge sequence", `: {1..9999999999}`, timeOrMemory},
	{"huge braces", ": " + strings.Repeat("{a,b}", 40), timeOrMemory},
	{"endless line into read", `tr '\0' x </dev/zero | read -r line`, timeOrMemory},
	{"endless line into mapfile", `tr '\0' x </dev/zero | mapfile lines`, memoryLimit},
	{"endless line into sort", `sort /dev/zero`, memoryLimit},
	{"endless line into grep", `tr '\0' x </dev/zero | grep y`, memoryLimit},
	{"endless substitution", `x=$(yes)`, memoryLimit},
	{"endless tac", `yes | tac`, memoryLimit + "|" + filesLimit},
	{"doubling sed", `echo x | sed ':a;H;G;ba'`, memoryLimit},
	{"doubling awk", `awk 'BEGIN { s = "x"; while (1) s = s s }'`, memoryLimit},
	{"sixty hungry jobs", `for i in {1..60}; do (x=a; while :; do x=$x$x; done) & done; wait`, memoryLimit},

	{"function recursion", `f() { f; }; f`, stackLimit},
	{"eval recursion", `x='eval "$x"'; eval "$x"`, stackLimit},
	{"source recursion", `echo '. ./self' >self; . ./self`, stackLimit},
	{"indirect recursion", `y='a[${!y}]'; a=(1); echo ${!y}`, stackLimit},
	{"substitution recursion", `f() { echo $(f); }; f`, stackLimit + "|" + descriptorLimit},
	{"deep nesting", strings.Repeat("{ ", 500_000) + ":" + strings.Repeat("; }", 500_000), stackLimit},
	{"deep arithmetic", "echo $((" + strings.Repeat("(", 500_000) + "1" + strings.Repeat(")", 500_000) + "))", stackLimit},
	{"awk recursion", `awk 'function f(n) { return f(n + 1) + 1 } BEGIN { f(0) }'`, stackLimit + "|" + memoryLimit},
	{"sixty recursing jobs", `y='a[${!y}]'; a=(1); for i in {1..60}; do (echo ${!y}) & done; wait`, stackLimit + "|" + memoryLimit},

	{"fork bomb", `bomb() { bomb | bomb & wait; }; bomb`, processLimit},
	{"flood of jobs", `while :; do sleep 1000 & done`, processLimit},
	{"script that runs itself", `echo './me; :' >me; chmod +x me; ./me`, processLimit},
	{"long pipeline", "sleep 1000" + strings.Repeat(" | cat", 200), processLimit},
	{"parallel xargs", `yes | xargs -P9 -n1 sh -c 'yes 1000 | xargs -P9 -n1 sleep'`, processLimit},
	{"flood of descriptors", `paste $(yes /dev/null | head -5000)`, descriptorLimit},
	{"flood of redirections", `f() { f 3</dev/null 4</dev/null; }; f`, descriptorLimit},

	{"flood of output", `yes`, outputLimit},
	{"flood of errors", `cat /dev/zero >&2`, outputLimit},
	{"full tmp", `cat /dev/zero >/tmp/big`, filesLimit},
	{"flood of files", `seq -f /tmp/%.0f 200000 | xargs touch 2>/dev/null`, filesLimit},
	{"archive without end", `cat /dev/zero | gzip -1 | gunzip >/tmp/big`, filesLimit},
}

func TestRunawayScripts(t *testing.T) {
	noError(t, sharedEngine.Warm(t.Context()))
	limits := policy.Limits{}.WithDefaults()
	neighbour := openShell(t, interp.ShellConfig{})
	expectOutput(t, neighbour, "mine=safe", "")
	goroutines, descriptors := goleak.IgnoreCurrent(), openDescriptors()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // forgets the peak of earlier tests

	for _, c := range runaways {
		t.Run(c.name, func(t *testing.T) {
			shell := openShell(t, interp.ShellConfig{Policy: policy.Policy{NoAccidentGuard: true}})
			expectOutput(t, shell, "earlier=intact", "")
			request := interp.Request{Script: c.script}
			if strings.HasPrefix(c.limit, timeLimit) {
				request.Timeout = 300 * time.Millisecond
			}
			r := runBeside(t, shell, request, func() { expectOutput(t, neighbour, "echo $mine | cat", "safe\n") })
			said := string(r.Stderr)
			for _, n := range r.Notices {
				said += n.Message
			}
			if !regexp.MustCompile(c.limit).MatchString(said) {
				t.Errorf("status %d, and no word of %q in:\n%s", r.ExitCode, c.limit, said[max(0, len(said)-500):])
			}
			expectOutput(t, shell, "echo ok $earlier", "ok intact\n")
		})
	}

	goleak.VerifyNone(t, goroutines)
	if now := openDescriptors(); now > descriptors {
		t.Errorf("%d descriptors are open, and %d were", now, descriptors)
	}
	peak, most := peakMemory(), limits.Memory+limits.FileBytes+256<<20
	t.Logf("peak memory: %d MiB", peak>>20)
	if peak > most {
		t.Errorf("peak memory is above %d MiB", most>>20)
	}
}

// runBeside runs a request, and meanwhile and afterwards calls other and has Go collect garbage,
// which a guest that never yields would hold up for ever.
func runBeside(t *testing.T, shell *interp.Shell, request interp.Request, other func()) (result interp.Result) {
	var err error
	done := make(chan struct{})
	go func() {
		defer close(done)
		result, err = shell.Run(t.Context(), request)
	}()
	for ended := false; !ended; {
		select {
		case <-done:
			ended = true
		case <-time.After(100 * time.Millisecond):
		}
		other()
		runtime.GC()
	}
	noError(t, err)
	return result
}

// openDescriptors counts the process's descriptors. It is 0 where there is no /proc.
func openDescriptors() int {
	entries, _ := os.ReadDir("/proc/self/fd")
	return len(entries)
}

// peakMemory is the most that the process has had resident. It is 0 where there is no /proc.
func peakMemory() int64 {
	status, _ := os.ReadFile("/proc/self/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	number, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
	kib, _ := strconv.ParseInt(number, 10, 64)
	return kib << 10
}

func TestAHugeFileStreamsInLittleMemory(t *testing.T) {
	dir, config := workspace(t, map[string]string{"huge": "first\n"})
	noError(t, os.Truncate(filepath.Join(dir, "huge"), 1<<30))
	config.Policy.Limits.Memory = 32 << 20
	expectOutput(t, openShell(t, config), "head -n1 huge; cat huge | wc -c", "first\n1073741824\n")
}

func TestFunctionsCanRecurseDeeply(t *testing.T) {
	expectOutput(t, openShell(t, interp.ShellConfig{}), `f() { if (($1)); then f $(($1 - 1)); else echo bottom; fi; }; f 900`, "bottom\n")
}
