package admit

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"
)

// Limits are one tenant's. Zero means no limit.
type Limits struct {
	// RequestsPerSecond is the steady rate. Burst requests may come at once; the default is one second's worth.
	RequestsPerSecond float64
	Burst             int
	// Runs is how many may be under way at once, counting those that wait for their shell's turn.
	Runs int
}

// Limit names what a request ran into, in a form fit for a metric's label or an error code.
type Limit string

// The limits. The first two are the tenant's own, for status 429. NodeMemory is for status 503.
const (
	RequestRate    Limit = "request_rate"
	ConcurrentRuns Limit = "concurrent_runs"
	NodeMemory     Limit = "node_memory"
)

// Refusal is the error of work that was not let in. Its message is for the tenant.
type Refusal struct {
	Limit Limit
	// RetryAfter is a whole number of seconds, and at least one.
	RetryAfter time.Duration
	Message    string
}

func (r *Refusal) Error() string { return r.Message }

// Tenant is one tenant's standing on a Node.
type Tenant struct {
	node   *Node
	memory *account
	share  *share
	loads  chan struct{} // holds a token for each that is under way

	mu     sync.Mutex
	limits Limits
	runs   int
	// spent is how many requests of the burst had been used at the time spentAt.
	spent   float64
	spentAt time.Duration
}

// SetLimits replaces the limits. What is under way goes on, and still counts. It is cheap enough
// to call for each request.
func (t *Tenant) SetLimits(limits Limits) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.limits = limits
}

// Request counts one request against the rate, or returns a [*Refusal] and counts nothing.
func (t *Tenant) Request() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	rate, burst := t.limits.RequestsPerSecond, float64(t.limits.Burst)
	if rate <= 0 {
		return nil
	}
	if burst <= 0 {
		burst = math.Ceil(rate)
	}
	now := t.node.clock.now()
	t.spent, t.spentAt = min(burst, max(0, t.spent-rate*(now-t.spentAt).Seconds())), now
	if lack := t.spent + 1 - burst; lack > 0 {
		return &Refusal{RequestRate, time.Duration(math.Ceil(lack/rate)) * time.Second, fmt.Sprintf(
			"too many requests: the limit of %g a second was reached; slow down and try again", rate)}
	}
	t.spent++
	return nil
}

// runMemory is charged for each run: its request, its captured output and its reply.
const runMemory = 1 << 20

// Run admits a run, and done must be called once when it has been answered. Over the limit on
// runs it refuses at once. Then it waits for memory as Hold does. The error is a [*Refusal] or ctx's.
func (t *Tenant) Run(ctx context.Context) (done func(), err error) {
	if err := t.addRun(); err != nil {
		return nil, err
	}
	if err := t.node.memory.hold(ctx, t.memory, runMemory); err != nil {
		t.removeRun()
		return nil, err
	}
	return func() {
		t.node.memory.unhold(t.memory, runMemory)
		t.removeRun()
	}, nil
}

func (t *Tenant) addRun() error {
	t.mu.Lock()
	defer t.mu.Unlock()
	if limit := t.limits.Runs; limit > 0 && t.runs >= limit {
		return &Refusal{ConcurrentRuns, time.Second, fmt.Sprintf(
			"too many runs: the limit of %d at once was reached; wait for one to end", limit)}
	}
	t.runs++
	return nil
}

func (t *Tenant) removeRun() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.runs--
}

// Hold charges the tenant for bytes that the server is about to allocate for it, such as a request's
// body, until release is called, once. While the node is short of memory a tenant that has more
// than its share waits, for two seconds at most. The error is a [*Refusal] or ctx's.
func (t *Tenant) Hold(ctx context.Context, bytes int64) (release func(), err error) {
	bytes = heapFactor * min(bytes, math.MaxInt64/8)
	if err := t.node.memory.hold(ctx, t.memory, bytes); err != nil {
		return nil, err
	}
	return func() { t.node.memory.unhold(t.memory, bytes) }, nil
}
