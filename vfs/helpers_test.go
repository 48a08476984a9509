//go:build unix

package vfs_test

import (
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// tester is what testing.T and rapid.T share.
type tester interface {
	Helper()
	Cleanup(func())
	Fatalf(format string, args ...any)
}

func must(t tester, errs ...error) {
	t.Helper()
	for i, err := range errs {
		if err != nil {
			t.Fatalf("step %d: %v", i, err)
		}
	}
}

func equal[T comparable](t tester, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("%s: got\n%v\nwant\n%v", what, got, want)
	}
}

func fails(t tester, what string, err error, want abi.Errno) {
	t.Helper()
	equal(t, what, err, error(want))
}

func errOf[T any](_ T, err error) error { return err }

func newTree(t tester, cfg fsys.Config, mounts ...vfs.Mount) fsys.Store {
	t.Helper()
	tree, err := vfs.NewTree(mounts, cfg)
	must(t, err)
	t.Cleanup(func() { tree.Close() })
	return tree
}

// mounted returns a tree with dir at /w.
func mounted(t tester, writes fsys.Writes, dir string) fsys.Store {
	return newTree(t, fsys.Config{Writes: writes}, vfs.Mount{Path: "/w", HostDir: dir})
}

// files describes a directory. A name that ends in "/" is a directory, and "-> x" a link to x.
type files map[string]string

func (f files) put(t tester, tree fsys.Tree, dir string) {
	t.Helper()
	for _, name := range slices.Sorted(maps.Keys(f)) {
		path := dir + "/" + name
		must(t, vfs.NewFiles(tree, "/").MkdirAll(volume.Parent(path), 0o755))
		if target, link := strings.CutPrefix(f[name], "-> "); link {
			must(t, tree.Symlink(target, path))
		} else if !strings.HasSuffix(name, "/") {
			must(t, write(tree, path, f[name]))
		}
	}
}

// onDisk returns a new host directory that holds the files, and that is removed whatever its modes.
func (f files) onDisk(t tester) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "vfs")
	must(t, err)
	t.Cleanup(func() {
		must(t, filepath.WalkDir(dir, func(name string, e os.DirEntry, err error) error {
			if err == nil && e.IsDir() {
				return os.Chmod(name, 0o700)
			}
			return err
		}), os.RemoveAll(dir))
	})
	must(t, os.Chmod(dir, 0o755))
	f.put(t, mounted(t, fsys.WriteThrough, dir), "/w")
	return dir
}

func write(tree fsys.Tree, path, data string) error {
	return writeWith(tree, path, abi.OpenReplace, data)
}

func writeWith(tree fsys.Tree, path string, flags abi.OpenFlags, data string) error {
	f, err := tree.Open(path, flags, 0o644)
	if err != nil {
		return err
	}
	defer f.Close()
	if flags&abi.OpenAppend != 0 {
		_, _, err = f.Append([]byte(data))
		return err
	}
	return errOf(f.WriteAt([]byte(data), 0))
}

func appendTo(tree fsys.Tree, path, data string) error {
	return writeWith(tree, path, abi.OpenWrite|abi.OpenAppend, data)
}

// read returns a file's text, or its error in brackets.
func read(tree fsys.Tree, path string) string {
	f, err := tree.Open(path, abi.OpenRead, 0)
	if err != nil {
		return "<" + err.Error() + ">"
	}
	defer f.Close()
	return readAll(f)
}

func readAll(f fsys.File) string {
	data, err := io.ReadAll(&volume.Stream{File: f})
	if err != nil {
		return "<" + err.Error() + ">"
	}
	return string(data)
}

func stat(t tester, tree fsys.Tree, path string) abi.Stat {
	t.Helper()
	st, err := tree.Stat(path, false)
	must(t, err)
	return st
}

// list returns a directory's names in its own order.
func list(t tester, tree fsys.Tree, dir string) string {
	t.Helper()
	entries, err := tree.ReadDir(dir, false)
	must(t, err)
	var names []string
	for _, e := range entries {
		names = append(names, e.Name)
	}
	return strings.Join(names, " ")
}

// dump describes everything below dir, a file to a line.
func dump(tree fsys.Tree, dir string) string {
	var b strings.Builder
	var walk func(name string)
	walk = func(name string) {
		entries, err := tree.ReadDir(dir+name, true)
		if err != nil {
			fmt.Fprintf(&b, "%q: %v\n", name, err)
		}
		slices.SortFunc(entries, volume.ByName)
		for _, e := range entries {
			child := name + "/" + e.Name
			if e.Stat == nil {
				fmt.Fprintf(&b, "%q type %o\n", child, e.Type)
				continue
			}
			target, _ := tree.Readlink(dir + child)
			if e.Type.IsRegular() {
				target = abridge(read(tree, dir+child))
			}
			fmt.Fprintf(&b, "%q %o %q\n", child, e.Stat.Mode, target)
			if e.Type.IsDir() {
				walk(child)
			}
		}
	}
	walk("")
	return b.String()
}

func abridge(text string) string {
	if len(text) <= 60 {
		return text
	}
	return fmt.Sprintf("%d bytes, sum %x", len(text), crc32.ChecksumIEEE([]byte(text)))
}

func dumpDisk(t tester, dir string) string { return dump(mounted(t, fsys.ReadOnly, dir), "/w") }

// changes lists them as "+added ~modified -deleted".
func changes(t tester, tree fsys.Store) string {
	t.Helper()
	found, err := tree.Changes()
	must(t, err)
	var words []string
	for _, c := range found {
		mark := "~"
		if c.Added {
			mark = "+"
		} else if c.Deleted {
			mark = "-"
		}
		words = append(words, mark+strings.TrimPrefix(c.Path, "/w/"))
	}
	return strings.Join(words, " ")
}

func patch(t tester, tree fsys.Store) string {
	t.Helper()
	var b strings.Builder
	must(t, tree.WritePatch(&b))
	return b.String()
}

// used returns how much of the quota is taken.
func used(t tester, tree fsys.Tree) [2]int64 {
	t.Helper()
	st, err := tree.StatFS("/tmp")
	must(t, err)
	return [2]int64{st.Bytes - st.FreeBytes, st.Entries - st.FreeEntries}
}
