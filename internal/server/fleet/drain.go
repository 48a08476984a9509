package fleet

import (
	"context"
	"time"
)

// overtime is how long Close waits, once its context has ended, for stopped runs and for NATS.
const overtime = 2 * time.Second

// Close drains the node, and is for calling once, as soon as it is told to stop. New calls get
// ErrUnavailable. Shells at rest lose their jobs, and go to the other nodes at once. The holders of the
// others have until ctx ends to commit; then their runs are stopped, and nothing of those is kept.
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
	var inUse []string
	for _, s := range f.allSlots() {
		if s.tryTurn() {
			f.retire(ctx, s)
			s.endTurn()
			continue
		}
		inUse = append(inUse, s.key.ID)
		f.calls.Go(func() {
			if s.takeTurn(ctx) != nil {
				_ = s.seize(context.WithoutCancel(ctx)) // only its context can fail it
			}
			defer s.endTurn()
			f.retire(ctx, s)
		})
	}
	if len(inUse) > 0 {
		f.store.Leave(ctx, inUse)
	}
	f.calls.Wait()
}
