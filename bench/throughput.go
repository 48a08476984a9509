package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

// measureThroughput counts the calls made in a second by several Shells at once, and by as many callers of bash -c.
func measureThroughput(ctx context.Context, b *bench) error {
	counts := []int{1, 2, 64}
	dir := filepath.Join(b.tree, callsDir)
	calls := workloads("calls")
	var want []answer
	var ofBash []contender
	for i, w := range calls {
		ofBash = append(ofBash, onHost(dir, "bash", "-c", w.Script))
		got, _, err := ofBash[i]()
		if err != nil {
			return err
		}
		want = append(want, got)
	}
	most := slices.Max(counts)
	callers := [2][][]contender{make([][]contender, most), slices.Repeat([][]contender{ofBash}, most)}
	for i := range most {
		shell, err := b.engine.NewShell(ctx, shellOver(b.tree, dir))
		if err != nil {
			return err
		}
		defer shell.Close()
		for _, w := range calls {
			callers[0][i] = append(callers[0][i], inShell(ctx, shell, w.Script))
		}
	}

	rates := make([][2][]float64, len(counts))
	for round := range leastRounds + 1 {
		for i, count := range counts {
			for side := range callers {
				rate, err := callsPerSecond(callers[side][:count], want, b.budget/4)
				if err != nil {
					return err
				}
				if round > 0 {
					rates[i][side] = append(rates[i][side], rate)
				}
			}
		}
	}
	median := func(i, side int) float64 { return slices.Sorted(slices.Values(rates[i][side]))[leastRounds/2] }
	t := page.Table{{"shells at once", "nacre, calls/s", "over one Shell", "bash -c, calls/s", "nacre over bash"}}
	for i, count := range counts {
		gain := formatRatio(median(i, 0) / median(0, 0))
		t.Add(strconv.Itoa(count), formatNumber(median(i, 0)), gain, formatNumber(median(i, 1)), formatRatio(median(i, 0)/median(i, 1)))
		if i > 0 {
			b.addHeadline(fmt.Sprintf("shells: %d over one", count), gain)
		}
	}
	b.addSection("shells", t)
	return nil
}

// callsPerSecond has each caller go through its calls, again and again, for the period.
func callsPerSecond(callers [][]contender, want []answer, period time.Duration) (float64, error) {
	var made atomic.Int64
	var all sync.WaitGroup
	errs := make([]error, len(callers))
	start := time.Now()
	for i, calls := range callers {
		all.Go(func() {
			for n := i; n == i || time.Since(start) < period; n++ {
				got, _, err := calls[n%len(calls)]()
				if err == nil && got != want[n%len(calls)] {
					err = errors.New("an answer differed from bash's")
				}
				if errs[i] = err; err != nil {
					return
				}
				made.Add(1)
			}
		})
	}
	all.Wait()
	return float64(made.Load()) / time.Since(start).Seconds(), errors.Join(errs...)
}
