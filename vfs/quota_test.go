//go:build unix

package vfs_test

import (
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/vfs"
)

// eachUnderQuota runs check on each kind of directory that is charged to the quota.
func eachUnderQuota(t *testing.T, cfg fsys.Config, check func(t *testing.T, tree fsys.Tree)) {
	t.Run("memory", func(t *testing.T) { check(t, newTree(t, cfg)) })
	cfg.Writes = fsys.Overlay
	t.Run("overlay", func(t *testing.T) { check(t, newTree(t, cfg, vfs.Mount{Path: base, HostDir: t.TempDir()})) })
	cfg.Writes = fsys.WriteThrough
	t.Run("MemMapFs", func(t *testing.T) { check(t, newTree(t, cfg, vfs.Mount{Path: base, FS: afero.NewMemMapFs()})) })
}

func TestQuotaOnBytes(t *testing.T) {
	refusals := 0
	most := strings.Repeat("x", 900)
	eachUnderQuota(t, fsys.Config{MaxBytes: 1000, OnQuota: func() { refusals++ }}, func(t *testing.T, tree fsys.Tree) {
		refusals = 0
		must(t, write(tree, base+"/f", most))
		f, err := tree.Open(base+"/f", abi.OpenRead|abi.OpenWrite, 0)
		must(t, err)
		fails(t, "append", appendTo(tree, base+"/f", most), abi.ENOSPC)
		fails(t, "truncate", f.Truncate(math.MaxInt64), abi.ENOSPC)
		fails(t, "write far out", errOf(f.WriteAt([]byte("x"), 1<<40)), abi.ENOSPC)
		fails(t, "write at the very end", errOf(f.WriteAt([]byte("x"), math.MaxInt64)), abi.EFBIG)
		fails(t, "a long name", tree.Mkdir(base+"/"+most[:200], 0o755), abi.ENOSPC)
		fails(t, "a long target", tree.Symlink(most, "/tmp/link"), abi.ENOSPC)
		equal(t, "refusals reported", refusals, 5)
		equal(t, "what was there", readAll(f), most)

		must(t, tree.Unlink(base+"/f"))
		fails(t, "while the removed file is open", write(tree, "/tmp/f", most), abi.ENOSPC)
		must(t, f.Close(), write(tree, "/tmp/f", most), tree.Unlink("/tmp/f"))
		equal(t, "in use", used(t, tree), [2]int64{})
	})
}

func TestQuotaOnEntries(t *testing.T) {
	eachUnderQuota(t, fsys.Config{MaxEntries: 2}, func(t *testing.T, tree fsys.Tree) {
		must(t, write(tree, base+"/f", "f"), write(tree, base+"/g", "g"))
		fails(t, "a file", write(tree, "/tmp/f", ""), abi.ENOSPC)
		fails(t, "a directory", tree.Mkdir(base+"/d", 0o755), abi.ENOSPC)
		must(t, tree.Rename(base+"/f", base+"/h"), tree.Rename(base+"/h", base+"/g"), tree.Mkdir(base+"/d", 0o755))
	})
}

func TestMemMapFsPaysForItsLongPaths(t *testing.T) {
	tree := newTree(t, fsys.Config{Writes: fsys.WriteThrough, MaxBytes: 500}, vfs.Mount{Path: "/w", FS: afero.NewMemMapFs()})
	files{"d/a": "", "d/b": ""}.put(t, tree, "/w")
	long := "/w/" + strings.Repeat("n", 100)
	for range 5 {
		must(t, tree.Rename("/w/d", long), tree.Rename(long, "/w/d"))
	}
	fails(t, "a longer name", tree.Rename("/w/d", long+long[3:]), abi.ENOSPC)
}

func TestABigHostFileNeedsNoQuotaUntilItIsWritten(t *testing.T) {
	big := strings.Repeat("big\n", 100_000)
	dir := files{"d/big": big, "other": big}.onDisk(t)
	tree := newTree(t, fsys.Config{Writes: fsys.Overlay, MaxBytes: 1000}, vfs.Mount{Path: "/w", HostDir: dir})
	must(t, tree.Chtimes("/w/d/big", 0, 0, true), tree.Rename("/w/d/big", "/w/d/moved"), tree.Rename("/w/d", "/w/e"),
		tree.Chmod("/w/e/moved", 0o755), write(tree, "/w/other", "small"))
	fails(t, "append", appendTo(tree, "/w/e/moved", "x"), abi.ENOSPC)
	equal(t, "the file", read(tree, "/w/e/moved"), big)
	equal(t, "the patch has a rename", strings.Contains(patch(t, tree), "rename from d/big\nrename to e/moved\n"), true)
	want := dump(tree, "/w")
	must(t, tree.Apply())
	equal(t, "the disk", dumpDisk(t, dir), want)
}

func heapInUse() int64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestMemoryStaysCloseToWhatIsCharged(t *testing.T) {
	tree := newTree(t, fsys.Config{})
	before := heapInUse()
	block := make([]byte, 1<<20)
	for i := range 20 {
		dir := fmt.Sprint("/tmp/", i)
		must(t, tree.Mkdir(dir, 0o755))
		shrunk, err := tree.Open(dir+"/shrunk", abi.OpenReplace, 0o644)
		must(t, err, errOf(shrunk.WriteAt(block, 0)), shrunk.Truncate(1), shrunk.Close(), write(tree, dir+"/grown", ""))
		for range 70 {
			must(t, appendTo(tree, dir+"/grown", string(block[:1000])))
		}
		for j := range 2000 {
			must(t, tree.Link(dir+"/shrunk", fmt.Sprint(dir, "/", j)))
		}
		for j := range 2000 {
			must(t, tree.Unlink(fmt.Sprint(dir, "/", j)))
		}
	}
	fork, err := tree.Fork(nil, nil)
	must(t, err)
	defer fork.Close()
	if held, charged := heapInUse()-before, used(t, tree)[0]; held > charged*3/2 {
		t.Errorf("a tree and its fork hold %d bytes, and each is charged %d", held, charged)
	}
}
