//go:build unix

package vfs_test

import (
	"errors"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
)

var project = files{"edit": "old", "gone/a": "a", "gone/sub/b": "b", "moved/c": "c", "run": "", "same": "same", "retyped": ""}

func editProject(t tester, tree fsys.Tree) {
	must(t, write(tree, "/w/edit", "new"), write(tree, "/w/added", ""), vfs.NewFiles(tree, "/w").RemoveAll("gone"),
		tree.Rename("/w/moved", "/w/there"), tree.Chmod("/w/run", 0o755), tree.Unlink("/w/retyped"), tree.Mkdir("/w/retyped", 0o755),
		write(tree, "/w/same", "same"), write(tree, "/w/passing", ""), tree.Unlink("/w/passing"), write(tree, "/tmp/f", "kept"))
}

const projectChanges = "+added ~edit -gone -gone/a -gone/sub -gone/sub/b -moved -moved/c ~retyped ~run +there +there/c"

func TestChangesAndDiscard(t *testing.T) {
	dir := project.onDisk(t)
	tree := mounted(t, fsys.Overlay, dir)
	editProject(t, tree)
	equal(t, "the changes", changes(t, tree), projectChanges)
	tree.Discard()
	equal(t, "the files", dump(tree, "/w"), dumpDisk(t, project.onDisk(t)))
	equal(t, "/tmp", read(tree, "/tmp/f"), "kept")
}

func TestApplyRefusesWhatChangedOnDisk(t *testing.T) {
	rewrite := func(name string) error { return os.WriteFile(name, []byte("odd"), 0o644) }
	for _, c := range []struct {
		name string
		edit func(name string) error
	}{
		{"edit", rewrite}, {"edit", os.Remove}, {"edit", func(name string) error { return os.Chmod(name, 0o600) }},
		{"added", rewrite}, {"gone/sub/b", rewrite}, {"gone/sub/new", rewrite}, {"run", os.Remove}, {"same", rewrite},
	} {
		dir := project.onDisk(t)
		tree := mounted(t, fsys.Overlay, dir)
		editProject(t, tree)
		must(t, c.edit(dir+"/"+c.name))
		disk, view := dumpDisk(t, dir), dump(tree, "/w")
		conflict, ok := errors.AsType[*fsys.Conflict](tree.Apply())
		equal(t, c.name+" is refused", ok, true)
		equal(t, "the paths", strings.Join(conflict.Paths, " "), "/w/"+c.name)
		equal(t, "the disk", dumpDisk(t, dir), disk)
		equal(t, "the overlay", dump(tree, "/w"), view)
	}
}

func TestApplyKeepsWhatElseHappenedOnDisk(t *testing.T) {
	dir := project.onDisk(t)
	must(t, os.Mkdir(dir+"/visited", 0o755))
	tree := mounted(t, fsys.Overlay, dir)
	editProject(t, tree)
	must(t, write(tree, "/w/visited/f", ""), tree.Unlink("/w/visited/f"), os.Remove(dir+"/visited"),
		os.WriteFile(dir+"/other", []byte("theirs"), 0o644), os.WriteFile(dir+"/moved/c", []byte("theirs"), 0o644),
		os.WriteFile(dir+"/edit", []byte("old"), 0o644), tree.Apply())
	equal(t, "a file of the host's", read(tree, "/w/other"), "theirs")
	equal(t, "an edit in a directory that moved", read(tree, "/w/there/c"), "theirs")
	equal(t, "a file saved again unchanged", read(tree, "/w/edit"), "new")
	fails(t, "a directory of no interest", errOf(tree.Stat("/w/visited", false)), abi.ENOENT)
}

func TestAMovedFileWhoseSourceIsGoneIsAnError(t *testing.T) {
	dir := project.onDisk(t)
	tree := mounted(t, fsys.Overlay, dir)
	must(t, tree.Rename("/w/edit", "/w/renamed"), os.Remove(dir+"/edit"))
	equal(t, "reading it", read(tree, "/w/renamed"), "<Input/output error>")
	equal(t, "the patch fails", tree.WritePatch(new(strings.Builder)) != nil, true)
	equal(t, "applying", tree.Apply().Error(), "changed on disk: /w/renamed")
}

func TestWritingOneOfTheHostsHardLinksPartsThem(t *testing.T) {
	dir := files{"a": "old"}.onDisk(t)
	must(t, os.Link(dir+"/a", dir+"/b"))
	tree := mounted(t, fsys.Overlay, dir)
	must(t, write(tree, "/w/a", "new"))
	a, b := stat(t, tree, "/w/a"), stat(t, tree, "/w/b")
	equal(t, "the same file", a.SameFile(&b), false)
	must(t, tree.Apply())
	equal(t, "both", read(tree, "/w/a")+read(tree, "/w/b"), "newold")
}

func TestApplyKeepsHardLinks(t *testing.T) {
	tree := mounted(t, fsys.Overlay, t.TempDir())
	must(t, write(tree, "/w/a", "text"), tree.Link("/w/a", "/w/b"), tree.Apply())
	equal(t, "the count", stat(t, tree, "/w/b").Nlink, 2)
}

// failing makes one of the calls that change names or open files for writing fail.
type failing struct {
	afero.Fs
	countdown int
}

func (f *failing) unless(call func() error) error {
	if f.countdown--; f.countdown == 0 {
		return errors.New("the disk is full")
	}
	return call()
}

func (f *failing) Rename(from, to string) error {
	return f.unless(func() error { return f.Fs.Rename(from, to) })
}

func (f *failing) Mkdir(name string, perm fs.FileMode) error {
	return f.unless(func() error { return f.Fs.Mkdir(name, perm) })
}

func (f *failing) OpenFile(name string, flag int, perm fs.FileMode) (file afero.File, err error) {
	err = f.unless(func() error {
		file, err = f.Fs.OpenFile(name, flag, perm)
		return err
	})
	return file, err
}

func TestApplyThatFailsAtAnyStepChangesNothing(t *testing.T) {
	dir, second := project.onDisk(t), t.TempDir()
	flaky := &failing{Fs: afero.NewBasePathFs(afero.NewOsFs(), dir)}
	tree := newTree(t, fsys.Config{Writes: fsys.Overlay}, vfs.Mount{Path: "/first", HostDir: second}, vfs.Mount{Path: "/w", FS: flaky})
	editProject(t, tree)
	must(t, write(tree, "/first/f", ""))
	disk, view := dumpDisk(t, dir), dump(tree, "/w")
	step := 1
	for flaky.countdown = step; tree.Apply() != nil; flaky.countdown = step {
		equal(t, "the disk", dumpDisk(t, dir)+dumpDisk(t, second), disk)
		equal(t, "the overlay", dump(tree, "/w"), view)
		step++
	}
	equal(t, "steps were tried", step > 10, true)
	equal(t, "the disk in the end", dumpDisk(t, dir), view)
}
