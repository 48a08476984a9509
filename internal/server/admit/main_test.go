package admit

import (
	"errors"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// fakeClock moves only when it is told to, and runs timers on the goroutine that tells it.
type fakeClock struct {
	mu     sync.Mutex
	time   time.Duration
	timers []*fakeTimer
	// armed, if set, gets a token for each new timer.
	armed chan struct{}
}

type fakeTimer struct {
	at time.Duration
	f  func()
}

func (c *fakeClock) now() time.Duration {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.time
}

func (c *fakeClock) after(d time.Duration, f func()) func() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	timer := &fakeTimer{c.time + d, f}
	c.timers = append(c.timers, timer)
	if c.armed != nil {
		c.armed <- struct{}{}
	}
	return func() bool {
		c.mu.Lock()
		defer c.mu.Unlock()
		before := len(c.timers)
		c.timers = slices.DeleteFunc(c.timers, func(other *fakeTimer) bool { return other == timer })
		return len(c.timers) < before
	}
}

func (c *fakeClock) advance(d time.Duration) {
	var due []*fakeTimer
	c.mu.Lock()
	c.time += d
	c.timers = slices.DeleteFunc(c.timers, func(timer *fakeTimer) bool {
		if timer.at <= c.time {
			due = append(due, timer)
		}
		return timer.at <= c.time
	})
	c.mu.Unlock()
	for _, timer := range due {
		timer.f()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectRefusal(t *testing.T, err error, limit Limit, retryAfter time.Duration) {
	t.Helper()
	if r, ok := errors.AsType[*Refusal](err); !ok || r.Limit != limit || r.RetryAfter != retryAfter {
		t.Errorf("got %#v, want a refusal for %s, with a retry after %v", err, limit, retryAfter)
	}
}
