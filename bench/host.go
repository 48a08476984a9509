package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/nacre-sh/nacre/bench/internal/page"
	"github.com/nacre-sh/nacre/policy"
)

// measureHost times one host program under each confinement, beside bare exec.
func measureHost(ctx context.Context, b *bench) error {
	const script = "cat ip.go"
	dir := filepath.Join(b.tree, callsDir)
	entrants := []entrant{{name: bareExec, run: onHost(dir, strings.Fields(script)...)}}
	for _, confinement := range []policy.Confinement{policy.ConfineOff, policy.ConfineLandlock, policy.ConfineBubblewrap} {
		config := shellOver(b.tree, dir)
		config.Policy = policy.Policy{Profile: policy.Write, Confinement: confinement, Host: []policy.HostRule{{Program: "cat"}}}
		shell, err := b.engine.NewShell(ctx, config)
		if err != nil {
			return err
		}
		defer shell.Close()
		if faults := shell.Diagnose().Errors; len(faults) > 0 {
			fmt.Fprintf(os.Stderr, "bench: %s is left out: %s\n", confinement, faults[0])
			continue
		}
		entrants = append(entrants, entrant{name: "confinement: " + string(confinement), run: inShell(ctx, shell, script)})
	}
	timings, err := race(entrants, b.budget, usualTurn)
	if err != nil {
		return err
	}
	t := page.Table{{"host: " + codeCell(script), "time", "cost"}}
	for _, e := range entrants {
		b.mustBeRight(e.name, timings[e.name])
		t.Add(e.name, timings[e.name].String(), formatSpeed(timings[bareExec], timings[e.name]))
	}
	b.addSection("host", t)
	return nil
}
