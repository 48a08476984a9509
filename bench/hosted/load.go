package main

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

const (
	loadTenants = 10
	// rounds is how many turns each server has at a load, so that a change in the machine falls on both.
	rounds = 4
)

// caller is one agent, which sends its next call as soon as it has the last one's answer.
type caller struct {
	client
	shell shell
	calls int
}

// side is a server under a load, and what has been found.
type side struct {
	server  *server
	callers []*caller
	sample
	elapsed, processor time.Duration
}

// measureLoad fills nacred with shells, and keeps some of them busy beside the same load on bash.
func (b *bench) measureLoad(ctx context.Context) error {
	nacred, tenants, err := b.startNacred(ctx, loadTenants, "{}")
	if err != nil {
		return err
	}
	defer nacred.stop()
	empty := nacred.memory()
	all, err := b.fill(ctx, tenants)
	if err != nil {
		return err
	}
	pause(ctx, b.settle)
	idle := nacred.memory()

	bash, plain, err := b.startBash()
	if err != nil {
		return err
	}
	defer bash.stop()
	var readers, writers []*caller
	for i := range b.active {
		dir := "writer" + strconv.Itoa(i)
		if err := os.Mkdir(filepath.Join(b.dir, dir), 0o755); err != nil {
			return err
		}
		readers = append(readers, &caller{plain, shellsPath + "/" + inputDir, i})
		writers = append(writers, &caller{plain, shell(shellsPath + "/" + dir), i})
	}

	t := page.Table{{"load", "server", "runs a second", "p50", "p99", "processor time of a run", "nacred over bash"}}
	reads, err := b.compare(ctx, &t, "read-only calls", &side{server: nacred, callers: all[:b.active]}, &side{server: bash, callers: readers},
		func(n int) trial { return b.calls[n%len(b.calls)] })
	if err != nil {
		return err
	}
	active, shared := nacred.memory(), nacred.shared()
	if _, err := b.compare(ctx, &t, "writes", &side{server: nacred, callers: all[:b.active]}, &side{server: bash, callers: writers}, appendLine); err != nil {
		return err
	}
	b.addSection("load", t.String())

	peak := nacred.peak()
	b.addSection("memory", page.Table{
		{"memory of nacred", ""},
		{"with no shell", formatBytes(empty)},
		{fmt.Sprintf("with %d idle shells", b.shells), formatBytes(idle)},
		{fmt.Sprintf("with %d of them active", b.active), formatBytes(active)},
		{"the same, with shared pages counted once", formatBytes(shared)},
		{"each idle shell", formatBytes((idle - empty) / int64(b.shells))},
		{"each active shell", formatBytes((active - idle) / int64(b.active))},
		{"peak resident set, from start to end", formatBytes(peak)},
	}.String())
	b.expect(peak <= budget, "with default flags nacred stays within "+formatBytes(budget))
	b.expect(reads >= 3, "nacred makes at least 3 times as many read-only calls as bash -c")
	return nil
}

// fill makes the shells. Each runs once, so that it is in memory and has a variable and a file in the store.
func (b *bench) fill(ctx context.Context, tenants []client) ([]*caller, error) {
	first := newTrial(runRequest{Script: "plan=ready; echo $plan > ~/plan.txt; cat ~/plan.txt"}, "ready\n")
	callers := make([]*caller, b.shells)
	return callers, forEach(ctx, b.shells, b.active, func(ctx context.Context, i int) (err error) {
		c := &caller{client: tenants[i%len(tenants)], calls: i}
		if c.shell, err = c.create(ctx); err != nil {
			return err
		}
		callers[i] = c
		return c.try(ctx, c.shell, first, new(bytes.Buffer))
	})
}

func appendLine(n int) trial {
	line := "step " + strconv.Itoa(n) + " is done"
	return newTrial(runRequest{Script: `echo "$1" >> notes.txt && tail -n 1 notes.txt`, Args: []string{line}}, line+"\n")
}

// compare adds a row for each server under a load, and returns the ratio of their throughputs.
func (b *bench) compare(ctx context.Context, t *page.Table, load string, nacred, bash *side, nth func(int) trial) (float64, error) {
	for round := range 1 + rounds {
		for _, s := range []*side{nacred, bash} {
			if round == 1 { // the first only warms up
				*s = side{server: s.server, callers: s.callers}
			}
			if s.drive(ctx, b.time/rounds, nth); s.firstErr != nil {
				return 0, fmt.Errorf("%s on %s: %w", load, s.server.name, s.firstErr)
			}
		}
	}
	ratio := nacred.rate() / bash.rate()
	t.Add(nacred.row(load, formatRatio(ratio))...)
	t.Add(bash.row("", "")...)
	return ratio, ctx.Err()
}

// drive keeps every caller busy for d, and then waits for their last answers.
func (s *side) drive(ctx context.Context, d time.Duration, nth func(int) trial) {
	start, used := time.Now(), s.server.processorTime()
	var all sync.WaitGroup
	for _, c := range s.callers {
		all.Go(func() {
			var reply bytes.Buffer
			for ; time.Since(start) < d && ctx.Err() == nil; c.calls++ {
				t, began := nth(c.calls), time.Now()
				s.add(began, c.try(ctx, c.shell, t, &reply))
			}
		})
	}
	all.Wait()
	s.elapsed += time.Since(start)
	s.processor += s.server.processorTime() - used
}

func (s *side) rate() float64 { return float64(len(s.times)) / s.elapsed.Seconds() }

func (s *side) row(load, ratio string) []string {
	return []string{
		load, s.server.name, fmt.Sprintf("%.0f", s.rate()), formatTime(s.percentile(50)), formatTime(s.percentile(99)),
		formatTime(s.processor / time.Duration(max(1, len(s.times)))), ratio,
	}
}
