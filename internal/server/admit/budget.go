package admit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/kernel"
)

// patience is how long new work waits for memory before it is refused.
const patience = 2 * time.Second

// budget divides the memory for work among tenants, by what they use and not by what they might.
//
// Up to seven eighths of the limit anything goes. From there, a tenant with more than an equal share
// gets no new work in. Past the limit, the heaviest tenant's largest Shell is stopped. Nobody waits
// for that memory to come back, so the total can pass the limit for a moment.
type budget struct {
	limit int64
	clock clock
	// crowded holds a token when files have passed their part of the limit.
	crowded chan struct{}

	mu       sync.Mutex
	used     int64
	files    int64                 // of used
	doomed   int64                 // of used: what stopped processes are about to release
	accounts map[*account]struct{} // those that use any
	stops    uint64
	freed    chan struct{} // closed when memory is released; nil while nobody waits
	loan     loan
}

// account is a tenant's part. It and its bills are guarded by budget.mu.
type account struct {
	name                string
	used, files, doomed int64
	running             map[*bill]struct{} // those whose processes hold any
}

// bill is a Shell's part.
type bill struct {
	account *account
	stop    func(kernel.Stop)
	usage
	doomed  int64
	settled bool
}

type usage struct{ processes, files int64 }

func (u usage) total() int64 { return u.processes + u.files }

// weight is what the account will use once its stopped processes have gone.
func (a *account) weight() int64 { return a.used - a.doomed }

func newBudget(limit int64, c clock) *budget {
	return &budget{limit: limit, clock: c, crowded: make(chan struct{}, 1), accounts: make(map[*account]struct{})}
}

func newAccount(name string) *account {
	return &account{name: name, running: make(map[*bill]struct{})}
}

// settle releases all that a closed Shell was charged for.
func (m *budget) settle(b *bill) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.adjustLocked(b, usage{-b.processes, -b.files})
	b.settled = true
}

// adjust records a change that cannot be refused.
func (m *budget) adjust(b *bill, change usage) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.adjustLocked(b, change)
}

func (m *budget) adjustLocked(b *bill, change usage) {
	if b.settled {
		return
	}
	a, wasRunning := b.account, b.processes > 0
	b.processes += change.processes
	b.files += change.files
	a.files += change.files
	m.files += change.files
	if change.processes < 0 {
		m.doomLocked(b, max(0, b.doomed+change.processes))
	}
	switch running := b.processes > 0; {
	case running && !wasRunning:
		a.running[b] = struct{}{}
	case wasRunning && !running:
		delete(a.running, b)
	}
	m.addLocked(a, change.total())
	if change.files > 0 && m.surplusLocked() > 0 {
		select {
		case m.crowded <- struct{}{}:
		default:
		}
	}
}

func (m *budget) doomLocked(b *bill, bytes int64) {
	m.doomed += bytes - b.doomed
	b.account.doomed += bytes - b.doomed
	b.doomed = bytes
}

func (m *budget) addLocked(a *account, bytes int64) {
	if a.used == 0 {
		m.accounts[a] = struct{}{}
	}
	m.used += bytes
	if a.used += bytes; a.used == 0 {
		delete(m.accounts, a)
	}
	m.reviewLoanLocked()
	if bytes < 0 && m.freed != nil {
		close(m.freed)
		m.freed = nil
	}
}

// charge bills a Shell for growth, and stops whichever Shells must make room. If that is this one,
// it bills nothing and returns why.
func (m *budget) charge(b *bill, growth usage) *kernel.Stop {
	m.mu.Lock()
	victims, granted := m.makeRoomLocked(b.account, b, growth.total())
	if granted {
		m.adjustLocked(b, growth)
	} else {
		victims = append(victims, m.condemnLocked(b))
	}
	m.mu.Unlock()
	m.stop(victims)
	if granted {
		return nil
	}
	return new(m.outOfMemory())
}

// makeRoomLocked condemns Shells of the heaviest tenant until bytes more will fit for a, and reports
// whether a may have them. The Shell that asks, if one does, counts with them, and is left to the caller.
func (m *budget) makeRoomLocked(a *account, asker *bill, bytes int64) (victims []*bill, granted bool) {
	for bytes > 0 && m.used-m.doomed+bytes > m.limit {
		heaviest, weight := a, a.weight()+bytes
		for other := range m.accounts {
			if other.weight() > weight {
				heaviest, weight = other, other.weight()
			}
		}
		var victim *bill
		var most int64
		if heaviest == a && asker != nil {
			most = asker.processes - asker.doomed + bytes
		}
		for b := range heaviest.running {
			if b.processes-b.doomed > most {
				victim, most = b, b.processes-b.doomed
			}
		}
		if victim == nil {
			// Another tenant's files and buffers cannot be taken at once. It can add no more, and
			// meanwhile the lighter ones may overdraw.
			return victims, heaviest != a && m.used-m.doomed+bytes <= m.limit+m.limit/8
		}
		victims = append(victims, m.condemnLocked(victim))
	}
	return victims, true
}

func (m *budget) condemnLocked(b *bill) *bill {
	if b.doomed < b.processes {
		m.stops++
	}
	m.doomLocked(b, b.processes)
	return b
}

func (m *budget) stop(victims []*bill) {
	for _, b := range victims {
		b.stop(m.outOfMemory())
	}
}

func (m *budget) shortage() string {
	return fmt.Sprintf("the server's memory budget of %d MiB for scripts and their files was reached", m.limit>>20)
}

func (m *budget) outOfMemory() kernel.Stop {
	return kernel.Stop{Cause: kernel.OverLimit, Message: "out of memory: " + m.shortage() +
		"; run fewer scripts at once, work on less data, or remove files"}
}

// hold charges a for new work, and waits if it must.
func (m *budget) hold(ctx context.Context, a *account, bytes int64) error {
	freed := m.tryHold(a, bytes)
	if freed == nil {
		return nil
	}
	refusal := &Refusal{NodeMemory, patience, "no memory to spare: " + m.shortage() + "; do less at once, and try again"}
	if bytes > m.open() {
		refusal.Message = "too large for the server's memory budget: send it in smaller parts"
		return refusal
	}
	late := make(chan struct{})
	defer m.clock.after(patience, func() { close(late) })()
	for ; freed != nil; freed = m.tryHold(a, bytes) {
		select {
		case <-freed:
		case <-late:
			return refusal
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

// open is how much may be in use before new work is rationed.
func (m *budget) open() int64 { return m.limit - m.limit/8 }

// tryHold charges a and returns nil, or returns a channel that tells when to try again.
func (m *budget) tryHold(a *account, bytes int64) <-chan struct{} {
	var victims []*bill
	defer func() { m.stop(victims) }()
	m.mu.Lock()
	defer m.mu.Unlock()
	open := m.open()
	granted := m.used+bytes <= open
	if !granted {
		tenants := int64(len(m.accounts))
		if a.used == 0 {
			tenants++
		}
		if a.used+bytes <= open/tenants {
			victims, granted = m.makeRoomLocked(a, nil, bytes)
		}
	}
	if granted {
		m.addLocked(a, bytes)
		return nil
	}
	if m.freed == nil {
		m.freed = make(chan struct{})
	}
	return m.freed
}

func (m *budget) unhold(a *account, bytes int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.addLocked(a, -bytes)
}

// surplusLocked is by how much the Shells' files exceed their half of the limit.
func (m *budget) surplusLocked() int64 { return m.files - m.limit/2 }

// Crowded receives when the Shells in memory have outgrown their part of the budget. Its one reader
// should then close idle Shells for as long as [Node.Surplus] asks.
func (n *Node) Crowded() <-chan struct{} { return n.memory.crowded }

// Surplus lists the tenants for which [Tenant.HasSurplus] holds, the one with most first.
func (n *Node) Surplus() (tenants []string) {
	m := n.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, a := range slices.SortedFunc(maps.Keys(m.accounts), func(a, b *account) int { return cmp.Compare(b.files, a.files) }) {
		if m.hasSurplusLocked(a) {
			tenants = append(tenants, a.name)
		}
	}
	return tenants
}

// HasSurplus reports whether the tenant's idle Shells are to leave memory: the Shells' part of the
// budget is exceeded, and the tenant has more than an equal share of it.
func (t *Tenant) HasSurplus() bool {
	m := t.node.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.hasSurplusLocked(t.memory)
}

func (m *budget) hasSurplusLocked(a *account) bool {
	return m.surplusLocked() > 0 && a.files > m.limit/2/int64(len(m.accounts))
}

func (m *budget) stats() (used, limit int64, stops uint64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.used, m.limit, m.stops
}
