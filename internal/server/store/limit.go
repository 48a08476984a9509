package store

import (
	"context"
	"fmt"

	"github.com/nacre-sh/nacre/internal/size"
)

// LimitError says that a tenant has reached a limit: the one that is not zero.
type LimitError struct {
	Shells int
	Bytes  int64
}

func (e *LimitError) Error() string {
	if e.Shells > 0 {
		return fmt.Sprintf("the limit of %d shells has been reached; delete one first", e.Shells)
	}
	return fmt.Sprintf("the limit of %s stored would be passed, so nothing was kept; remove files or delete a shell first", size.Format(e.Bytes))
}

// Usage is what a tenant holds, on all nodes together.
type Usage struct {
	Shells int
	Bytes  int64
}

// Usage returns a tenant's usage as this node last heard it, which is seldom more than a moment ago.
func (s *Store) Usage(tenant string) Usage {
	s.index.mu.Lock()
	defer s.index.mu.Unlock()
	return s.index.accountLocked(tenant).Usage
}

// among reports whether the shell born at a sequence number is one of its tenant's first count.
func (x *index) among(tenant string, born uint64, count int) bool {
	x.mu.Lock()
	defer x.mu.Unlock()
	a := x.accountLocked(tenant)
	if a.Shells <= count {
		return true
	}
	for _, r := range a.shells {
		if r.Kind != deleted && r.Born < born {
			count--
		}
	}
	return count > 0
}

// reserve sets growth aside until release is called, unless it would take the tenant past limit.
func (s *Store) reserve(ctx context.Context, tenant string, growth, limit int64) (release func(), err error) {
	if growth <= 0 || limit == 0 {
		return func() {}, nil
	}
	if s.Usage(tenant).Bytes+growth > limit/2 { // near enough for a moment's lag to matter
		if err := s.refresh(ctx, tenant); err != nil {
			return nil, err
		}
	}
	x := s.index
	x.mu.Lock()
	defer x.mu.Unlock()
	a := x.accountLocked(tenant)
	if a.Bytes+a.reserved+growth > limit {
		return nil, &LimitError{Bytes: limit}
	}
	a.reserved += growth
	return func() {
		x.mu.Lock()
		defer x.mu.Unlock()
		a.reserved -= growth
	}, nil
}
