package layer

import (
	"math"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/fsys"
)

// unbounded stands in for a missing bound. It keeps sums from overflowing, and the table of chunks
// of a sparse file within reason.
const unbounded = 1 << 38

// cost is an amount of quota.
type cost struct{ bytes, entries int64 }

func (c cost) plus(d cost) cost  { return cost{c.bytes + d.bytes, c.entries + d.entries} }
func (c cost) minus(d cost) cost { return cost{c.bytes - d.bytes, c.entries - d.entries} }

// Quota bounds what several layers hold between them.
type Quota struct {
	limit    cost
	exceeded func()

	mu    sync.Mutex
	used  cost
	meter fsys.Meter // nil for none
}

// NewQuota makes a quota. Zero means no bound. Unless nil, exceeded is called at each refusal.
func NewQuota(bytes, entries int64, exceeded func()) *Quota {
	bound := func(n int64) int64 {
		if n <= 0 {
			return unbounded
		}
		return min(n, math.MaxInt64/2)
	}
	return &Quota{limit: cost{bound(bytes), bound(entries)}, exceeded: exceeded}
}

// ReportTo is [fsys.Store.Meter].
func (q *Quota) ReportTo(m fsys.Meter) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.meter = m
	m.Adjust(q.used.bytes, q.used.entries)
}

// charge takes all of c, or gives ENOSPC and takes nothing. Either amount may be negative.
func (q *Quota) charge(c cost) error {
	q.mu.Lock()
	fits := c.bytes <= q.limit.bytes-q.used.bytes && c.entries <= q.limit.entries-q.used.entries
	if fits && q.meter != nil && !q.meter.Grow(c.bytes, c.entries) {
		q.mu.Unlock()
		return abi.ENOSPC
	}
	if fits {
		q.used = q.used.plus(c)
	}
	q.mu.Unlock()
	if fits {
		return nil
	}
	if q.exceeded != nil {
		q.exceeded()
	}
	return abi.ENOSPC
}

func (q *Quota) refund(c cost) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.used = q.used.minus(c)
	if q.meter != nil {
		q.meter.Adjust(-c.bytes, -c.entries)
	}
}

// Used returns what has been charged.
func (q *Quota) Used() (bytes, entries int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.used.bytes, q.used.entries
}

func (q *Quota) stat() abi.FSStat {
	q.mu.Lock()
	defer q.mu.Unlock()
	return abi.FSStat{
		Bytes: q.limit.bytes, FreeBytes: q.limit.bytes - q.used.bytes,
		Entries: q.limit.entries, FreeEntries: q.limit.entries - q.used.entries,
	}
}
