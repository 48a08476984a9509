package fleet

import (
	"context"
	"time"

	"github.com/nacre-sh/nacre/internal/server/store"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// Hold keeps a shell in memory until Release. It is for one goroutine. If the shell is deleted or
// lost meanwhile, runs and tool calls are stopped, and a commit fails.
type Hold struct {
	// Neither may be closed, nor used after Release.
	Shell *interp.Shell
	Tools *tool.Set

	fleet    *Fleet
	slot     *slot
	resident *resident // nil after Release
	hasTurn  bool
}

// Acquire waits for a shell's turn, and reads it into memory if need be. Use it for whatever changes
// the shell: nothing is saved while it is held, except by Commit. A shell that is in memory costs no
// word to NATS.
func (f *Fleet) Acquire(ctx context.Context, tenant, id string) (*Hold, error) {
	return f.hold(ctx, store.Key{Tenant: tenant, ID: id}, true)
}

// Observe is Acquire without the turn, for reading files and artifacts and for listing, polling and
// cancelling jobs. It sees a run's writes as they are made, before they are saved.
func (f *Fleet) Observe(ctx context.Context, tenant, id string) (*Hold, error) {
	return f.hold(ctx, store.Key{Tenant: tenant, ID: id}, false)
}

func (f *Fleet) hold(ctx context.Context, key store.Key, keepTurn bool) (*Hold, error) {
	s, err := f.pin(key)
	if err != nil {
		return nil, err
	}
	var r *resident
	if keepTurn {
		err = s.takeTurn(ctx)
	} else {
		r, err = f.shareOrTakeTurn(ctx, s)
	}
	if r == nil && err == nil {
		if r, err = f.ready(ctx, s); err != nil || !keepTurn {
			s.endTurn()
		}
	}
	if err != nil {
		f.unpin(s)
		return nil, err
	}
	return &Hold{Shell: r.shell, Tools: r.tools, fleet: f, slot: s, resident: r, hasTurn: keepTurn}, nil
}

// shareOrTakeTurn retains the resident, or else returns nil with the turn. It goes on looking while it
// waits, since whoever has the turn may load the shell, and then keep it for the whole of a run.
func (f *Fleet) shareOrTakeTurn(ctx context.Context, s *slot) (*resident, error) {
	if r := s.resident.Load(); r != nil && f.dueForTouch(r) && s.tryTurn() {
		return nil, nil
	}
	for {
		if r, err := f.share(ctx, s); r != nil || err != nil {
			return r, err
		}
		if taken, err := s.awaitTurn(ctx); taken || err != nil {
			return nil, err
		}
	}
}

// share retains the resident, if it can be used as it is.
func (f *Fleet) share(ctx context.Context, s *slot) (*resident, error) {
	r := s.resident.Load()
	t, exists := f.config.Tenant(s.key.Tenant)
	if r == nil || !exists || r.revision != t.Revision || r.evicting.Load() || r.halted.Load() {
		return nil, nil
	}
	if held, err := r.log.Held(ctx); !held || !r.retain() {
		return nil, err
	}
	return r, nil
}

// ready retains the resident, first loading or replacing it if need be. The caller has the turn.
func (f *Fleet) ready(ctx context.Context, s *slot) (r *resident, err error) {
	t, exists := f.config.Tenant(s.key.Tenant)
	for fresh := false; ; fresh = true {
		switch r = s.resident.Load(); {
		case f.closing.Load():
			return nil, errClosing
		case !exists:
			return nil, ErrNotFound
		case r == nil:
		case r.revision != t.Revision:
			f.retire(ctx, s)
		default:
			if held, err := r.log.Held(ctx); err != nil {
				return nil, err
			} else if held && !r.halted.Load() {
				return r, f.use(ctx, s, r)
			}
			if f.drop(s); fresh {
				return nil, errStopped
			}
		}
		if err := f.load(ctx, s, t); err != nil {
			return nil, err
		}
	}
}

// grace is how far the stored time of a shell's last use may lag.
func (f *Fleet) grace() time.Duration { return f.config.Expire / 8 }

func (f *Fleet) dueForTouch(r *resident) bool {
	return time.Since(time.UnixMilli(r.storedUse.Load())) > f.grace()
}

// use puts off the shell's expiry, and retains it.
func (f *Fleet) use(ctx context.Context, s *slot, r *resident) error {
	if now := time.Now(); f.dueForTouch(r) {
		if err := r.log.Touch(context.WithoutCancel(ctx), now); err != nil {
			f.drop(s)
			return err
		}
		r.storedUse.Store(now.UnixMilli())
	}
	r.retain()
	return nil
}

// Commit makes the shell's changes durable, even if ctx has ended, and does nothing if there are none.
// After an error the shell has gone from memory with its jobs, and the next Hold finds it as it is stored.
//
// After Observe it waits for the turn. Call it then before passing on that a job has ended.
func (h *Hold) Commit(ctx context.Context) error { return h.commit(ctx, nil) }

func (h *Hold) commit(ctx context.Context, added *receipt) error {
	if !h.hasTurn {
		if err := h.slot.takeTurn(ctx); err != nil {
			return err
		}
		defer h.slot.endTurn()
	}
	return h.fleet.save(ctx, h.slot, h.resident, added)
}

// Rollback drops all that has changed since the last commit, and the shell's jobs. It needs Acquire,
// and only Release may follow. It does nothing if nothing has changed.
func (h *Hold) Rollback() {
	if h.hasTurn && h.resident.changed() {
		h.fleet.drop(h.slot)
	}
}

// Release ends the Hold, and may be called again. Changes that were not committed stay in the shell,
// and are saved within about a second, like those of background jobs.
func (h *Hold) Release() {
	if h.resident == nil {
		return
	}
	f, now := h.fleet, time.Now()
	h.resident.release()
	if h.hasTurn {
		h.resident.active = now
		h.slot.endTurn()
	}
	h.resident = nil
	f.mu.Lock()
	defer f.mu.Unlock()
	h.slot.used = now
	f.unpinLocked(h.slot)
}
