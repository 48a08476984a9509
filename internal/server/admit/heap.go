package admit

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// heapInterval is how often the collector's limit is fitted to the guests.
const heapInterval = 100 * time.Millisecond

// limitHeap keeps Go's memory within what the guests leave of the budget, for the life of the
// process. Their memory is mapped outside the heap, so the collector would not know to make way.
func limitHeap(budget int64) {
	var limit int64
	var growth int
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/gc/heap/live:bytes"}}
	for ; ; time.Sleep(heapInterval) {
		metrics.Read(samples)
		inGo, live := int64(samples[0].Value.Uint64()-samples[1].Value.Uint64()), int64(samples[2].Value.Uint64())
		// Setting it stops the world, so a small change is let pass.
		if next := heapLimit(budget, max(0, residentMemory()-inGo), live); max(next-limit, limit-next) > budget/32 {
			limit = next
			debug.SetMemoryLimit(limit)
		}
		if runtime.GOOS != "linux" {
			return // the guests are in the heap
		}
		if next := heapGrowth(live); next != growth && os.Getenv("GOGC") == "" {
			growth = next
			debug.SetGCPercent(growth)
		}
	}
}

// heapLimit leaves an eighth of the budget for what the guests take before the heap has shrunk. It
// stays well above what is live, or the collector would never rest.
func heapLimit(budget, guests, live int64) int64 {
	return max(budget-budget/8-guests, live+live/8+budget/32)
}

// heapGrowth is the percentage by which the heap may grow between collections, within its limit. Each
// delays every tenant's calls, since wazero keeps thousands of small objects for an instance.
func heapGrowth(live int64) int {
	const spare = 512 << 20
	return 100 * int(min(max(spare/max(live, 1), 1), 3))
}

// residentMemory is 0 if the system does not tell.
func residentMemory() int64 {
	var size, pages int64
	text, _ := os.ReadFile("/proc/self/statm") // then there is nothing to scan
	_, _ = fmt.Sscan(string(text), &size, &pages)
	return pages * int64(os.Getpagesize())
}
