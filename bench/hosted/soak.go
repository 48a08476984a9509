package main

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

const (
	// Each of soakAgents starts a chore at most once in soakInterval.
	soakAgents   = 6
	soakInterval = 400 * time.Millisecond
	soakSamples  = 900
)

// gauge is a figure that must stay flat: its median in the last third of the soak may pass that in
// the middle third by a tenth, or by slack.
type gauge struct {
	name   string
	read   func(s *server, metrics string) (float64, error)
	format func(int64) string
	slack  int64
}

func metric(name string) func(*server, string) (float64, error) {
	return func(_ *server, metrics string) (float64, error) { return numberAfter(metrics, name) }
}

func formatCount(n int64) string { return strconv.FormatInt(n, 10) }

var gauges = []gauge{
	{"resident memory", metric("process_resident_memory_bytes"), formatBytes, 0},
	{"heap, as the collector's goal", metric("go_memstats_next_gc_bytes"), formatBytes, 0},
	{"memory charged to tenants", metric("nacred_memory_used_bytes"), formatBytes, 2 << 20},
	{"goroutines", metric("go_goroutines"), formatCount, 5},
	{"descriptors", metric("process_open_fds"), formatCount, 3},
	{"mappings", func(s *server, _ string) (float64, error) { return float64(strings.Count(s.proc("maps"), "\n")), nil }, formatCount, 0},
}

// judge returns the median of each third of the samples, and whether they are flat.
func (g gauge) judge(samples []int64) (medians [3]int64, flat bool) {
	for i := range medians {
		third := slices.Sorted(slices.Values(samples[i*len(samples)/3 : (i+1)*len(samples)/3]))
		medians[i] = third[len(third)/2]
	}
	return medians, medians[2]-medians[1] <= max(medians[1]/10, g.slack)
}

// soak keeps up a mixed load whose stored data does not grow, and checks that nacred does not either.
func (b *bench) soak(ctx context.Context) error {
	// Under the usual limit, the chore that reaches it would hide a leak.
	nacred, tenants, err := b.startNacred(ctx, 2, "{limits: {memory: 64MiB}}", budgetFlag, "--idle=2s", "--expire=1m")
	if err != nil {
		return err
	}
	defer nacred.stop()
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	start, used := time.Now(), nacred.processorTime()
	var all sync.WaitGroup
	var done atomic.Int64
	for i := range soakAgents {
		all.Go(func() {
			a := &agent{client: tenants[i%len(tenants)], calls: b.calls}
			// However short the soak, the agents do every chore between them.
			for n := i; (n < len(chores) || time.Since(start) < b.soakTime) && ctx.Err() == nil; n += soakAgents {
				began := time.Now()
				if err := a.do(ctx, n); err != nil {
					fail(err)
				}
				done.Add(1)
				pause(ctx, min(soakInterval, b.soakTime)-time.Since(began))
			}
		})
	}
	samples, err := watch(ctx, nacred, b.soakTime)
	if err != nil {
		fail(err)
	}
	if all.Wait(); ctx.Err() != nil {
		return context.Cause(ctx)
	}
	metrics, err := nacred.metrics(ctx)
	if err != nil {
		return err
	}
	t := page.Table{{"median of", "first third", "second third", "last third"}}
	for i, g := range gauges {
		medians, flat := g.judge(samples[i])
		t.Add(g.name, g.format(medians[0]), g.format(medians[1]), g.format(medians[2]))
		b.expect(flat, "no growth in "+g.name)
	}
	evicted, _ := numberAfter(metrics, "nacred_shell_evictions_total")
	expired, _ := numberAfter(metrics, "nacred_shell_expiries_total")
	b.expect(evicted > 0 && expired > 0, "the soak is long enough for shells to leave memory and expire")
	b.addSection("soak", t.String()+fmt.Sprintf("\nThat was %d chores in %s, with %.0f evictions and %.0f expiries, on %.2f of a processor.\n",
		done.Load(), b.soakTime, evicted, expired, float64(nacred.processorTime()-used)/float64(time.Since(start))))
	return nil
}

// watch samples each gauge for d, and at least three times.
func watch(ctx context.Context, s *server, d time.Duration) ([][]int64, error) {
	samples := make([][]int64, len(gauges))
	for start := time.Now(); time.Since(start) < d || len(samples[0]) < 3; pause(ctx, max(d/soakSamples, 100*time.Millisecond)) {
		metrics, err := s.metrics(ctx)
		if err != nil {
			return nil, err
		}
		for i, g := range gauges {
			value, err := g.read(s, metrics)
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], int64(value))
		}
	}
	return samples, nil
}
