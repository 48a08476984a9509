package fleet

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/nacre-sh/nacre/internal/server/store"
)

// slot is a shell's place on this node, for as long as it is in memory or a call wants it.
type slot struct {
	key store.Key
	// turn holds a token while a call runs, saves, loads or drops the shell.
	turn chan struct{}
	// resident is nil unless the shell is in memory. Only the holder of the turn sets it.
	resident atomic.Pointer[resident]

	// Guarded by Fleet.mu.
	pins int
	used time.Time
}

// pin returns a shell's slot, which stays the same until unpin.
func (f *Fleet) pin(key store.Key) (*slot, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.closing.Load() {
		return nil, errClosing
	}
	s := f.slots[key]
	if s == nil {
		s = &slot{key: key, turn: make(chan struct{}, 1)}
		f.slots[key] = s
	}
	s.pins++
	return s, nil
}

func (f *Fleet) unpin(s *slot) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.unpinLocked(s)
}

func (f *Fleet) unpinLocked(s *slot) {
	if s.pins--; s.pins == 0 && s.resident.Load() == nil && f.slots[s.key] == s {
		delete(f.slots, s.key)
	}
}

func (f *Fleet) allSlots() []*slot {
	f.mu.Lock()
	defer f.mu.Unlock()
	return slices.Collect(maps.Values(f.slots))
}

func (s *slot) takeTurn(ctx context.Context) error {
	if s.tryTurn() {
		return nil
	}
	select {
	case s.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// seize is takeTurn that stops the run that has the turn, and each that gets it first.
func (s *slot) seize(ctx context.Context) error {
	for !s.tryTurn() {
		if r := s.resident.Load(); r != nil {
			r.halt()
		}
		if taken, err := s.awaitTurn(ctx); taken || err != nil {
			return err
		}
	}
	return nil
}

// awaitTurn is takeTurn that gives up after a moment.
func (s *slot) awaitTurn(ctx context.Context) (taken bool, err error) {
	select {
	case s.turn <- struct{}{}:
		return true, nil
	case <-time.After(20 * time.Millisecond):
		return false, nil
	case <-ctx.Done():
		return false, ctx.Err()
	}
}

func (s *slot) tryTurn() bool {
	select {
	case s.turn <- struct{}{}:
		return true
	default:
		return false
	}
}

func (s *slot) endTurn() { <-s.turn }

// drop takes a shell out of memory, with whatever has not been saved. The caller has the turn.
func (f *Fleet) drop(s *slot) {
	if r := s.resident.Swap(nil); r != nil {
		f.residents.Add(-1)
		r.halt()
		r.release()
	}
}

// retire ends a shell's jobs, saves what they wrote, and drops it. The caller has the turn.
func (f *Fleet) retire(ctx context.Context, s *slot) {
	if r := s.resident.Load(); r != nil && !r.halted.Load() {
		r.endWork()
		_ = f.save(ctx, s, r, nil) // it is logged, and nobody was told of those changes
	}
	f.drop(s)
}
