package admit

import "testing"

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

func TestTheHeapMakesWayForGuestsDownToWhatIsLive(t *testing.T) {
	const budget, live = 2 << 30, 300 << 20
	if limit := heapLimit(budget, 1<<30, live); limit+1<<30 >= budget {
		t.Errorf("a limit of %d does not fit beside the guests", limit)
	}
	if limit := heapLimit(budget, budget, live); limit <= live {
		t.Errorf("a limit of %d leaves the collector no room", limit)
	}
}
