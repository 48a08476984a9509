package interp_test

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

func overlayWorkspace(t *testing.T) (string, interp.ShellConfig) {
	dir, config := workspace(t, map[string]string{"a.txt": "one\n", "old/b.txt": "two\n", "gone": ""})
	config.Policy.Profile = policy.Overlay
	return dir, config
}

func expectChanges(t *testing.T, shell *interp.Shell, want ...string) {
	t.Helper()
	changes, err := shell.Changes(t.Context())
	noError(t, err)
	var got []string
	for _, c := range changes {
		got = append(got, string(c.Kind)+" "+strings.TrimPrefix(c.Path, "/workspace/"))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got changes %q, want %q", got, want)
	}
}

func TestApplyAndDiscard(t *testing.T) {
	dir, config := overlayWorkspace(t)
	shell := openShell(t, config)
	expectOutput(t, shell, "echo mine >> a.txt; echo new > c.txt", "")
	noError(t, shell.Files().Remove("gone"))
	expectChanges(t, shell, "modified a.txt", "added c.txt", "deleted gone")

	noError(t, os.WriteFile(filepath.Join(dir, "a.txt"), []byte("theirs\n"), 0o644))
	err := shell.Apply(t.Context())
	if conflict, ok := errors.AsType[*vfs.ConflictError](err); !ok || !slices.Equal(conflict.Paths, []string{"/workspace/a.txt"}) {
		t.Fatalf("got %v, want a conflict in a.txt", err)
	}
	noError(t, shell.Discard(t.Context()))
	expectOutput(t, shell, "echo *; echo mine >> a.txt", "a.txt gone old\n")
	noError(t, shell.Apply(t.Context()))
	expectChanges(t, shell)
	if data, err := os.ReadFile(filepath.Join(dir, "a.txt")); string(data) != "theirs\nmine\n" {
		t.Errorf("the disk has %q, %v", data, err)
	}
}

func TestForksGoTheirOwnWays(t *testing.T) {
	_, config := overlayWorkspace(t)
	parent := openShell(t, config)
	expectOutput(t, parent, "cd old; x=1; f() { echo $x $PWD; cat b.txt /tmp/t; }; echo both > b.txt; echo t > /tmp/t", "")
	fork, err := parent.Fork(t.Context())
	noError(t, err)
	defer fork.Close()
	expectOutput(t, parent, "x=2; echo parent >> b.txt; echo u >> /tmp/t; f", "2 /workspace/old\nboth\nparent\nt\nu\n")
	noError(t, parent.Close())
	expectOutput(t, fork, "echo fork >> b.txt; f; cat ../a.txt", "1 /workspace/old\nboth\nfork\nt\none\n")
	if _, err := parent.Fork(t.Context()); err != interp.ErrClosed {
		t.Errorf("forking a closed Shell: got %v", err)
	}
}

var saveSample = flag.String("save-sample", "", "write a sample snapshot to this `file`, for a new version of the format")

// sampleSnapshot saves a Shell that has one of everything.
func sampleSnapshot(t *testing.T) []byte {
	_, config := overlayWorkspace(t)
	shell := openShell(t, config)
	files := shell.Files()
	noError(t, errors.Join(files.Rename("old", "new"), files.Remove("gone"), files.SymlinkIfPossible("note", "/tmp/link")))
	expectOutput(t, shell, `echo more >> a.txt; echo noted > /tmp/note; echo home > ~/h; cd new
		export E=exported; list=(a 'b c'); declare -A map=([k]=v); show() { echo "$1 ${list[1]} ${map[k]}"; }`, "")
	var saved bytes.Buffer
	noError(t, shell.Save(t.Context(), &saved))
	return saved.Bytes()
}

// Every snapshot in testdata has to open for good. Never rewrite one: raise the version, and add another.
func TestRestore(t *testing.T) {
	snapshots := map[string][]byte{"fresh": sampleSnapshot(t)}
	if *saveSample != "" {
		noError(t, os.WriteFile(*saveSample, snapshots["fresh"], 0o644))
	}
	for _, name := range []string{"v1.snapshot"} {
		data, err := fs.ReadFile(os.DirFS("testdata"), name)
		noError(t, err)
		snapshots[name] = data
	}
	for name, data := range snapshots {
		t.Run(name, func(t *testing.T) {
			_, config := overlayWorkspace(t)
			shell, err := sharedEngine.RestoreShell(t.Context(), config, bytes.NewReader(data))
			noError(t, err)
			defer shell.Close()
			expectOutput(t, shell, `show "$PWD"; sh -c 'echo $E'; cat ../a.txt b.txt /tmp/link ~/h`,
				"/workspace/new b c v\nexported\none\nmore\ntwo\nnoted\nhome\n")
			expectChanges(t, shell, "modified a.txt", "deleted gone", "added new", "added new/b.txt", "deleted old", "deleted old/b.txt")

			config.Policy.Limits.FileEntries = 2
			if _, err := sharedEngine.RestoreShell(t.Context(), config, bytes.NewReader(data)); err == nil {
				t.Error("restored beyond the limit on files")
			}
		})
	}
}
