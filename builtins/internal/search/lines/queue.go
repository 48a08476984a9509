package lines

import (
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	// Batches start small, so that a search that stops at its first match has read little in vain.
	leastBatch, firstBatch = 4, 16
	// restingFiles is how many files go unsifted after a batch of which most had to be searched.
	restingFiles = 512
)

// Queue holds back the regular files of a search, so that the kernel can rule out a batch at once:
// most hold none of the literals that a match needs.
type Queue struct {
	p       *command.Proc
	needles bulk.Needles
	search  func(path string) bool

	paths   []string
	batch   int
	resting int
	stopped bool
}

// NewQueue returns a Queue that calls search, in order, on each file that may hold one of the
// needles, until it returns false. Without needles, it calls it at once on every file.
func NewQueue(p *command.Proc, needles bulk.Needles, search func(path string) bool) *Queue {
	return &Queue{p: p, needles: needles, search: search, batch: firstBatch}
}

// Add takes a file, and reports whether to go on.
func (q *Queue) Add(path string) bool {
	switch {
	case q.stopped:
	case len(q.needles) == 0 || q.resting > 0:
		q.resting = max(q.resting-1, 0)
		q.stopped = !q.search(path)
	default:
		if q.paths = append(q.paths, path); len(q.paths) == q.batch {
			q.batch = min(4*q.batch, abi.MaxBatch)
			q.Flush()
		}
	}
	return !q.stopped
}

// Flush searches the files that are held back, and reports whether to go on. It must come before
// anything else is printed. During a search it does nothing.
func (q *Queue) Flush() bool {
	paths := q.paths
	q.paths = q.paths[:0]
	var lacking []bool
	if len(paths) >= leastBatch {
		lacking, _ = q.p.Sift(paths, q.needles) // at worst all are searched
	}
	searched := 0
	for i := 0; i < len(paths) && !q.stopped; i++ {
		if lacking == nil || !lacking[i] {
			searched++
			q.stopped = !q.search(paths[i])
		}
	}
	if len(paths) >= firstBatch && 3*searched > 2*len(paths) {
		q.resting, q.batch = restingFiles, firstBatch
	}
	return !q.stopped
}
