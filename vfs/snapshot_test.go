//go:build unix

package vfs_test

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/vfs"
	"github.com/nacre-sh/nacre/vfs/internal/snapshot"
)

func savedProject(t tester, dir string) []byte {
	tree := mounted(t, fsys.Overlay, dir)
	editProject(t, tree)
	must(t, tree.Link("/tmp/f", "/tmp/hard"), tree.Symlink("f", "/tmp/soft"))
	var saved bytes.Buffer
	must(t, tree.Save(&saved, []byte("state")))
	return saved.Bytes()
}

func TestSnapshotKeepsLinksAndWhatApplyNeeds(t *testing.T) {
	saved := savedProject(t, project.onDisk(t))
	copied := project.onDisk(t)
	tree := mounted(t, fsys.Overlay, copied)
	state, err := tree.Load(bytes.NewReader(saved), 5)
	must(t, err, appendTo(tree, "/tmp/hard", "!"))
	equal(t, "the state", string(state), "state")
	equal(t, "the linked file", read(tree, "/tmp/soft"), "kept!")
	equal(t, "the changes", changes(t, tree), projectChanges)
	must(t, tree.Apply())
}

func TestAnyDamageToASnapshotIsRefused(t *testing.T) {
	dir := project.onDisk(t)
	saved := savedProject(t, dir)
	refused := func(what string, data []byte) {
		tree := mounted(t, fsys.Overlay, dir)
		defer tree.Close()
		if _, err := tree.Load(bytes.NewReader(data), 100); err != snapshot.ErrDamaged && err != snapshot.ErrForeign {
			t.Fatalf("%s: got %v", what, err)
		}
	}
	for i := range saved {
		flipped := bytes.Clone(saved)
		flipped[i] ^= 1 << (i % 8)
		refused("a flipped bit", flipped)
		refused("cut short", saved[:i])
	}
	refused("too long", append(saved, 0))
}

func TestUnfitSnapshotsAreExplained(t *testing.T) {
	dir := project.onDisk(t)
	saved := string(savedProject(t, dir))
	var newer strings.Builder
	must(t, snapshot.NewWriter(&newer, snapshot.Version+1).Close())
	work := vfs.Mount{Path: "/w", HostDir: dir}
	load := func(r io.Reader, maxState int64, cfg fsys.Config, mounts ...vfs.Mount) error {
		return errOf(newTree(t, cfg, mounts...).Load(r, maxState))
	}
	cfg, text := fsys.Config{Writes: fsys.Overlay}, strings.NewReader
	for want, err := range map[string]error{
		"not a nacre snapshot":       load(text("PK\x03\x04"), 9, cfg, work),
		"use a newer nacre":          load(text(newer.String()), 9, cfg, work),
		"exceed the memory limit":    load(text(saved), 4, cfg, work),
		"limit on files in memory":   load(text(saved), 9, fsys.Config{Writes: fsys.Overlay, MaxBytes: 100}, work),
		"raise it in the policy":     load(text(saved), 9, fsys.Config{Writes: fsys.Overlay, MaxEntries: 3}, work),
		"under the overlay profile":  load(text(saved), 9, fsys.Config{Writes: fsys.WriteThrough}, work),
		`changes to a mount at "/w"`: load(text(saved), 9, cfg),
		`has files in "/tmp"`:        load(text(saved), 9, cfg, work, vfs.Mount{Path: "/tmp", HostDir: dir}),
		"the line is down":           load(iotest.ErrReader(errors.New("the line is down")), 9, cfg, work),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q in it", err, want)
		}
	}
}

func TestRestoredChangesStayOutOfADeeperMount(t *testing.T) {
	dir := project.onDisk(t)
	saved := savedProject(t, dir)
	tree := newTree(t, fsys.Config{Writes: fsys.Overlay},
		vfs.Mount{Path: "/w", HostDir: dir}, vfs.Mount{Path: "/w/gone", HostDir: dir + "/gone", ReadOnly: true})
	must(t, errOf(tree.Load(bytes.NewReader(saved), 9)), tree.Apply())
	equal(t, "the read-only file", read(tree, "/w/gone/sub/b"), "b")
}

// FuzzLoad gives its records true checksums, so as to reach the code behind them.
func FuzzLoad(f *testing.F) {
	dir := project.onDisk(f)
	var header bytes.Buffer
	must(f, snapshot.NewWriter(&header, snapshot.Version).Close())
	var seed []byte
	for rest := savedProject(f, dir)[header.Len():]; len(rest) > 0; {
		size := binary.LittleEndian.Uint32(rest)
		seed, rest = append(append(seed, byte(size)), rest[4:4+size]...), rest[8+size:]
	}
	f.Add(seed)
	f.Fuzz(func(t *testing.T, records []byte) {
		var saved bytes.Buffer
		w := snapshot.NewWriter(&saved, snapshot.Version)
		for len(records) > 0 {
			end := min(1+int(records[0]), len(records))
			w.Record(func(e *wire.Encoder) { e.Buf = append(e.Buf, records[1:end]...) })
			records = records[end:]
		}
		must(t, w.Close())
		cfg := fsys.Config{Writes: fsys.Overlay, MaxBytes: 1 << 20, MaxEntries: 100}
		tree := newTree(t, cfg, vfs.Mount{Path: "/w", HostDir: dir})
		if _, err := tree.Load(&saved, 100); err != nil {
			return
		}
		_ = tree.WritePatch(io.Discard) // it may refer to files that are not there
		again := newTree(t, cfg, vfs.Mount{Path: "/w", HostDir: dir})
		must(t, tree.Save(&saved, nil), errOf(again.Load(&saved, 0)))
		equal(t, "saved again", dump(again, "/"), dump(tree, "/"))
		equal(t, "the quota", used(t, again), used(t, tree))
	})
}
