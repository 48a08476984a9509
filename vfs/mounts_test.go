//go:build unix

package vfs_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/fstest"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
)

func TestBadMountsAreExplained(t *testing.T) {
	dir := files{"f": ""}.onDisk(t)
	for want, mounts := range map[string][]vfs.Mount{
		"absolute path":   {{Path: "w", HostDir: dir}},
		"the same Path":   {{Path: "/w", HostDir: dir}, {Path: "/w/", HostDir: dir}},
		"set one of":      {{Path: "/w"}},
		"HostDir and FS":  {{Path: "/w", HostDir: dir, FS: afero.NewMemMapFs()}},
		"no such file":    {{Path: "/w", HostDir: dir + "/missing"}},
		"not a directory": {{Path: "/w", HostDir: dir + "/f"}},
	} {
		if _, err := vfs.NewTree(mounts, fsys.Config{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestSystemFiles(t *testing.T) {
	tree := newTree(t, fsys.Config{Programs: fsys.NewPrograms([]string{"ls", "cat"})})
	equal(t, "/", list(t, tree, "/"), "bin dev home tmp usr")
	equal(t, "/bin", list(t, tree, "/bin"), "cat ls")
	equal(t, "a program", stat(t, tree, "/bin/ls").Mode, abi.ModeRegular|0o755)
	equal(t, "its text", read(tree, "/../bin/../bin/ls"), "#!/bin/sh\nexec '/usr/bin/ls' \"$@\"\n")
	must(t, tree.Symlink("/dev/fd/63", "/tmp/fd"), tree.Access("/dev/null", abi.AccessWrite), tree.Chtimes("/dev/null", 0, 0, true))
	for path, name := range map[string]string{"/dev/null": "null", "/dev/./stdin": "stdin", "/tmp/fd": "fd/63"} {
		for _, err := range []error{write(tree, path, ""), errOf(tree.Stat(path, true))} {
			if device, ok := errors.AsType[*fsys.Device](err); !ok || device.Name != name {
				t.Errorf("%s: got %v, want the device %s", path, err, name)
			}
		}
	}
	fails(t, "another device", errOf(tree.Stat("/dev/tty", true)), abi.ENOENT)
	fails(t, "a padded descriptor", errOf(tree.Stat("/dev/fd/01", true)), abi.ENOENT)
	fails(t, "below a device", errOf(tree.Stat("/dev/null/x", true)), abi.ENOTDIR)
	for _, dir := range []string{"", "/dev", "/bin", "/usr", "/home"} {
		fails(t, "writing in "+dir, write(tree, dir+"/new", ""), abi.EROFS)
	}
	must(t, tree.Close())
	fails(t, "once closed", errOf(tree.Stat("/", true)), abi.EBADF)
}

func TestNestedMounts(t *testing.T) {
	outer := files{"top": "outer", "in/covered": "", "file": "", "abs": "-> /w/in/f", "real/own": ""}.onDisk(t)
	inner := files{"f": "inner", "up": "-> ../top"}.onDisk(t)
	tree := newTree(t, fsys.Config{Writes: fsys.WriteThrough},
		vfs.Mount{Path: "/w/in", HostDir: inner, ReadOnly: true}, vfs.Mount{Path: "/w", HostDir: outer},
		vfs.Mount{Path: "/w/file/deep", HostDir: inner}, vfs.Mount{Path: "/w/real/deep", HostDir: inner},
		vfs.Mount{Path: "/tmp/a/b", HostDir: inner})
	equal(t, "a link into a mount", read(tree, "/w/abs"), "inner")
	equal(t, "a link out of one", read(tree, "/w/in/up"), "outer")
	equal(t, "a made-up ancestor", list(t, tree, "/w/file"), "deep")
	equal(t, "a real ancestor", list(t, tree, "/w/real"), "deep own")
	equal(t, "its parent", stat(t, tree, "/w/file").Mode.IsDir(), true)
	must(t, write(tree, "/w/in/up", "through"), write(tree, "/w/real/new", ""), write(tree, "/tmp/a/new", ""))
	fails(t, "what a mount covers", errOf(tree.Stat("/w/in/covered", false)), abi.ENOENT)
	fails(t, "a link into a read-only mount", write(tree, "/w/abs", ""), abi.EROFS)
	fails(t, "writing in a made-up ancestor", write(tree, "/w/file/new", ""), abi.EROFS)
	fails(t, "rename across", tree.Rename("/w/top", "/tmp/top"), abi.EXDEV)
	fails(t, "link across", tree.Link("/w/in/f", "/w/f"), abi.EXDEV)
	fails(t, "rmdir a mount", tree.Rmdir("/w/in"), abi.EBUSY)
	fails(t, "rename its ancestor", tree.Rename("/w/real", "/w/other"), abi.EBUSY)
	fails(t, "mkdir a mount", tree.Mkdir("/w/in", 0o755), abi.EEXIST)
}

func TestMountsTakeTheFixedPlaces(t *testing.T) {
	dir := files{"f": "host", "tmp/covered": "", "home/other/": ""}.onDisk(t)
	tree := newTree(t, fsys.Config{}, vfs.Mount{Path: "/", HostDir: dir})
	equal(t, "a file of the root", read(tree, "/f"), "host")
	equal(t, "/tmp", list(t, tree, "/tmp"), "")
	equal(t, "/home", list(t, tree, "/home"), "agent other")
	must(t, write(tree, "/home/agent/f", ""))

	tree = newTree(t, fsys.Config{}, vfs.Mount{Path: "/tmp", HostDir: dir})
	equal(t, "a file of /tmp", read(tree, "/tmp/f"), "host")
	fails(t, "writing there", write(tree, "/tmp/f", ""), abi.EROFS)
}

func TestEveryWriteToAReadOnlyMountFails(t *testing.T) {
	dir := files{"f": "text", "d/": "", "link": "-> f", "dangling": "-> new"}.onDisk(t)
	before := dumpDisk(t, dir)
	for _, tree := range []fsys.Tree{
		mounted(t, fsys.ReadOnly, dir),
		newTree(t, fsys.Config{Writes: fsys.Overlay}, vfs.Mount{Path: "/w", HostDir: dir, ReadOnly: true}),
		newTree(t, fsys.Config{Writes: fsys.WriteThrough}, vfs.Mount{Path: "/w", HostDir: dir, ReadOnly: true}),
	} {
		must(t, write(tree, "/tmp/f", ""))
		for name, err := range map[string]error{
			"write": write(tree, "/w/link", ""), "append": appendTo(tree, "/w/f", ""), "create": write(tree, "/w/dangling", ""),
			"truncate":       errOf(tree.Open("/w/f", abi.OpenRead|abi.OpenTruncate, 0)),
			"create to read": errOf(tree.Open("/w/new", abi.OpenRead|abi.OpenCreate, 0)),
			"mkdir":          tree.Mkdir("/w/new", 0o755), "rmdir": tree.Rmdir("/w/d"), "unlink": tree.Unlink("/w/f"),
			"rename": tree.Rename("/w/f", "/w/g"), "link": tree.Link("/w/f", "/w/g"), "link in": tree.Link("/tmp/f", "/w/g"),
			"symlink": tree.Symlink("f", "/w/g"), "chmod": tree.Chmod("/w/link", 0), "chtimes": tree.Chtimes("/w/link", 0, 0, false),
			"access": tree.Access("/w/f", abi.AccessWrite), "the mount point": tree.Rmdir("/w"),
		} {
			fails(t, name, err, abi.EROFS)
		}
		fails(t, "mkdir what exists", tree.Mkdir("/w/d", 0o755), abi.EEXIST)
		fails(t, "create in no directory", write(tree, "/w/no/f", ""), abi.ENOENT)
		fails(t, "write a directory", write(tree, "/w/d", ""), abi.EISDIR)
		fails(t, "a link to write through", tree.Link("/w/f", "/tmp/g"), abi.EXDEV)
	}
	equal(t, "the disk", dumpDisk(t, dir), before)
}

// eachHostKind runs check on each kind that has a host directory behind it.
func eachHostKind(t *testing.T, f files, check func(t *testing.T, tree fsys.Tree, dir string)) {
	for _, k := range kinds {
		if k.noLinks {
			continue
		}
		if tree, dir := k.open(t, f); dir != "" {
			t.Run(k.name, func(t *testing.T) { check(t, tree, dir) })
		}
	}
}

func TestNoPathLeadsOutOfAMount(t *testing.T) {
	outside := files{"secret": "secret"}.onDisk(t)
	sibling := "../" + filepath.Base(outside)
	links := files{"abs": "-> " + outside, "rel": "-> " + sibling, "file": "-> " + outside + "/secret", "up": "-> .."}
	before := dumpDisk(t, outside)
	eachHostKind(t, links, func(t *testing.T, tree fsys.Tree, _ string) {
		for _, path := range []string{
			outside + "/secret", base + "/" + sibling + "/secret", base + "/abs/secret", base + "/rel/secret", base + "/file",
			base + "/up/up/" + sibling + "/secret", "/../../" + outside + "/secret",
		} {
			for _, err := range []error{
				errOf(tree.Open(path, abi.OpenRead, 0)), errOf(tree.Stat(path, true)), write(tree, path, ""), tree.Chmod(path, 0),
				tree.Chtimes(path, 0, 0, true), tree.Access(path, 0), tree.Mkdir(path+"/x", 0o755), errOf(tree.Realpath(path)),
			} {
				fails(t, path, err, abi.ENOENT)
			}
		}
	})
	equal(t, "outside", dumpDisk(t, outside), before)
}

func TestNoPathLeadsOutWhileTheHostChanges(t *testing.T) {
	outside := files{"f": "secret"}.onDisk(t)
	eachHostKind(t, files{"dir/f": "inside", "link": "-> " + outside}, func(t *testing.T, tree fsys.Tree, dir string) {
		var stop atomic.Bool
		stopped := make(chan struct{})
		go func() {
			defer close(stopped)
			for !stop.Load() {
				for _, name := range []string{"/dir", "/link"} {
					if err := errors.Join(os.Rename(dir+name, dir+"/x"), os.Rename(dir+"/x", dir+name)); err != nil {
						t.Error(err)
					}
				}
			}
		}()
		for range 2000 {
			if read(tree, base+"/x/f") == "secret" {
				t.Error("read a file outside the mount")
			}
			_ = appendTo(tree, base+"/x/f", "!")
		}
		stop.Store(true)
		<-stopped
	})
	equal(t, "outside", dumpDisk(t, outside), "\"/f\" 100644 \"secret\"\n")
}

func TestAFIFOIsListedButRefused(t *testing.T) {
	eachHostKind(t, nil, func(t *testing.T, tree fsys.Tree, dir string) {
		must(t, syscall.Mkfifo(dir+"/pipe", 0o666))
		equal(t, "the listing", list(t, tree, base), "pipe")
		equal(t, "the type", stat(t, tree, base+"/pipe").Mode.Type(), abi.ModeFIFO)
		for _, flags := range []abi.OpenFlags{abi.OpenRead, abi.OpenReplace, abi.OpenRead | abi.OpenWrite} {
			fails(t, "open", errOf(tree.Open(base+"/pipe", flags, 0)), abi.EACCES)
		}
		fails(t, "list it", errOf(tree.ReadDir(base+"/pipe", false)), abi.ENOTDIR)
	})
}

func TestHostEditsShowAtOnceAndInTheHostsOrder(t *testing.T) {
	eachHostKind(t, files{"f": "old", "z": "", "a": "", "m": ""}, func(t *testing.T, tree fsys.Tree, dir string) {
		equal(t, "before", read(tree, base+"/f"), "old")
		must(t, tree.Chmod(base+"/f", 0o600), write(tree, base+"/m", "edited"), os.WriteFile(dir+"/f", []byte("new!"), 0o644), os.Mkdir(dir+"/k", 0o755))
		equal(t, "after", read(tree, base+"/f"), "new!")
		equal(t, "its size", stat(t, tree, base+"/f").Size, 4)
		d, err := os.Open(dir)
		must(t, err)
		defer d.Close()
		names, err := d.Readdirnames(-1)
		must(t, err)
		equal(t, "the listing", list(t, tree, base), strings.Join(names, " "))
	})
}

type panicky struct{ afero.Fs }

func (panicky) Open(string) (afero.File, error) { panic("out of order") }

func TestAPanicInAnAferoFsIsAnIOError(t *testing.T) {
	tree := newTree(t, fsys.Config{Writes: fsys.WriteThrough}, vfs.Mount{Path: "/w", FS: panicky{afero.NewMemMapFs()}})
	must(t, write(tree, "/w/f", "text"))
	equal(t, "reading", read(tree, "/w/f"), "<Input/output error>")
	equal(t, "afterwards", stat(t, tree, "/w/f").Size, 4)
}

func TestBasePathFsIsContained(t *testing.T) {
	outside := files{"secret": "secret"}.onDisk(t)
	dir := files{"out": "-> " + outside, "in": "-> f", "f": "text"}.onDisk(t)
	tree := newTree(t, fsys.Config{Writes: fsys.WriteThrough}, vfs.Mount{Path: "/w", FS: afero.NewBasePathFs(afero.NewOsFs(), dir)})
	equal(t, "a link within", read(tree, "/w/in"), "text")
	fails(t, "a link out", errOf(tree.Stat("/w/out/secret", true)), abi.ENOENT)
	fails(t, "a link that it would rewrite", tree.Symlink("f", "/w/new"), abi.EPERM)
	equal(t, "what is there", list(t, tree, "/w"), "f in out")
}

// sequential hides ReadAt and Seek, as a zip file's members do.
type sequential struct{ fs.FS }

func (s sequential) Open(name string) (fs.File, error) {
	f, err := s.FS.Open(name)
	if _, dir := f.(fs.ReadDirFile); err == nil && !dir {
		f = struct{ fs.File }{f}
	}
	return f, err
}

func TestAnIOFSCanBeMounted(t *testing.T) {
	text := strings.Repeat("text", 1000)
	source := fstest.MapFS{"d/f": {Data: []byte(text)}}
	for _, source := range []fs.FS{source, sequential{source}} {
		tree := newTree(t, fsys.Config{}, vfs.Mount{Path: "/w", FS: afero.FromIOFS{FS: source}})
		equal(t, "the listing", list(t, tree, "/w"), "d")
		equal(t, "the file", read(tree, "/w/d/f"), text)
	}
}

func TestFilesActAsPackageOSDoes(t *testing.T) {
	tree := newTree(t, fsys.Config{})
	home := vfs.NewFiles(tree, base)
	must(t, home.MkdirAll("a/b", 0o777), afero.WriteFile(home, "a/b/f", []byte("text"), 0o666), afero.WriteFile(home, "g", nil, 0o600))
	must(t, fstest.TestFS(afero.NewIOFS(home), "a/b/f", "g"))
	equal(t, "the mode", stat(t, tree, base+"/a/b/f").Mode.Perm(), 0o644)

	f, err := home.OpenFile("a/b/f", os.O_WRONLY|os.O_APPEND, 0)
	must(t, err, errOf(f.WriteString("!")))
	equal(t, "reading what is open to write", errors.Is(errOf(f.Read(make([]byte, 1))), syscall.EBADF), true)
	must(t, f.Close())
	equal(t, "closing twice", errors.Is(f.Close(), fs.ErrClosed), true)
	equal(t, "the file", read(tree, base+"/a/b/f"), "text!")

	equal(t, "a missing file", os.IsNotExist(errOf(home.Stat("missing"))), true)
	equal(t, "a read-only place", errors.Is(home.Mkdir("/new", 0o755), syscall.EROFS), true)
	must(t, home.SymlinkIfPossible("a", "link"), home.RemoveAll("link/"), home.Rename("a/b/f", "a/f"))
	equal(t, "what a removed link led to", list(t, tree, base+"/a"), "b f")
	must(t, home.RemoveAll("a"), home.RemoveAll("a"))
	equal(t, "what is left", list(t, tree, base), "g")
}

func BenchmarkNewTree(b *testing.B) {
	mounts := []vfs.Mount{{Path: "/workspace", HostDir: b.TempDir()}}
	for b.Loop() {
		tree, err := vfs.NewTree(mounts, fsys.Config{})
		if err != nil {
			b.Fatal(err)
		}
		tree.Close()
	}
}

func BenchmarkSixLevelsDown(b *testing.B) {
	const dir = base + "/a/b/c/d/e"
	for _, k := range kinds {
		tree, _ := k.open(b, files{"a/b/c/d/e/f": "text"})
		for name, call := range map[string]func() error{
			"stat": func() error { return errOf(tree.Stat(dir+"/f", true)) },
			"list": func() error { return errOf(tree.ReadDir(dir, false)) },
			"open": func() error {
				f, err := tree.Open(dir+"/f", abi.OpenRead, 0)
				if err != nil {
					return err
				}
				return f.Close()
			},
		} {
			b.Run(k.name+"/"+name, func(b *testing.B) {
				for b.Loop() {
					if err := call(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
