package admit

import (
	"context"
	"sync/atomic"
)

// freeBytes is how much the server moves for a tenant before that needs a processor.
const freeBytes = 256 << 10

// Pace puts work that the server does for a tenant, such as saving a large file, within the tenant's
// share of the processors. It goes ahead of the tenant's processes. One goroutine calls step before
// each piece, which may wait, and done at the end.
func (t *Tenant) Pace() (step func(bytes int), done func()) {
	var p *pacer
	var moved int
	var interrupted atomic.Bool
	step = func(bytes int) {
		if moved += bytes; p == nil && moved > freeBytes {
			p = t.node.processors.newPacer(&turn{share: t.share}, func() { interrupted.Store(true) })
			p.Finish()
		} else if interrupted.Swap(false) {
			p.Proceed(nil)
		}
	}
	return step, func() {
		if p != nil {
			p.Rest()
		}
	}
}

// loadsPerProcessor bounds the shells of one tenant that are being read into memory. A load mostly
// waits for the store, so it holds no processor, but hundreds at once would fill Go's run queues.
const loadsPerProcessor = 2

// AwaitLoad waits until the tenant may load another shell. The error is ctx's.
func (t *Tenant) AwaitLoad(ctx context.Context) (done func(), err error) {
	select {
	case t.loads <- struct{}{}:
		return func() { <-t.loads }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}
