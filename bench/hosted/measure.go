package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// sample is the times of some calls. It is safe for concurrent use while it is being taken.
type sample struct {
	mu       sync.Mutex
	times    []time.Duration
	failed   int
	firstErr error
}

// add records a call that has just ended.
func (s *sample) add(began time.Time, err error) {
	took := time.Since(began)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		s.times = append(s.times, took)
	} else if s.failed++; s.firstErr == nil {
		s.firstErr = err
	}
}

// percentile returns the least time that percent of the successful calls were within.
func (s *sample) percentile(percent int) time.Duration {
	if len(s.times) == 0 {
		return 0
	}
	slices.Sort(s.times)
	return s.times[(len(s.times)*percent+99)/100-1]
}

// forEach calls do with each number below count, on several goroutines, and stops at the first error.
func forEach(ctx context.Context, count, goroutines int, do func(ctx context.Context, i int) error) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	var next atomic.Int64
	var all sync.WaitGroup
	for range goroutines {
		all.Go(func() {
			for i := int(next.Add(1)) - 1; i < count && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(ctx, i); err != nil {
					fail(err)
				}
			}
		})
	}
	all.Wait()
	return context.Cause(ctx)
}

// atRate starts a call at each interval, whether or not the last has ended, so that a stall shows in
// every call that it would have delayed. It returns when d has passed and all have ended.
func atRate(ctx context.Context, interval, d time.Duration, call func(n int) error) *sample {
	s := new(sample)
	var all sync.WaitGroup
	for n, start := 0, time.Now(); time.Duration(n)*interval < d && ctx.Err() == nil; n++ {
		time.Sleep(time.Until(start.Add(time.Duration(n) * interval)))
		began := time.Now()
		all.Go(func() { s.add(began, call(n)) })
	}
	all.Wait()
	return s
}

func pause(ctx context.Context, d time.Duration) {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
}

func formatTime(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", min(d.Seconds()*1000, 999))
}

func formatBytes(bytes int64) string {
	switch {
	case bytes < 1<<20:
		return fmt.Sprintf("%d KiB", bytes>>10)
	case bytes < 10<<20:
		return fmt.Sprintf("%.1f MiB", float64(bytes)/(1<<20))
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}

func formatRatio(ratio float64) string { return fmt.Sprintf("%.2f×", ratio) }
