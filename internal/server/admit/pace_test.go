package admit

import (
	"context"
	"errors"
	"testing"
	"time"
)

func TestOnlyALargeTransferTakesAProcessor(t *testing.T) {
	node := must(newNode(Config{Memory: MinMemory, Processors: 1}, new(fakeClock)))
	expect := func(when string, want int) {
		t.Helper()
		if got := node.Stats().Computing; got != want {
			t.Errorf("%s, %d compute", when, got)
		}
	}
	step, done := node.Tenant("a").Pace()
	step(freeBytes)
	expect("within the free bytes", 0)
	step(1)
	expect("past them", 1)
	done()
	expect("at the end", 0)
}

func TestATenantsLoadsHoldUpOnlyItsOwn(t *testing.T) {
	node := must(newNode(Config{Memory: MinMemory, Processors: 1}, new(fakeClock)))
	var done func()
	for range loadsPerProcessor {
		done = must(node.Tenant("a").AwaitLoad(t.Context()))
	}
	ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
	defer cancel()
	if _, err := node.Tenant("a").AwaitLoad(ctx); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("one load too many gave %v", err)
	}
	must(node.Tenant("b").AwaitLoad(t.Context()))
	done()
	must(node.Tenant("a").AwaitLoad(t.Context()))
}

func TestOnlyASmallHeapGrowsThreefold(t *testing.T) {
	for live, want := range map[int64]int{0: 300, 100 << 20: 300, 200 << 20: 200, 300 << 20: 100, 8 << 30: 100} {
		if got := heapGrowth(live); got != want {
			t.Errorf("a heap of %d MiB grows by %d%%, want %d%%", live>>20, got, want)
		}
	}
}

func TestTheHeapMakesWayForGuestsDownToWhatIsLive(t *testing.T) {
	const budget, live = 2 << 30, 300 << 20
	if limit := heapLimit(budget, 1<<30, live); limit+1<<30 >= budget {
		t.Errorf("a limit of %d does not fit beside the guests", limit)
	}
	if limit := heapLimit(budget, budget, live); limit <= live {
		t.Errorf("a limit of %d leaves the collector no room", limit)
	}
}
