package main

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/surface"
)

// invoke runs nacred to its end, in a directory.
func invoke(t *testing.T, dir string, args ...string) (stdout, stderr string, status int) {
	t.Helper()
	var out, errs bytes.Buffer
	cmd := nacred.Command(args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &out, &errs
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return out.String(), errs.String(), cmd.ProcessState.ExitCode()
}

func TestTokenPrintsOnlyAToken(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for _, args := range [][]string{{"token", "--data", "new/data", "acme"}, {"--data=new/data", "token", "acme"}, {"token", "other", "--tenants", "new/data/tenants.yaml"}} {
		stdout, stderr, status := invoke(t, dir, args...)
		if !regexp.MustCompile(`^nacre_[A-Z2-7]{26,}\n$`).MatchString(stdout) || stderr != "" || status != 0 {
			t.Fatalf("%q: %q, %q, status %d", args, stdout, stderr, status)
		}
		if text := contents(t, dir+"/new/data/tenants.yaml"); strings.Contains(text, stdout[6:32]) {
			t.Errorf("the file holds the token:\n%s", text)
		}
	}
}

func TestAMistakeNamesItsCause(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	noError(t, err)
	defer taken.Close()
	noError(t, os.WriteFile(dir+"/bad.yaml", []byte("tenants:\n  acme:\n    quota: {}\n"), 0o600))
	const serving = "--data d --listen 127.0.0.1:0 "
	for args, want := range map[string]string{
		"":                      "--data DIR",
		"token acme":            "--data DIR",
		"token --data d":        "name one tenant",
		"token --data d a/b":    "tenant name",
		"tokens":                "unknown command",
		"--data bad.yaml":       "name a directory",
		serving + "--odd":       "--help",
		serving + "--idle 0s":   "positive",
		serving + "--memory 1M": "at least",
		serving + "--memory x":  "2GiB",
		serving + "--tls-key k": "give both",
		serving + "--tls-cert bad.yaml --tls-key bad.yaml": "PEM",
		serving + "--advertise node1":                      "URL",
		serving + "--audit no/audit":                       "--audit",
		serving + "--tenants bad.yaml":                     "line 3",
		serving + "--tenants nope.yaml":                    "nope.yaml",
		serving + "--metrics " + taken.Addr().String():     "--metrics",
		"--data d --listen " + taken.Addr().String():       "--listen",
	} {
		if stdout, stderr, status := invoke(t, dir, strings.Fields(args)...); stdout != "" || status != 1 || !strings.Contains(lastLine(stderr), want) {
			t.Errorf("nacred %s: %q, %q, status %d", args, stdout, stderr, status)
		}
	}
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

func TestRunAnswersAsNacreDoes(t *testing.T) {
	t.Parallel()
	nacre, tags := filepath.Join(t.TempDir(), "nacre"), ""
	info, _ := debug.ReadBuildInfo()
	for _, setting := range info.Settings {
		if setting.Key == "-tags" {
			tags = setting.Value
		}
	}
	if out, err := exec.Command("go", "build", "-tags", tags, "-o", nacre, "../nacre").CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	d := startDaemon(t)
	duration := regexp.MustCompile(`"duration_ms":[0-9.]+`)
	for _, script := range []string{"", "echo '<é>&'; echo e >&2; exit 3", `printf '\377\0'; printf 'a\376' >&2`, "nope", "if", "seq 100000"} {
		want, _ := exec.Command(nacre, "--root", t.TempDir(), "--json", "-c", script).Output()
		got, err := d.client.Do(t.Context(), "POST", "/v1/shells/"+d.shell+"/run", servertest.Script(script))
		if err != nil || duration.ReplaceAllString(got.Body, "") != duration.ReplaceAllString(string(want), "") {
			t.Errorf("%q: %v\n got %.300s\nwant %.300s", script, err, got.Body, want)
		}
	}
}

func TestSurfaceOfNacred(t *testing.T) {
	t.Parallel()
	facts := surface.Command(newRootCommand())
	for outcome, args := range map[string][]string{
		"nacred token: it printed one": {"token", "--data", "d", "acme"},
		"nacred token: it failed":      {"token"},
		"nacred: a flag is unknown":    {"--odd"},
		"nacred: it cannot start":      {"--data", "d", "--listen", "127.0.0.1:99999"},
	} {
		_, _, status := invoke(t, t.TempDir(), args...)
		facts = append(facts, fmt.Sprintf("exit %d from %s", status, outcome))
	}
	d := startDaemon(t)
	d.status(t, servertest.Client{URL: d.URL}, "/v1/shells")
	d.prints(t, "echo", "\n")
	for _, metric := range regexp.MustCompile(`(?m)^# TYPE (nacred_.*)`).FindAllStringSubmatch(d.metrics(t), -1) {
		facts = append(facts, "metric "+metric[1])
	}
	noError(t, d.Stop())
	surface.Check(t, "../../api/nacred.txt", append(facts, "exit 0 from nacred: it has drained"))
}
