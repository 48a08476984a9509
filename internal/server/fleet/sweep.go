package fleet

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/internal/server/store"
)

// saveInterval is how often what background jobs have written is saved.
const saveInterval = time.Second

// startSweepers gives each chore a goroutine, so that thousands of shells going idle or expiring
// together hold up no save.
func (f *Fleet) startSweepers(ctx context.Context) {
	start := func(interval time.Duration, sweep func(context.Context)) {
		f.sweepers.Go(func() { store.Every(ctx, max(interval, 10*time.Millisecond), func() { sweep(ctx) }) })
	}
	start(saveInterval, f.saveAll)
	start(min(f.config.Idle/4, 15*time.Second), f.evictIdle)
	start(min(f.grace(), time.Minute), f.expire)
}

// ifFree calls visit with the slot's turn and resident, unless the one is taken or the other missing.
func (f *Fleet) ifFree(s *slot, visit func(*resident)) {
	f.mu.Lock()
	s.pins++
	f.mu.Unlock()
	defer f.unpin(s)
	if s.tryTurn() {
		defer s.endTurn()
		if r := s.resident.Load(); r != nil {
			visit(r)
		}
	}
}

// saveAll saves the shells that are between runs, and sends away those that may not stay as they are.
func (f *Fleet) saveAll(ctx context.Context) {
	for _, s := range f.allSlots() {
		if r := s.resident.Load(); r != nil && r.log.Lost() {
			r.halt() // another node may be running the same call by now
		}
		f.ifFree(s, func(r *resident) {
			if r.kernel.Busy() {
				r.active = time.Now()
			}
			switch t, exists := f.config.Tenant(s.key.Tenant); {
			case ctx.Err() != nil:
			case !exists || t.Revision != r.revision || r.halted.Load():
				f.retire(ctx, s)
			case !f.store.Healthy():
				r.active = time.Now() // so as to look once it is
			case !r.active.IsZero():
				// Looking can take a walk of the host's files, so it stops a while after the last activity.
				if time.Since(r.active) > 3*saveInterval {
					r.active = time.Time{}
				}
				_ = f.save(ctx, s, r, nil) // it is logged
			}
		})
	}
}

// unheld returns the slots that no call wants, with when each was last used, the longest unused first.
func (f *Fleet) unheld(match func(*slot) bool) []lastUse {
	var found []lastUse
	f.mu.Lock()
	for _, s := range f.slots {
		if s.pins == 0 && match(s) {
			found = append(found, lastUse{s, s.used})
		}
	}
	f.mu.Unlock()
	slices.SortFunc(found, func(a, b lastUse) int { return a.at.Compare(b.at) })
	return found
}

type lastUse struct {
	slot *slot
	at   time.Time
}

// ifAtRest is ifFree for a shell that has no process, and that no call has wanted since.
func (f *Fleet) ifAtRest(last lastUse, visit func(*resident)) {
	f.ifFree(last.slot, func(r *resident) {
		f.mu.Lock()
		wanted := last.slot.pins > 1 || !last.slot.used.Equal(last.at)
		r.evicting.Store(!wanted)
		f.mu.Unlock()
		defer r.evicting.Store(false)
		if !wanted && !r.kernel.Busy() {
			visit(r)
		}
	})
}

func (f *Fleet) evictIdle(ctx context.Context) {
	before := time.Now().Add(-f.config.Idle)
	for _, last := range f.unheld(func(s *slot) bool { return s.used.Before(before) }) {
		if ctx.Err() != nil || !f.store.Healthy() {
			return
		}
		f.ifAtRest(last, func(r *resident) {
			if len(r.tools.Jobs()) == 0 { // a job's result is kept for a while
				f.putAway(context.WithoutCancel(ctx), last, r)
			}
		})
	}
}

// putAway evicts a shell, and lets whichever node is next asked for it have it.
func (f *Fleet) putAway(ctx context.Context, last lastUse, r *resident) {
	defer f.drop(last.slot)
	f.evictions.Add(1)
	used := time.UnixMilli(max(last.at.UnixMilli(), r.storedUse.Load()))
	// A shell that is only ever read gathers marks, and no commit would come to compact them.
	if r.halted.Load() || (r.changed() || r.log.NeedsWhole(r.size())) && f.write(ctx, last.slot, r, nil, used) != nil {
		return
	}
	_ = r.log.Free(ctx, used) // or else it stays this node's
}

// Evict makes room. It drops shells that are saved and at rest, the longest unused first, until enough
// returns true, which it asks before each. It goes by one tenant's, and never waits for NATS or for
// a run. Govern's release is called within it.
func (f *Fleet) Evict(tenant string, enough func() bool) {
	for _, last := range f.unheld(func(s *slot) bool { return s.key.Tenant == tenant }) {
		if enough() {
			return
		}
		f.ifAtRest(last, func(r *resident) {
			if !r.changed() {
				f.evictions.Add(1)
				f.drop(last.slot)
			}
		})
	}
}

func (f *Fleet) expire(ctx context.Context) {
	before := time.Now().Add(-f.config.Expire - f.grace())
	for _, key := range f.store.Unused(before) {
		err := f.expireOne(ctx, key, before)
		if ctx.Err() != nil || errors.Is(err, errClosing) {
			return
		}
		if _, elsewhere := errors.AsType[*ElsewhereError](err); err != nil && !elsewhere && !errors.Is(err, ErrNotFound) {
			f.logger.Warn("could not expire a shell yet", "tenant", key.Tenant, "shell", key.ID, "error", err)
		}
	}
}

func (f *Fleet) expireOne(ctx context.Context, key store.Key, before time.Time) error {
	s, err := f.pin(key)
	if err != nil {
		return err
	}
	defer f.unpin(s)
	if !s.tryTurn() {
		return nil
	}
	defer s.endTurn()
	if r := s.resident.Load(); r != nil {
		f.mu.Lock()
		wanted := s.pins > 1 || s.used.After(before)
		f.mu.Unlock()
		if wanted || r.kernel.Busy() || r.log.Info().Used.After(before) {
			return nil
		}
	}
	f.drop(s)
	log, err := f.store.Claim(ctx, key)
	if err != nil || log.Info().Used.After(before) {
		return err
	}
	if err = log.Delete(ctx); err == nil {
		f.expired.Add(1)
		f.logger.Info("removed a shell that had expired", "tenant", key.Tenant, "shell", key.ID)
	}
	return err
}
