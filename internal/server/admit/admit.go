// Package admit shares one node among tenants. It decides which requests come in, whose processes
// have the processors, and who gives way when memory runs short. docs/sizing.md explains the rules.
//
// A server makes one [Node]. It calls [Tenant.Request] for each request, [Tenant.Run] around each
// run, [Tenant.Hold] around each large buffer, and [Tenant.Govern] on each Shell that it opens.
// Everything is safe for concurrent use, and all limits are of this node alone.
package admit

import (
	"cmp"
	"fmt"
	"runtime"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/size"
)

// MinMemory is the smallest budget that a Node works in.
const MinMemory = 512 << 20

// Config describes the machine. Zero values are found from the system.
type Config struct {
	// Memory is what the whole process is to stay within. The default is three quarters of the
	// machine's memory, or the limit of its control group if that is less.
	Memory int64
	// Processors is how many of the scripts' processes compute at once. The default is GOMAXPROCS.
	Processors int
}

// Node holds what its tenants share. It needs no closing.
type Node struct {
	config     Config
	clock      clock
	memory     *budget
	processors *scheduler

	mu      sync.Mutex
	tenants map[string]*Tenant
}

// New returns a Node with no tenant.
func New(config Config) (*Node, error) { return newNode(config, systemClock{time.Now()}) }

func newNode(config Config, c clock) (*Node, error) {
	if config.Memory == 0 {
		config.Memory = max(defaultMemory(), MinMemory)
	}
	config.Processors = cmp.Or(config.Processors, runtime.GOMAXPROCS(0))
	if config.Memory < MinMemory {
		return nil, fmt.Errorf("a memory budget of %s is too small: give at least %s", size.Format(config.Memory), size.Format(MinMemory))
	}
	if config.Processors < 0 {
		return nil, fmt.Errorf("%d processors: give a positive number", config.Processors)
	}
	return &Node{
		config: config, clock: c, tenants: make(map[string]*Tenant),
		memory: newBudget(divide(config.Memory).work, c), processors: newScheduler(config.Processors, c),
	}, nil
}

// Tenant returns the tenant of that name, which starts with no limits. A Node never forgets a
// tenant, so the name must not come from a request that is not yet authenticated.
func (n *Node) Tenant(name string) *Tenant {
	n.mu.Lock()
	defer n.mu.Unlock()
	t := n.tenants[name]
	if t == nil {
		t = &Tenant{node: n, memory: newAccount(name), share: new(share), loads: make(chan struct{}, loadsPerProcessor*n.config.Processors)}
		n.tenants[name] = t
	}
	return t
}

// Stats is the state of a Node at one moment, for its metrics.
type Stats struct {
	// MemoryUsed is what the tenants are charged for, and MemoryLimit their part of the budget.
	MemoryUsed, MemoryLimit int64
	// StoppedForMemory counts the times that the budget has stopped a Shell's runs.
	StoppedForMemory uint64
	// Computing processes have a processor, and Waiting ones want one.
	Computing, Waiting int
}

// Stats returns the state now.
func (n *Node) Stats() (s Stats) {
	s.MemoryUsed, s.MemoryLimit, s.StoppedForMemory = n.memory.stats()
	s.Computing, s.Waiting = n.processors.stats()
	return s
}

// clock is time, which tests replace.
type clock interface {
	// now is the time since the Node began.
	now() time.Duration
	// after calls f on another goroutine when d has passed, unless stop comes first.
	after(d time.Duration, f func()) (stop func() bool)
}

type systemClock struct{ start time.Time }

func (c systemClock) now() time.Duration { return time.Since(c.start) }

func (systemClock) after(d time.Duration, f func()) func() bool { return time.AfterFunc(d, f).Stop }
