package admit

import (
	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/interp"
)

const (
	// heapFactor is the price of a byte in Go's heap, which the collector lets double.
	heapFactor = 2
	// entryBytes is about what a file or directory holds apart from its content.
	entryBytes = 256
	// shellBytes is about what a Shell holds when it has no files.
	shellBytes = 16 << 10
)

// Govern gives a Shell's processes the tenant's share of the processors, and charges the tenant for
// their memory and for the Shell's files. Call it before the first run of each Shell, a fork too,
// and call release once the Shell has closed.
func (t *Tenant) Govern(shell *interp.Shell) (release func()) {
	inside := control.Of[interp.Request, interp.Result](shell)
	g := &governor{node: t.node, turn: turn{share: t.share}}
	g.bill = &bill{account: t.memory, stop: inside.Kernel.StopRuns}
	t.node.memory.adjust(g.bill, usage{files: heapFactor * shellBytes})
	inside.Kernel.Govern(g)
	inside.MeterFiles(g)
	return func() { t.node.memory.settle(g.bill) }
}

// governor is one Shell's [kernel.Governor], and the meter of its files.
type governor struct {
	node *Node
	bill *bill
	turn turn
}

func (g *governor) NewPacer(interrupt func()) kernel.Pacer {
	return g.node.processors.newPacer(&g.turn, interrupt)
}

func (g *governor) Charge(bytes int64) *kernel.Stop {
	stop := g.node.memory.charge(g.bill, usage{processes: bytes})
	if stop != nil {
		g.node.memory.adjust(g.bill, usage{processes: bytes}) // the kernel releases it next
	}
	return stop
}

func (g *governor) Release(bytes int64) { g.node.memory.adjust(g.bill, usage{processes: -bytes}) }

func (g *governor) Grow(bytes, entries int64) bool {
	return g.node.memory.charge(g.bill, fileUsage(bytes, entries)) == nil
}

func (g *governor) Adjust(bytes, entries int64) {
	g.node.memory.adjust(g.bill, fileUsage(bytes, entries))
}

func fileUsage(bytes, entries int64) usage {
	return usage{files: heapFactor * (bytes + entries*entryBytes)}
}
