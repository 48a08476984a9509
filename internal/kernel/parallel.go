package kernel

import (
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// tasksForAHelper is how many small tasks repay the start of another thread, of which a call has up to maxHelpers.
const tasksForAHelper, maxHelpers = 8, 7

// helpers has a token for each goroutine that is helping any process. So there are never more
// than spare processors, and what they hold, a block and a descriptor each, needs no limit.
var helpers = make(chan struct{}, runtime.GOMAXPROCS(0)-1)

// helperOf is a goroutine that ends when its process has been killed.
type helperOf struct{ p *Process }

func (h helperOf) Checkpoint() { h.p.exitIfKilled() }

// forEachPath calls task with each valid path made absolute, on several processors if some are free.
// No task outlives the call, even if the process is killed, since the tree may be closed next.
func (p *Process) forEachPath(paths []string, task func(caller bulk.Caller, i int, path string)) {
	var taken atomic.Int32
	work := func(caller bulk.Caller) {
		for i := int(taken.Add(1)) - 1; i < len(paths); i = int(taken.Add(1)) - 1 {
			if caller.Checkpoint(); checkPath(paths[i]) == nil {
				task(caller, i, join(p.dir, paths[i]))
			}
		}
	}
	var helping sync.WaitGroup
	defer helping.Wait()
	// A Governor counts on a process to use one processor.
	for n := min(len(paths)/tasksForAHelper, maxHelpers); n > 0 && p.pacer == nil; n-- {
		select {
		case helpers <- struct{}{}:
			helping.Go(func() {
				defer func() { <-helpers }()
				defer p.containPanic()
				work(helperOf{p})
			})
		default:
		}
	}
	work(p)
}
