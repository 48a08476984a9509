package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

// measureStart times the ways to run one command when no Shell is at hand.
func measureStart(ctx context.Context, b *bench) error {
	const script, newShell, cached = "cat ip.go", "a new Shell on a warm Engine", "`nacre -c`"
	home, err := os.MkdirTemp("", "nacre-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)
	program := filepath.Join(home, "nacre")
	if err := build("cmd/nacre", program); err != nil {
		return err
	}
	dir := filepath.Join(b.tree, callsDir)
	oneShot := func(home string) contender { return onHostWith([]string{"HOME=" + home}, dir, program, "-c", script) }
	if _, _, err := oneShot(home)(); err != nil { // fills the cache
		return err
	}
	entrants := []entrant{
		{name: "`bash -c`", run: onHost(dir, "bash", "-c", script)},
		{name: newShell, run: timed(func() (answer, error) {
			shell, err := b.engine.NewShell(ctx, shellOver(b.tree, dir))
			if err != nil {
				return answer{}, err
			}
			defer shell.Close()
			got, _, err := inShell(ctx, shell, script)()
			return got, err
		})},
		{name: cached, run: oneShot(home)},
		{name: cached + " with no cache", run: oneShot(os.DevNull)},
	}
	ours := len(entrants)
	for _, p := range b.peers {
		if p.commandLine != nil {
			entrants = append(entrants, entrant{name: "`" + p.name + " -c`", run: onHost(dir, slices.Concat(p.commandLine, []string{"-c", script})...)})
		}
	}
	timings, err := race(entrants, b.budget, usualTurn)
	if err != nil {
		return err
	}

	base := timings[entrants[0].name]
	t := page.Table{{"start: " + codeCell(script), "time", "cost"}}
	b.addHeadline("start: a new Shell and `cat` over `bash -c`", formatSpeed(timings[newShell], base))
	b.addHeadline("start: "+cached+" over `bash -c`", formatSpeed(timings[cached], base))
	for i, e := range entrants {
		t.Add(e.name, timings[e.name].String(), formatSpeed(base, timings[e.name]))
		if i < ours {
			b.mustBeRight(e.name, timings[e.name])
		} else {
			b.addHeadline("start: "+cached+" over "+e.name, formatSpeed(timings[cached], timings[e.name]))
		}
	}
	b.addSection("start", t)
	return nil
}
