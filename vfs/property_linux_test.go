package vfs_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"syscall"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
)

func TestMain(m *testing.M) {
	// The same cases on every run, unless the command line says otherwise.
	for name, value := range map[string]string{
		"rapid.seed": "1", "rapid.checks": "40", "rapid.steps": "100", "rapid.nofailfile": "true",
		"rapid.shrinktime": "2s",
	} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// machine makes the same random calls on a tree and on Linux, and compares what they say.
type machine struct {
	kind   kind
	dir    string // behind the tree
	tree   fsys.Store
	oracle linux
	perms  []abi.Mode
	open   []handle
	more   map[string]func(*rapid.T) // a test's own actions
}

type handle struct {
	flags abi.OpenFlags
	files [2]fsys.File
}

func newMachine(t *rapid.T, k kind) *machine {
	seed := files{"a/a/a": "1\n", "a/b": "2\n3", "a/c/": "", "b": strings.Repeat("line\n", 20000), "c/b": ""}
	if !k.noLinks {
		maps.Copy(seed, files{"c/a": "-> b", "a/a/c": "-> " + base + "/c"})
	}
	m := &machine{kind: k, oracle: linux{dir: files{}.onDisk(t)}}
	m.perms = []abi.Mode{0o755, 0o700, 0o744}
	if !k.noModes {
		m.perms = append(m.perms, 0o555)
	}
	if k.name != "afero" && !k.noModes { // a MemMapFs directory has to be examined to be moved or removed
		m.perms = append(m.perms, 0o644, 0o400, 0o300, 0)
	}
	seed.put(t, m.oracle, base)
	m.tree, m.dir = k.open(t, seed)
	t.Cleanup(m.closeAll)
	return m
}

func (m *machine) closeAll() {
	for _, h := range m.open {
		h.files[0].Close()
		h.files[1].Close()
	}
	m.open = nil
}

var element = rapid.SampledFrom([]string{"a", "b", "c", "d"})

// drawName gives a relative path that ends in a name, and has a name before each "..". If all links
// hold such paths, each leads to somewhere below base, and so Linux stays in its temporary directory.
func drawName(t *rapid.T) string {
	name := element.Draw(t, "element")
	for range rapid.SampledFrom([]int{0, 1, 0, 1, 2}).Draw(t, "depth") {
		name += rapid.SampledFrom([]string{"/", "/", "/", "/", "/", "//", "/./", "/../"}).Draw(t, "joint") + element.Draw(t, "element")
	}
	return name
}

func drawPath(t *rapid.T) string {
	path := base + "/" + drawName(t)
	if rapid.IntRange(0, 7).Draw(t, "odd") == 5 {
		path += rapid.SampledFrom([]string{"/", "/.", "/.."}).Draw(t, "ending")
	}
	return path
}

// both makes a call on each side, and fails unless the results print alike.
func (m *machine) both(t *rapid.T, what string, call func(fsys.Tree) string) {
	got, want := call(m.tree), call(m.oracle)
	t.Logf("%s: %s", what, want)
	equal(t, what, got, want)
}

func (m *machine) onPath(name string, call func(fsys.Tree, string) error) func(*rapid.T) {
	return func(t *rapid.T) {
		path := drawPath(t)
		m.both(t, name+" "+path, func(tree fsys.Tree) string { return fmt.Sprint(call(tree, path)) })
	}
}

func (m *machine) onPaths(name string, call func(fsys.Tree, string, string) error) func(*rapid.T) {
	return func(t *rapid.T) {
		from := drawPath(t)
		m.onPath(name+" "+from, func(tree fsys.Tree, to string) error { return call(tree, from, to) })(t)
	}
}

// visible is the part of a Stat on which all file systems agree.
func (m *machine) visible(st abi.Stat, err error) string {
	if !st.Mode.IsRegular() {
		st.Size, st.Nlink = 0, 0
	}
	if m.kind.noLinks {
		st.Nlink = 0
	}
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("mode %o, size %d, links %d", st.Mode, st.Size, st.Nlink)
}

func (m *machine) look(t *rapid.T) {
	path, other := drawPath(t), drawPath(t)
	want := abi.Access(rapid.IntRange(0, 7).Draw(t, "access"))
	m.both(t, "look at "+path, func(tree fsys.Tree) string {
		st, err := tree.Stat(path, true)
		second, secondErr := tree.Stat(other, true)
		target, linkErr := tree.Readlink(path)
		resolved, realErr := tree.Realpath(path)
		return fmt.Sprintln(m.visible(st, err), m.visible(tree.Stat(path, false)), err == nil && secondErr == nil && st.SameFile(&second),
			target, linkErr, resolved, realErr, tree.Access(path, want), errOf(tree.ReadDir(path, false)), abridge(read(tree, path)))
	})
}

func (m *machine) openFile(t *rapid.T) {
	const r, w = abi.OpenRead, abi.OpenWrite
	path := drawPath(t)
	h := handle{flags: rapid.SampledFrom([]abi.OpenFlags{
		r | w | abi.OpenCreate, abi.OpenReplace, r, w, r | w, r | abi.OpenCreate, r | abi.OpenNoFollow,
		w | abi.OpenCreate | abi.OpenExclusive, w | abi.OpenCreate | abi.OpenAppend, abi.OpenReplace | abi.OpenNoFollow,
	}).Draw(t, "flags")}
	side := 0
	var err error
	m.both(t, fmt.Sprintf("open %s %b", path, h.flags), func(tree fsys.Tree) string {
		h.files[side], err = tree.Open(path, h.flags, 0o644)
		side++
		return fmt.Sprint(err)
	})
	if err == nil {
		m.open = append(m.open, h)
	}
}

func (m *machine) useFile(t *rapid.T) {
	if len(m.open) == 0 {
		t.Skip()
	}
	i := rapid.IntRange(0, len(m.open)-1).Draw(t, "handle")
	h := m.open[i]
	sizes := rapid.SampledFrom([]int{1, 3, 0, 100, 1<<16 - 1, 1 << 16, 150000})
	offset := int64(sizes.Draw(t, "offset"))
	data := bytes.Repeat([]byte{rapid.SampledFrom([]byte("xy\n\x00")).Draw(t, "byte")}, max(sizes.Draw(t, "size"), 1))
	action := rapid.SampledFrom([]string{"write", "write", "truncate", "close"}).Draw(t, "action")
	var results [2]string
	for side, f := range h.files {
		switch {
		case h.flags&abi.OpenWrite == 0 || action == "close":
		case action == "truncate":
			results[side] = fmt.Sprint(f.Truncate(offset))
		case h.flags&abi.OpenAppend != 0:
			results[side] = fmt.Sprint(f.Append(data))
		default:
			results[side] = fmt.Sprint(f.WriteAt(data, offset))
		}
		results[side] += m.visible(f.Stat())
		if h.flags&abi.OpenRead != 0 {
			results[side] += abridge(readAll(f))
		}
		if action == "close" {
			must(t, f.Close())
		}
	}
	if action == "close" {
		m.open = append(m.open[:i], m.open[i+1:]...)
	}
	equal(t, action, results[0], results[1])
}

func (m *machine) chmod(t *rapid.T) {
	perm := rapid.SampledFrom(m.perms).Draw(t, "perm")
	m.onPath(fmt.Sprintf("chmod %o", perm), func(tree fsys.Tree, path string) error {
		if resolved, _ := m.oracle.Realpath(path); resolved == base {
			return nil // a mount point is reached without its own permissions
		}
		return tree.Chmod(path, perm)
	})(t)
}

func (m *machine) chtimes(t *rapid.T) {
	path, follow := drawPath(t), m.kind.noModes || rapid.Bool().Draw(t, "follow")
	when := rapid.Int64Range(0, 2e9).Draw(t, "seconds") * 1e9
	m.both(t, "chtimes "+path, func(tree fsys.Tree) string {
		if err := tree.Chtimes(path, when, when, follow); err != nil {
			return err.Error()
		}
		st, err := tree.Stat(path, follow)
		return fmt.Sprint(st.Mtime, err)
	})
}

func (m *machine) run(t *rapid.T) {
	actions := map[string]func(*rapid.T){
		"look": m.look, "open": m.openFile, "use": m.useFile, "chmod": m.chmod, "chtimes": m.chtimes,
		"mkdir":  m.onPath("mkdir", func(tree fsys.Tree, path string) error { return tree.Mkdir(path, 0o755) }),
		"write":  m.onPath("write", func(tree fsys.Tree, path string) error { return write(tree, path, "line\n"+path) }),
		"unlink": m.onPath("unlink", fsys.Tree.Unlink),
		"rmdir":  m.onPath("rmdir", fsys.Tree.Rmdir),
		"rename": m.onPaths("rename", fsys.Tree.Rename),
		"move":   m.onPaths("rename", fsys.Tree.Rename),
	}
	if !m.kind.noLinks {
		actions["link"] = m.onPaths("link", fsys.Tree.Link)
		actions["symlink"] = func(t *rapid.T) {
			target := rapid.SampledFrom([]string{"", base + "/"}).Draw(t, "start") + drawName(t) +
				rapid.SampledFrom([]string{"", "", "/"}).Draw(t, "end")
			m.onPath("symlink "+target, func(tree fsys.Tree, path string) error { return tree.Symlink(target, path) })(t)
		}
	}
	maps.Copy(actions, m.more)
	t.Repeat(actions)
	m.closeAll()
	m.both(t, "dump", func(tree fsys.Tree) string { return dump(tree, base) })
}

func TestRandomCallsAgreeWithLinux(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			unprivileged(t)
			rapid.Check(t, func(t *rapid.T) {
				m := newMachine(t, k)
				m.run(t)
				removeAll(t, m.tree, base)
				m.tree.Discard()
				equal(t, "quota in use", used(t, m.tree), [2]int64{})
			})
		})
	}
}

// removeAll empties dir whatever the modes in it.
func removeAll(t tester, tree fsys.Tree, dir string) {
	must(t, tree.Chmod(dir, 0o755))
	for name := range strings.FieldsSeq(list(t, tree, dir)) {
		path := dir + "/" + name
		if stat(t, tree, path).Mode.IsDir() {
			removeAll(t, tree, path)
		}
		must(t, vfs.NewFiles(tree, "/").Remove(path))
	}
}

func TestRandomOverlaySurvivesForkSaveAndApply(t *testing.T) {
	unprivileged(t)
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t, overlay)
		before := dumpDisk(t, m.dir)
		m.run(t)
		want, wantUsed := dump(m.oracle, base), used(t, m.tree)
		equal(t, "the disk", dumpDisk(t, m.dir), before)

		fork, err := m.tree.Fork(nil, nil)
		must(t, err)
		defer fork.Close()
		removeAll(t, m.tree, base)
		equal(t, "the fork", dump(fork, base), want)
		equal(t, "the fork's quota", used(t, fork), wantUsed)

		var saved bytes.Buffer
		restored := newTree(t, fsys.Config{Writes: fsys.Overlay}, vfs.Mount{Path: base, HostDir: m.dir})
		must(t, fork.Save(&saved, nil), errOf(restored.Load(&saved, 0)))
		equal(t, "the restored tree", dump(restored, base), want)
		equal(t, "its quota", used(t, restored), wantUsed)
		equal(t, "its changes", changes(t, restored), changes(t, fork))

		must(t, restored.Apply())
		equal(t, "the disk", dumpDisk(t, m.dir), want)
		equal(t, "what is left", changes(t, restored), "")
		equal(t, "quota in use", used(t, restored), [2]int64{})
	})
}

func TestGitTakesRandomPatches(t *testing.T) {
	needGit(t)
	defer syscall.Umask(syscall.Umask(0o022))
	rapid.Check(t, func(t *rapid.T) {
		m := newMachine(t, overlay)
		m.perms = []abi.Mode{0o755} // git may run as root, whom no others would bind
		m.run(t)
		checkWithGit(t, m.tree, base, m.dir)
	})
}
