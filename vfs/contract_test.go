//go:build unix

package vfs_test

import (
	"errors"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// contract is what every kind of writable directory has to do. Each case starts from the same files.
var contract = []struct {
	name  string
	links bool
	check func(t *testing.T, tree fsys.Tree)
}{
	{"errors", false, func(t *testing.T, tree fsys.Tree) {
		long := strings.Repeat("n", 256)
		fails(t, "mkdir over a file", tree.Mkdir(base+"/f", 0o755), abi.EEXIST)
		fails(t, "mkdir in a file", tree.Mkdir(base+"/f/x", 0o755), abi.ENOTDIR)
		fails(t, "create in no directory", write(tree, base+"/no/x", ""), abi.ENOENT)
		fails(t, "create with a slash", write(tree, base+"/x/", ""), abi.EISDIR)
		fails(t, "create anew", writeWith(tree, base+"/f", abi.OpenReplace|abi.OpenExclusive, ""), abi.EEXIST)
		fails(t, "write a directory", write(tree, base+"/d", ""), abi.EISDIR)
		fails(t, "unlink a directory", tree.Unlink(base+"/d"), abi.EISDIR)
		fails(t, "rmdir a full one", tree.Rmdir(base+"/d"), abi.ENOTEMPTY)
		fails(t, "rename into itself", tree.Rename(base+"/d", base+"/d/e"), abi.EINVAL)
		fails(t, "rename over a directory", tree.Rename(base+"/f", base+"/d"), abi.EISDIR)
		fails(t, "a long name", write(tree, base+"/"+long, ""), abi.ENAMETOOLONG)
		fails(t, "a long directory", tree.Mkdir(base+"/"+long, 0o755), abi.ENAMETOOLONG)
		fails(t, "a long path", errOf(tree.Stat(base+strings.Repeat("/.", 2048), true)), abi.ENAMETOOLONG)
		fails(t, "a NUL", write(tree, base+"/f\x00x", ""), abi.EINVAL)
		equal(t, "reading a directory", read(tree, base), "<Is a directory>")
		equal(t, "the file", read(tree, base+"/f"), "text")
	}},
	{"a file outlives its name", false, func(t *testing.T, tree fsys.Tree) {
		f, err := tree.Open(base+"/f", abi.OpenRead, 0)
		must(t, err, appendTo(tree, base+"/f", " and more"), tree.Unlink(base+"/f"), write(tree, base+"/f", "other"))
		equal(t, "the open file", readAll(f), "text and more")
		must(t, f.Close())
	}},
	{"a file keeps its identity", false, func(t *testing.T, tree fsys.Tree) {
		before, dir := stat(t, tree, base+"/d/g"), stat(t, tree, base+"/d")
		must(t, tree.Chmod(base+"/d/g", 0o600), appendTo(tree, base+"/d/g", "x"), tree.Rename(base+"/d", base+"/e"), write(tree, base+"/e/new", ""))
		equal(t, "the file", before.SameFile(new(stat(t, tree, base+"/e/g"))), true)
		equal(t, "the directory", dir.SameFile(new(stat(t, tree, base+"/e"))), true)
		equal(t, "a new file's device", stat(t, tree, base+"/e/new").Dev, stat(t, tree, base).Dev)
	}},
	{"the host's umask plays no part", false, func(t *testing.T, tree fsys.Tree) {
		f, err := tree.Open(base+"/open", abi.OpenReplace, 0o666)
		must(t, err, f.Close(), tree.Mkdir(base+"/dir", 0o777))
		equal(t, "the file", stat(t, tree, base+"/open").Mode.Perm(), 0o666)
		equal(t, "the directory", stat(t, tree, base+"/dir").Mode.Perm(), 0o777)
	}},
	{"times", false, func(t *testing.T, tree fsys.Tree) {
		must(t, tree.Chtimes(base+"/f", 1e9, 2e9, true), tree.Chtimes(base+"/f", 3e9, abi.KeepTime, true),
			tree.Rename(base+"/f", base+"/h"), tree.Chmod(base+"/h", 0o600))
		equal(t, "after a rename and a chmod", stat(t, tree, base+"/h").Mtime, 2e9)
		must(t, appendTo(tree, base+"/h", "x"))
		equal(t, "moved on by a write", stat(t, tree, base+"/h").Mtime > 1e18, true)
	}},
	{"the root's mode", false, func(t *testing.T, tree fsys.Tree) {
		must(t, tree.Chmod(base, 0o700))
		equal(t, "the mode", stat(t, tree, base).Mode, abi.ModeDir|0o700)
	}},
	{"links", true, func(t *testing.T, tree fsys.Tree) {
		must(t, tree.Link(base+"/f", base+"/hard"), tree.Symlink("hard", base+"/soft"), appendTo(tree, base+"/soft", "!"),
			tree.Symlink("made", base+"/dangling"), write(tree, base+"/dangling", "through"), tree.Symlink("loop", base+"/loop"))
		equal(t, "the first name", read(tree, base+"/f"), "text!")
		equal(t, "its count", stat(t, tree, base+"/f").Nlink, 2)
		equal(t, "made through a link", read(tree, base+"/made"), "through")
		fails(t, "a loop", errOf(tree.Stat(base+"/loop", true)), abi.ELOOP)
		fails(t, "link a directory", tree.Link(base+"/d", base+"/e"), abi.EPERM)
	}},
	{"calls at the same time", false, func(t *testing.T, tree fsys.Tree) {
		const workers, rounds = 4, 50
		var wg sync.WaitGroup
		for i := range workers {
			wg.Go(func() {
				own := fmt.Sprint(base, "/d/", i)
				for range rounds {
					read(tree, base+"/f")
					if err := errors.Join(appendTo(tree, base+"/f", "x"), write(tree, own, "y"), errOf(tree.ReadDir(base+"/d", true)),
						tree.Rename(own, own+"~"), tree.Unlink(own+"~")); err != nil {
						t.Error(err)
					}
				}
			})
		}
		wg.Wait()
		equal(t, "the appended file", read(tree, base+"/f"), "text"+strings.Repeat("x", workers*rounds))
		equal(t, "the directory", list(t, tree, base+"/d"), "g")
	}},
}

func TestContract(t *testing.T) {
	for _, k := range kinds {
		for _, c := range contract {
			if !c.links || !k.noLinks {
				t.Run(k.name+"/"+c.name, func(t *testing.T) {
					tree, _ := k.open(t, files{"f": "text", "d/g": "more"})
					c.check(t, tree)
				})
			}
		}
	}
}
