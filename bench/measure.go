package main

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/vfs"
)

const leastRounds = 5

// timing is one contender's runs of one workload.
type timing struct {
	runs  []time.Duration
	wrong bool // an answer differed from bash's
}

func (t *timing) median() time.Duration { return slices.Sorted(slices.Values(t.runs))[len(t.runs)/2] }

// row is one workload's timings. exec has no runs if the script needs a shell.
type row struct {
	name              string
	bash, nacre, exec timing
}

func measureGroup(ctx context.Context, engine *interp.Engine, g group, tree string, budget time.Duration) ([]row, error) {
	dir := filepath.Join(tree, g.dir)
	shell, err := engine.NewShell(ctx, interp.ShellConfig{Mounts: []vfs.Mount{{Path: tree, HostDir: tree}}, Dir: dir})
	if err != nil {
		return nil, err
	}
	defer shell.Close()
	rows := make([]row, len(g.workloads))
	for i, w := range g.workloads {
		r := &rows[i]
		r.name = w.Name
		entrants := []entrant{{onHost(dir, "bash", "-c", w.Script), &r.bash}, {inShell(ctx, shell, w.Script), &r.nacre}}
		if args := bareCommand(w.Script); args != nil {
			entrants = append(entrants, entrant{onHost(dir, args...), &r.exec})
		}
		if err := race(entrants, budget); err != nil {
			return nil, fmt.Errorf("%s: %w", w.Name, err)
		}
	}
	return rows, nil
}

type entrant struct {
	run    contender
	timing *timing
}

// race runs the entrants in turn, round after round. The first one gives the right answer.
// The first round warms them up, and is checked but not timed.
func race(entrants []entrant, budget time.Duration) error {
	want, err := entrants[0].run()
	if err != nil {
		return err
	}
	for round, began := 0, time.Now(); round <= leastRounds || time.Since(began) < budget; round++ {
		for _, e := range entrants {
			start := time.Now()
			got, err := e.run()
			took := time.Since(start)
			if err != nil {
				return err
			}
			e.timing.wrong = e.timing.wrong || got != want
			if round > 0 {
				e.timing.runs = append(e.timing.runs, took)
			}
		}
	}
	return nil
}
