package kernel

import (
	"bytes"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

func putFile(p *Process, name string, content []byte) string {
	fd := must(p.Open(name, abi.OpenWrite|abi.OpenReplace, 0o644))
	must(p.Write(fd, content))
	check(p.Close(fd))
	return name
}

func TestSiftFindsANeedleWhereverItLies(t *testing.T) {
	k := newKernel(t, roomy, nil)
	const size = len(block{})
	rapid.Check(t, func(r *rapid.T) {
		needle := bytes.Repeat([]byte("n"), rapid.SampledFrom([]int{1, 2, 9, bulk.MaxNeedle}).Draw(r, "length"))
		contents, want := make([][]byte, rapid.IntRange(0, 20).Draw(r, "files")), []bool{}
		for i := range contents {
			before := max(0, rapid.IntRange(0, 2).Draw(r, "blocks")*size+rapid.IntRange(-2*bulk.MaxNeedle, 2).Draw(r, "offset"))
			want = append(want, rapid.Bool().Draw(r, "lacks"))
			text := needle
			if want[i] {
				text = needle[1:]
			}
			contents[i] = slices.Concat(bytes.Repeat([]byte("."), before), text, []byte("..")[:rapid.IntRange(0, 2).Draw(r, "after")])
		}
		var got []bool
		runWell(t, k, func(p *Process) {
			var paths []string
			for i, content := range contents {
				paths = append(paths, putFile(p, strconv.Itoa(i), content))
			}
			got = must(p.Sift(paths, bulk.Needles(nil).With("other", false).With(string(needle), false)))
		})
		if !slices.Equal(got, want) {
			r.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSiftRulesOutNothingThatItHasNotRead(t *testing.T) {
	runWell(t, newKernel(t, roomy, nil), func(p *Process) {
		needles := bulk.Needles(nil).With("needle", false)
		paths := []string{
			"missing", "", "nul\x00", "/tmp", "/dev/zero", "/dev/stdin", putFile(p, "utf-16", []byte("\xff\xfen\x00")),
			putFile(p, "binary", make([]byte, len(block{}))), putFile(p, "large", bytes.Repeat([]byte("."), maxSifted+1)),
		}
		if i := slices.Index(must(p.Sift(paths, needles)), true); i >= 0 {
			t.Errorf("%q was ruled out", paths[i])
		}
		if _, err := p.Sift(make([]string, abi.MaxBatch+1), needles); err != abi.EINVAL {
			t.Errorf("too many paths gave %v", err)
		}
		if _, err := p.Sift(paths, needles[:len(needles)-1]); err != abi.EINVAL {
			t.Errorf("a broken needle gave %v", err)
		}
	})
}

func TestReadDirsSortsEachListAndBoundsTheWhole(t *testing.T) {
	runWell(t, newKernel(t, roomy, nil), func(p *Process) {
		const files = 200
		for i := range files {
			putFile(p, strconv.Itoa(i), []byte("abc"))
		}
		lists := must(p.ReadDirs([]string{"missing", ".", "", "0"}))
		if got := lists[1]; len(got) != files || got[2].Name != "10" || got[2].Stat.Size != 3 || len(slices.Concat(lists...)) != files {
			t.Errorf("got %v", lists)
		}
		total := len(slices.Concat(must(p.ReadDirs(slices.Repeat([]string{"."}, abi.MaxBatch)))...))
		if total < maxBatchEntries || total > maxBatchEntries+(maxHelpers+1)*files {
			t.Errorf("got %d entries", total)
		}
	})
}

// stallingTree stops the run at the first Open, once a second is under way, and is slow to finish that.
type stallingTree struct {
	fsys.Tree
	p      *Process
	second chan struct{}
	calls  atomic.Int32
	inside atomic.Int32
}

func (s *stallingTree) Open(string, abi.OpenFlags, abi.Mode) (fsys.File, error) {
	s.inside.Add(1)
	defer s.inside.Add(-1)
	if s.calls.Add(1) == 2 {
		close(s.second)
	}
	<-s.second
	s.p.Fail(Cancelled, "stopped")
	time.Sleep(time.Duration(s.inside.Load()-1) * 20 * time.Millisecond)
	return nil, abi.ENOENT
}

func TestAKilledBatchLeavesNothingInTheTree(t *testing.T) {
	defer func(old chan struct{}) { helpers = old }(helpers)
	helpers = make(chan struct{}, 1)
	for range 5 {
		k := newKernel(t, roomy, nil)
		tree := &stallingTree{Tree: k.config.Tree, second: make(chan struct{})}
		k.config.Tree = tree
		run(k, func(p *Process) int {
			tree.p = p
			must(p.Sift(slices.Repeat([]string{"f"}, abi.MaxBatch), nil))
			return 0
		})
		if tree.inside.Load() != 0 || tree.calls.Load() != 2 || len(helpers) != 0 {
			t.Fatalf("%d of %d calls are unfinished, and %d helpers", tree.inside.Load(), tree.calls.Load(), len(helpers))
		}
	}
}
