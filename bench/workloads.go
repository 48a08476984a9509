package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"time"
)

//go:embed workloads.json
var workloadsJSON []byte

type workload struct{ Name, Script string }

// workloads returns a list in workloads.json.
func workloads(list string) []workload {
	var all map[string][]workload
	if err := json.Unmarshal(workloadsJSON, &all); err != nil {
		panic(err)
	}
	return all[list]
}

// callsDir is where the calls run, below the tree.
const callsDir = "src/net"

// The contenders that are not peers.
const nacre, bash, bareExec = "nacre", "bash -c", "exec"

// group is a list of scripts that every contender runs.
type group struct {
	name      string
	dir       string // where it runs, below the tree
	workloads []workload
	turn      time.Duration
	withPeers bool
}

// results are a group's timings, for each workload and then for each contender.
type results struct {
	group
	contenders []string
	timings    []map[string]*timing
	peaks      map[string]int64
}

// ratios returns the speed of one contender over another, for each workload that both got right.
func (r *results) ratios(one, other string) (ratios []float64, names []string) {
	for i, timings := range r.timings {
		if ratio, ok := timings[one].speedOver(timings[other]); ok {
			ratios, names = append(ratios, ratio), append(names, r.workloads[i].Name)
		}
	}
	return ratios, names
}

func (g group) measure(ctx context.Context, b *bench) error {
	g.workloads = slices.DeleteFunc(slices.Clone(g.workloads), func(w workload) bool { return b.only != "" && w.Name != b.only })
	if len(g.workloads) == 0 {
		return nil
	}
	dir := filepath.Join(b.tree, g.dir)
	shell, err := b.engine.NewShell(ctx, shellOver(b.tree, dir))
	if err != nil {
		return err
	}
	defer shell.Close()
	r := &results{group: g, contenders: []string{nacre, bash}, peaks: map[string]int64{}}
	if slices.ContainsFunc(g.workloads, func(w workload) bool { return bareCommand(w.Script) != nil }) {
		r.contenders = append(r.contenders, bareExec)
	}
	var peers []peer
	if g.withPeers {
		peers = b.peers
	}
	workers := make([]*worker, len(peers))
	for i, p := range peers {
		workers[i] = &worker{args: slices.Concat(p.worker, []string{b.tree, dir}), patience: patience}
		defer workers[i].stop()
		r.contenders = append(r.contenders, p.name)
	}

	for _, w := range g.workloads {
		entrants := []entrant{{name: bash, run: onHost(dir, "bash", "-c", w.Script)}, {name: nacre, run: inShell(ctx, shell, w.Script)}}
		if args := bareCommand(w.Script); args != nil {
			entrants = append(entrants, entrant{name: bareExec, run: onHost(dir, args...)})
		}
		for i, p := range peers {
			entrants = append(entrants, entrant{name: p.name, run: workers[i].contender(w.Script)})
		}
		timings, err := race(entrants, b.budget, g.turn)
		if err != nil {
			return fmt.Errorf("%s: %w", w.Name, err)
		}
		b.mustBeRight(w.Name, timings[nacre], timings[bash])
		r.timings = append(r.timings, timings)
		for i, p := range peers {
			workers[i].notePeak()
			r.peaks[p.name] = workers[i].peak
		}
	}
	if len(peers) > 0 {
		r.peaks[bash] = peakOfBash(dir, g.workloads)
		if r.peaks[nacre], err = peakOfNacre(b.tree, dir, g.workloads); err != nil {
			return err
		}
	}
	b.addResults(r)
	return nil
}
