package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

const (
	// The quiet tenant makes a call at each quietInterval, on its shells in turn.
	quietShells   = 8
	quietInterval = 10 * time.Millisecond
)

var (
	spinning = []string{
		"while :; do :; done",
		"for i in {1..30}; do (while :; do :; done) & done; wait",
		"awk 'BEGIN { for (;;) n++ }' & awk 'BEGIN { for (;;) n++ }' &", // these outlive the call
		"yes | cat | tr y n | cat | grep -c y",
		"while :; do cat /dev/null; done",
	}
	eating = []string{
		"x=0123456789; while :; do x=$x$x; done",
		"x=$(yes)",
		"for i in {1..8}; do awk 'BEGIN { for (s = \"x\"; ; ) a[n++] = s = s s }' & done; wait",
		"yes | sort",
		"cat /dev/zero > /tmp/full; : > /tmp/full",
	}
	bulk = []string{
		"sha256sum /dev/zero",
		"while :; do seq 1000000 | sort -r | md5sum; done > /dev/null",
		"gzip < /dev/urandom | gunzip | wc -l",
	}
)

// measureNeighbour times one tenant's calls, alone and then beside another at its worst.
func (b *bench) measureNeighbour(ctx context.Context) error {
	nacred, tenants, err := b.startNacred(ctx, 2, "{}", budgetFlag)
	if err != nil {
		return err
	}
	defer nacred.stop()
	ownPeak := nacred.watchOwnMemory()
	defer ownPeak()
	quiet, noisy := tenants[0], tenants[1]
	shells := make([]shell, quietShells+b.noisy)
	if err := forEach(ctx, len(shells), quietShells, func(ctx context.Context, i int) (err error) {
		shells[i], err = tenants[min(i/quietShells, 1)].create(ctx)
		return err
	}); err != nil {
		return err
	}
	listen := func(d time.Duration) *sample {
		return atRate(ctx, quietInterval, d, func(n int) error {
			return quiet.try(ctx, shells[n%quietShells], b.calls[n%len(b.calls)], new(bytes.Buffer))
		})
	}
	listen(b.time / 5) // to warm up

	t := page.Table{{"the other tenant runs", "calls", "failed", "p50", "p99", "slowest", "p99 over quiet", "nacred's processors"}}
	var alone *sample
	for _, noise := range []struct {
		name    string
		scripts []string
	}{
		{"nothing", nil}, {"spinning scripts", spinning}, {"memory eaters", eating}, {"sorts and hashes", bulk},
		{"all of those", slices.Concat(spinning, eating, bulk)},
	} {
		start, used := time.Now(), nacred.processorTime()
		// The timeout is short so that the noisy tenant's runs also keep ending and starting.
		stop := makeNoise(ctx, noisy, shells[quietShells:], noise.scripts, b.time/3)
		s := listen(b.time)
		busy := float64(nacred.processorTime()-used) / float64(time.Since(start))
		if err := stop(); err != nil {
			return fmt.Errorf("%s: %w", noise.name, err)
		}
		if alone == nil {
			alone = s
		}
		ratio := float64(s.percentile(99)) / float64(alone.percentile(99))
		t.Add(noise.name, strconv.Itoa(len(s.times)+s.failed), strconv.Itoa(s.failed), formatTime(s.percentile(50)),
			formatTime(s.percentile(99)), formatTime(s.percentile(100)), formatRatio(ratio), fmt.Sprintf("%.2f", busy))
		b.expect(s.failed == 0, fmt.Sprintf("every call succeeds beside %s (%v)", noise.name, s.firstErr))
		b.expect(ratio <= 5, "p99 stays within 5 times its quiet figure beside "+noise.name)
	}
	peak := ownPeak()
	b.addSection("neighbour", t.String()+fmt.Sprintf(
		"\nWith a budget of %s, anonymous memory peaked at %s. The resident set, which overstates, peaked at %s.\n",
		formatBytes(budget), formatBytes(peak), formatBytes(nacred.peak())))
	b.expect(peak <= budget, "nacred stays within its budget beside a noisy tenant")
	return ctx.Err()
}

// makeNoise keeps a run going in each shell until stop, which fails if the noise was not as meant.
func makeNoise(ctx context.Context, noisy client, shells []shell, scripts []string, timeout time.Duration) (stop func() error) {
	if len(scripts) == 0 {
		return func() error { return nil }
	}
	ctx, cancel := context.WithCancelCause(ctx)
	var all sync.WaitGroup
	limited, reachLimit := context.WithTimeout(ctx, time.Minute)
	for i, s := range shells {
		all.Go(func() {
			for n := i; ctx.Err() == nil; n++ {
				script := scripts[n%len(scripts)]
				result, err := noisy.run(ctx, s, runRequest{Script: script, TimeoutMS: 1 + int(timeout.Milliseconds())})
				refusal, _ := errors.AsType[*statusError](err)
				switch {
				case refusal != nil && slices.Contains(refusals, refusal.status):
					pause(ctx, 100*time.Millisecond) // far less than it is asked to wait
				case err != nil:
					cancel(err)
				case result.ExitCode == exitTimedOut || result.ExitCode == exitLimit:
					reachLimit()
				case result.ExitCode != 0:
					cancel(fmt.Errorf("%s gave status %d: %s", script, result.ExitCode, result.Stderr))
				}
			}
		})
	}
	return func() error {
		defer reachLimit()
		<-limited.Done()
		cancel(nil)
		all.Wait()
		if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
			return err
		}
		if errors.Is(limited.Err(), context.DeadlineExceeded) {
			return errors.New("no script of the noisy tenant ran to a limit")
		}
		return nil
	}
}

const exitTimedOut, exitLimit = 124, 125

var refusals = []int{http.StatusTooManyRequests, http.StatusServiceUnavailable, http.StatusInsufficientStorage}
