package interp_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/vfs"
)

// sharedEngine serves every test that does not need one of its own.
var sharedEngine *interp.Engine

func TestMain(m *testing.M) {
	var err error
	if sharedEngine, err = interp.NewEngine(context.Background(), interp.EngineConfig{}); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	goleak.VerifyTestMain(closesEngine{m})
}

type closesEngine struct{ *testing.M }

func (m closesEngine) Run() int {
	defer sharedEngine.Close()
	return m.M.Run()
}

func openShell(t testing.TB, config interp.ShellConfig) *interp.Shell {
	t.Helper()
	shell, err := sharedEngine.NewShell(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { shell.Close() })
	return shell
}

// workspace returns a host directory with the given files, and a Shell's configuration that starts
// in it, at /workspace.
func workspace(t testing.TB, files map[string]string) (string, interp.ShellConfig) {
	t.Helper()
	dir := t.TempDir()
	for name, data := range files {
		name = filepath.Join(dir, name)
		noError(t, os.MkdirAll(filepath.Dir(name), 0o755))
		noError(t, os.WriteFile(name, []byte(data), 0o644))
	}
	return dir, interp.ShellConfig{Mounts: []vfs.Mount{{Path: "/workspace", HostDir: dir}}, Dir: "/workspace"}
}

func noError(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func runRequest(t testing.TB, shell *interp.Shell, request interp.Request) interp.Result {
	t.Helper()
	result, err := shell.Run(t.Context(), request)
	noError(t, err)
	return result
}

func runScript(t testing.TB, shell *interp.Shell, script string) interp.Result {
	t.Helper()
	return runRequest(t, shell, interp.Request{Script: script})
}

// expectOutput runs a script that is to succeed and print want.
func expectOutput(t testing.TB, shell *interp.Shell, script, want string) {
	t.Helper()
	if r := runScript(t, shell, script); string(r.Stdout) != want || r.ExitCode != 0 {
		t.Errorf("%s\ngot %q and status %d, want %q\n%s", script, r.Stdout, r.ExitCode, want, r.Stderr)
	}
}
