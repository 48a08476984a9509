package fleet

import (
	"context"
	"time"
)

// overtime is how long Close waits, once its context has ended, for stopped runs and for NATS.
const overtime = 2 * time.Second

// Close drains the node, and is for calling once, as soon as it is told to stop. New calls get
// ErrUnavailable. Shells at rest lose their jobs, and go to the other nodes at once. Each of the others
// goes once its holder is done. When ctx ends their runs are stopped, and nothing of those is kept.
func (f *Fleet) Close(ctx context.Context) {
	f.mu.Lock()
	f.closing.Store(true)
	f.mu.Unlock()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		f.drain(ctx)
	}()
	select {
	case <-drained:
	case <-ctx.Done():
		select {
		case <-drained:
		case <-time.After(overtime):
		}
	}
	f.store.Close()
}

func (f *Fleet) drain(ctx context.Context) {
	f.stop()
	f.sweepers.Wait()
	slots := f.allSlots()
	inUse, retired := make(map[*slot]bool), make(chan *slot, len(slots))
	for _, s := range slots {
		if s.tryTurn() {
			f.retire(ctx, s)
			s.endTurn()
			continue
		}
		inUse[s] = true
		f.calls.Go(func() {
			if s.takeTurn(ctx) != nil {
				_ = s.seize(context.WithoutCancel(ctx)) // only its context can fail it
			}
			f.retire(ctx, s)
			s.endTurn()
			retired <- s
		})
	}
	for len(inUse) > 0 {
		var keep []string
		for s := range inUse {
			keep = append(keep, s.key.ID)
		}
		f.store.Leave(ctx, keep)
		for range max(len(retired), 1) {
			delete(inUse, <-retired)
		}
	}
	f.calls.Wait()
}
