//go:build unix

package vfs_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
)

func needGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
}

func git(t tester, dir, stdin string, args ...string) string {
	t.Helper()
	cmd := exec.Command("git", args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	cmd.Env = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_CEILING_DIRECTORIES=" + os.TempDir()}
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s\n%.2000s", args, err, out, stdin)
	}
	return string(out)
}

func pruneEmpty(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, e := range entries {
		if e.IsDir() {
			pruneEmpty(dir + "/" + e.Name())
			_ = os.Remove(dir + "/" + e.Name()) // fails unless empty
		}
	}
}

var dirLine = regexp.MustCompile(`(?m)^".*" 40\d\d\d ""\n`)

// checkWithGit has git apply the tree's patch to dir, which has to end up with the same files.
func checkWithGit(t tester, tree fsys.Store, at, dir string) {
	t.Helper()
	filesOnly := func(dump string) string { return dirLine.ReplaceAllString(dump, "") }
	text, want := patch(t, tree), filesOnly(dump(tree, at))
	pruneEmpty(dir) // git knows nothing of them, and so cannot put a file in their place
	if text != "" {
		git(t, dir, text, "apply")
	}
	equal(t, "the files after git apply", filesOnly(dumpDisk(t, dir)), want)
}

func editEveryWay(t *testing.T) (fsys.Store, string) {
	dir := files{
		"edit.go": "package p\n\nfunc f() {\n" + strings.Repeat("\tx++\n", 9) + "}\n", "crlf": "a\r\nb\r\n", "unended": "a",
		"gone": "bye\n", "gone empty": "", "emptied": "x\n", "run": "#!/bin/sh\n", "link": "-> run", "to link": "text\n",
		"dir/moved": "stays the same\n", "latin1": "caf\xe9\n", "same": "same\n",
	}.onDisk(t)
	tree := mounted(t, fsys.Overlay, dir)
	must(t, appendTo(tree, "/w/edit.go", "// end\n"), write(tree, "/w/crlf", "a\r\nc\r\n"), appendTo(tree, "/w/unended", "\nb"),
		tree.Unlink("/w/gone"), tree.Unlink("/w/gone empty"), write(tree, "/w/emptied", ""), tree.Chmod("/w/run", 0o755),
		tree.Unlink("/w/link"), tree.Unlink("/w/to link"), tree.Rename("/w/dir", "/w/new dir"),
		appendTo(tree, "/w/latin1", "\xff\n"), write(tree, "/w/same", "same\n"))
	files{
		"link": "-> edit.go", "to link": "-> run", "a b": "1\n", "new\nline": "2\n", "-dash": "3\n", `q"uo\te`: "4\n",
		"é t\tab": "5\n", "empty": "", "deep/er/file": "6",
	}.put(t, tree, "/w")
	return tree, dir
}

func TestPatchIsTheOneGitWouldWrite(t *testing.T) {
	needGit(t)
	tree, dir := editEveryWay(t)
	text := patch(t, tree)
	git(t, dir, "", "init", "-q")
	git(t, dir, "", "add", "-A")
	before := strings.TrimSpace(git(t, dir, "", "write-tree"))
	git(t, dir, text, "apply")
	git(t, dir, "", "add", "-A")
	// Git takes any two empty files for a rename, so they are compared without.
	pieces := func(patch string) string {
		return regexp.MustCompile(`(?m)^diff --git .*empty\n(?:[^d].*\n|deleted.*\n)*`).ReplaceAllString(patch, "")
	}
	equal(t, "the patch", pieces(text), pieces(git(t, dir, "", "diff", "--cached", "-M100%", before)))
}

func TestGitAppliesPatch(t *testing.T) {
	needGit(t)
	tree, dir := editEveryWay(t)
	var noise strings.Builder
	for i := range 70000 {
		noise.WriteByte(byte(i * i >> 5))
	}
	must(t, os.WriteFile(dir+"/old.bin", []byte("\x00old"), 0o644), os.WriteFile(dir+"/gone.bin", []byte("\x00"), 0o644),
		write(tree, "/w/old.bin", noise.String()), write(tree, "/w/new.bin", "\x00"), tree.Unlink("/w/gone.bin"))
	checkWithGit(t, tree, "/w", dir)
}

func TestPatchNamesWhatGitWouldRefuse(t *testing.T) {
	tree := mounted(t, fsys.Overlay, files{".git/config": ""}.onDisk(t))
	must(t, write(tree, "/w/.git/config", "x"), write(tree, "/w/f", ""))
	equal(t, "the patch", patch(t, tree), "# changed, but git would refuse it in a patch: .git/config\n"+
		"diff --git a/f b/f\nnew file mode 100644\nindex 0000000..e69de29\n")
}

func TestPatchOfSeveralMountsStartsAtTheirCommonDirectory(t *testing.T) {
	tree := newTree(t, fsys.Config{Writes: fsys.Overlay},
		vfs.Mount{Path: "/src/app", HostDir: t.TempDir()}, vfs.Mount{Path: "/src/apple/lib", HostDir: t.TempDir()},
		vfs.Mount{Path: "/docs", HostDir: t.TempDir(), ReadOnly: true})
	must(t, write(tree, "/src/app/a", ""), write(tree, "/src/apple/lib/b", ""))
	names := regexp.MustCompile(` b/.*`).FindAllString(patch(t, tree), -1)
	equal(t, "the names", strings.Join(names, ","), " b/app/a, b/apple/lib/b")
}
