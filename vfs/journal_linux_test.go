package vfs_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

// deltas is what a server would keep of a tree.
type deltas [][]byte

// save adds a delta, and returns its length.
func (d *deltas) save(t tester, j fsys.Journal, state string, whole bool) int {
	t.Helper()
	write, err := j.Capture([]byte(state), whole)
	must(t, err)
	var delta bytes.Buffer
	must(t, write(&delta))
	if whole {
		*d = nil
	}
	*d = append(*d, delta.Bytes())
	equal(t, "changed after a capture", j.Changed([]byte(state)), false)
	return delta.Len()
}

func (d deltas) resume(tree fsys.Store) (fsys.Journal, string, error) {
	j := tree.Journal()
	for _, delta := range d {
		if err := j.Replay(bytes.NewReader(delta)); err != nil {
			return nil, "", err
		}
	}
	state, err := j.Resume()
	return j, string(state), err
}

// details is dump, with all that a Stat has but the file's number.
func details(tree fsys.Tree, dir string) string {
	text := ""
	entries, _ := tree.ReadDir(dir, true)
	slices.SortFunc(entries, volume.ByName)
	for _, e := range entries {
		if st := e.Stat; st != nil {
			text += fmt.Sprintln(dir, e.Name, st.Nlink, st.Size, st.Blocks, st.Mtime, st.Ctime)
		}
		if e.Type.IsDir() {
			text += details(tree, dir+"/"+e.Name)
		}
	}
	return text + dump(tree, dir)
}

func TestReplayedDeltasEqualTheLiveTree(t *testing.T) {
	for _, k := range []kind{memory, overlay} {
		t.Run(k.name, func(t *testing.T) {
			unprivileged(t)
			rapid.Check(t, func(t *rapid.T) {
				m := newMachine(t, k)
				var log deltas
				journal, state := m.tree.Journal(), ""
				check := func(t *rapid.T) (fsys.Store, fsys.Journal) {
					if journal.Changed([]byte(state)) {
						log.save(t, journal, state, rapid.IntRange(0, 9).Draw(t, "whole") == 5)
					}
					replayed := newTree(t, fsys.Config{})
					if m.dir != "" {
						replayed = newTree(t, fsys.Config{Writes: fsys.Overlay}, vfs.Mount{Path: base, HostDir: m.dir})
					}
					next, gotState, err := log.resume(replayed)
					must(t, err)
					equal(t, "the state", gotState, state)
					equal(t, "the files", details(replayed, base), details(m.tree, base))
					equal(t, "the changes", changes(t, replayed), changes(t, m.tree))
					equal(t, "changed after a replay", next.Changed([]byte(state)), false)
					return replayed, next
				}
				reload := func(t *rapid.T) {
					m.closeAll()
					was := used(t, m.tree)
					m.tree, journal = check(t)
					equal(t, "the quota", used(t, m.tree), was)
				}
				m.more = map[string]func(*rapid.T){
					"save": func(t *rapid.T) { check(t) }, "reload": reload,
					"set": func(t *rapid.T) { state = rapid.StringMatching(`[ab]{0,6}`).Draw(t, "state") },
					// The machine's own calls seldom write one open file twice.
					"edit": m.useFile, "edit again": m.useFile,
				}
				m.run(t)
				reload(t)
				if m.dir != "" {
					must(t, m.tree.Apply())
					equal(t, "the disk", dumpDisk(t, m.dir), dump(m.oracle, base))
					reload(t)
				}
			})
		})
	}
}

func TestReplayedEditsOfOneFileEqualIt(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var log deltas
		tree := newTree(t, fsys.Config{})
		journal := tree.Journal()
		f, err := tree.Open("/tmp/f", abi.OpenReplace, 0o644)
		must(t, err)
		sizes := rapid.SampledFrom([]int{0, 1, 7, 1<<16 - 1, 1 << 16, 1<<16 + 1, 150000})
		writes := 0
		data := func(t *rapid.T) []byte { writes++; return bytes.Repeat([]byte{byte(writes)}, sizes.Draw(t, "size")) }
		t.Repeat(map[string]func(*rapid.T){
			"write":    func(t *rapid.T) { must(t, errOf(f.WriteAt(data(t), int64(sizes.Draw(t, "offset"))))) },
			"truncate": func(t *rapid.T) { must(t, f.Truncate(int64(sizes.Draw(t, "size")))) },
			"save": func(t *rapid.T) {
				want := details(tree, "/tmp")
				write, err := journal.Capture(nil, false)
				var delta bytes.Buffer
				must(t, err, errOf(f.WriteAt(data(t), 3)), write(&delta)) // too late for this delta
				log = append(log, delta.Bytes())
				replayed := newTree(t, fsys.Config{})
				_, _, err = log.resume(replayed)
				must(t, err)
				equal(t, "the file", details(replayed, "/tmp"), want)
			},
		})
	})
}

func TestSmallChangesMakeSmallDeltas(t *testing.T) {
	var log deltas
	tree := newTree(t, fsys.Config{})
	journal, state := tree.Journal(), strings.Repeat("variables", 100_000)
	must(t, tree.Mkdir("/tmp/d", 0o755), write(tree, "/tmp/d/big", strings.Repeat("x", 20<<20+12345)))
	for i := range 2000 {
		must(t, write(tree, fmt.Sprint("/tmp/d/", i), "small"))
	}
	if length, size := log.save(t, journal, state, false), journal.Size([]byte(state)); int64(length) > size || int64(length) < size*9/10 {
		t.Errorf("a whole delta has %d bytes, and Size says %d", length, size)
	}
	for _, change := range []func() error{
		func() error { return appendTo(tree, "/tmp/d/big", "more") },
		func() error { return write(tree, "/tmp/d/7", "other") },
		func() error { return tree.Link("/tmp/d/big", "/tmp/link") },
		func() error { return tree.Chmod("/tmp/link", 0o600) },
		func() error { return tree.Rename("/tmp/d", "/tmp/e") },
		func() error { return tree.Unlink("/tmp/e/8") },
		func() error { state = state[:5000] + "x=1" + state[5000:]; return nil },
		func() error {
			for i := range 1000 {
				must(t, write(tree, fmt.Sprint("/tmp/t", i), "passing"), tree.Unlink(fmt.Sprint("/tmp/t", i)))
			}
			return nil
		},
	} {
		_ = dump(tree, "/tmp/e/7") + read(tree, "/tmp/link")
		equal(t, "changed by reading", journal.Changed([]byte(state)), false)
		must(t, change())
		equal(t, "changed", journal.Changed([]byte(state)), true)
		if length := log.save(t, journal, state, false); length > 400 {
			t.Errorf("delta %d has %d bytes", len(log), length)
		}
	}
}

func TestDeltasGoBetweenMemoryAndSharedScratch(t *testing.T) {
	var log deltas
	shared := fsys.Config{SharedScratch: true}
	tree := newTree(t, shared)
	journal, onHost := tree.Journal(), filepath.Join(tree.HostView(false).Scratch["/tmp"], "f")
	equal(t, "changed at first", journal.Changed(nil), false)
	for _, text := range []string{"one", "two"} {
		must(t, os.WriteFile(onHost, []byte(text), 0o644))
		equal(t, "changed by a host program", journal.Changed(nil), true)
		log.save(t, journal, "", false)
	}
	want := "two"
	for _, cfg := range []fsys.Config{{}, shared, shared, {}} {
		tree = newTree(t, cfg)
		journal, _, err := log.resume(tree)
		must(t, err)
		equal(t, "changed after a replay", journal.Changed(nil), false)
		equal(t, "the file", read(tree, "/tmp/f"), want)
		must(t, appendTo(tree, "/tmp/f", "+"))
		want += "+"
		log.save(t, journal, "", false)
	}
	tree = newTree(t, shared)
	journal, _, err := log.resume(tree)
	must(t, err, tree.Unlink("/tmp/f"))
	log.save(t, journal, "", false)
	tree = newTree(t, fsys.Config{})
	_, _, err = log.resume(tree)
	must(t, err)
	equal(t, "what is left", list(t, tree, "/tmp"), "")
}

func TestOnlyTheSumOfDeltasMustFit(t *testing.T) {
	var log deltas
	dir := project.onDisk(t)
	tree := mounted(t, fsys.Overlay, dir)
	journal := tree.Journal()
	must(t, write(tree, "/w/new", strings.Repeat("x", 5000)))
	log.save(t, journal, "", false)
	small := func() fsys.Store {
		return newTree(t, fsys.Config{Writes: fsys.Overlay, MaxBytes: 1000}, vfs.Mount{Path: "/w", HostDir: dir})
	}
	for want, tree := range map[string]fsys.Store{"exceed the limit": small(), `a mount at "/w"`: newTree(t, fsys.Config{})} {
		if _, _, err := log.resume(tree); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	tree.Discard()
	log.save(t, journal, "", false)
	for _, tree := range []fsys.Store{small(), newTree(t, fsys.Config{})} {
		_, _, err := log.resume(tree)
		must(t, err)
	}
}

func TestDamagedOrMissingDeltasAreRefused(t *testing.T) {
	var log deltas
	tree := newTree(t, fsys.Config{})
	journal := tree.Journal()
	for _, name := range []string{"/tmp/a", "/tmp/b"} {
		must(t, write(tree, name, name))
		log.save(t, journal, "state", false)
	}
	refused := func(log deltas) {
		if _, _, err := log.resume(newTree(t, fsys.Config{})); err != snapshot.ErrDamaged && err != snapshot.ErrForeign {
			t.Fatalf("got %v", err)
		}
	}
	refused(log[1:])
	for i := range log[1] {
		flipped := bytes.Clone(log[1])
		flipped[i] ^= 1 << (i % 8)
		refused(deltas{log[0], flipped})
		refused(deltas{log[0], log[1][:i]})
	}
}
