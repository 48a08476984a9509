package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// measureHost times one host program under each confinement, beside bare exec.
func measureHost(ctx context.Context, w io.Writer, engine *interp.Engine, tree string, budget time.Duration) (bool, error) {
	const script = "cat ip.go"
	dir := filepath.Join(tree, groupDirs["calls"])
	names, entrants := []string{"bare exec"}, []entrant{{onHost(dir, strings.Fields(script)...), new(timing)}}
	for _, confinement := range []policy.Confinement{policy.ConfineOff, policy.ConfineLandlock, policy.ConfineBubblewrap} {
		shell, err := engine.NewShell(ctx, interp.ShellConfig{
			Mounts: []vfs.Mount{{Path: tree, HostDir: tree}}, Dir: dir,
			Policy: policy.Policy{Profile: policy.Write, Confinement: confinement, Host: []policy.HostRule{{Program: "cat"}}},
		})
		if err != nil {
			return false, err
		}
		defer shell.Close()
		if faults := shell.Diagnose().Errors; len(faults) > 0 {
			fmt.Fprintf(w, "%s is left out: %s\n\n", confinement, faults[0])
			continue
		}
		names = append(names, "confinement: "+string(confinement))
		entrants = append(entrants, entrant{inShell(ctx, shell, script), new(timing)})
	}
	if err := race(entrants, budget); err != nil {
		return false, err
	}

	const layout = "| %-24s | %9s | %9s |\n"
	fmt.Fprintf(w, layout+layout, "host: "+script, "time", "cost", "---", "---:", "---:")
	allRight := true
	for i, e := range entrants {
		allRight = allRight && !e.timing.wrong
		fmt.Fprintf(w, layout, names[i], formatTiming(e.timing), new(geometricMean).add(e.timing, entrants[0].timing))
	}
	fmt.Fprintln(w)
	return allRight, nil
}
