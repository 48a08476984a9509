package kernel

import (
	"bytes"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

const (
	// maxSifted is the largest file that is worth the risk of reading it twice.
	maxSifted = 8 << 20
	// maxBatchEntries is the number of entries after which ReadDirs starts on no further directory.
	maxBatchEntries = 16 << 10
)

// ReadDirs implements [abi.Kernel].
func (p *Process) ReadDirs(paths []string) ([][]abi.DirEntry, error) {
	if len(paths) > abi.MaxBatch {
		return nil, abi.EINVAL
	}
	var total atomic.Int64
	lists := make([][]abi.DirEntry, len(paths))
	p.forEachPath(paths, func(_ bulk.Caller, i int, path string) {
		if total.Load() >= maxBatchEntries {
			return
		}
		if entries, err := p.kernel.config.Tree.ReadDir(path, true); err == nil {
			total.Add(int64(len(entries)))
			slices.SortFunc(entries, func(a, b abi.DirEntry) int { return strings.Compare(a.Name, b.Name) })
			lists[i] = entries
		}
	})
	return lists, nil
}

// Sift implements [abi.Kernel].
func (p *Process) Sift(paths []string, needles []byte) ([]bool, error) {
	if len(paths) > abi.MaxBatch || !bulk.Needles(needles).Valid() {
		return nil, abi.EINVAL
	}
	lacking := make([]bool, len(paths))
	p.forEachPath(paths, func(caller bulk.Caller, i int, path string) {
		if f, err := p.kernel.config.Tree.Open(path, abi.OpenRead, 0); err == nil {
			defer f.Close()
			lacking[i] = lacks(caller, f, needles)
		}
	})
	return lacking, nil
}

// lacks reports whether f has been read to its end, and holds none of the needles.
func lacks(caller bulk.Caller, f fsys.File, needles bulk.Needles) bool {
	buf := blocks.Get().(*block)
	defer blocks.Put(buf)
	for offset := int64(0); offset < maxSifted; offset += int64(len(buf) - bulk.MaxNeedle) {
		n, err := readFull(caller, f, buf[:], offset)
		if err != nil || offset == 0 && !worthSifting(f, buf[:n], n < len(buf)) || bulk.ContainsAny(caller, buf[:n], needles) {
			return false
		}
		if n < len(buf) {
			return true
		}
	}
	return false
}

// worthSifting judges a file by its start. UTF-16 spells the needles in another way, and a search
// may give up on a long binary file at once.
func worthSifting(f fsys.File, start []byte, whole bool) bool {
	if len(start) > 0 && start[0] >= 0xfe {
		return false
	}
	if whole {
		return true
	}
	stat, err := f.Stat()
	return err == nil && stat.Size <= maxSifted && bytes.IndexByte(start, 0) < 0
}
