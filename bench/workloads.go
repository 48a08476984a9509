package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

//go:embed workloads.json
var workloadsJSON []byte

type workload struct{ Name, Script string }

type group struct {
	name      string
	dir       string // where it runs, below the tree
	workloads []workload
}

var groupDirs = map[string]string{"calls": "src/net", "bulk": ".", "loops": "src/net"}

// table takes some timings and prints them. It reports whether every answer was right.
type table func(ctx context.Context, w io.Writer, engine *interp.Engine, tree string, budget time.Duration) (bool, error)

// ownTables are the groups that are not in workloads.json.
var ownTables = map[string]table{"git": measureGit, "host": measureHost, "scale": measureScale}

// selectTables returns the named groups; if only is set, with just the workload of that name.
func selectTables(names []string, only string) (tables []table, err error) {
	var all map[string][]workload
	if err := json.Unmarshal(workloadsJSON, &all); err != nil {
		return nil, err
	}
	for _, name := range names {
		workloads := slices.DeleteFunc(slices.Clone(all[name]), func(w workload) bool { return only != "" && w.Name != only })
		switch {
		case all[name] == nil && ownTables[name] == nil:
			return nil, fmt.Errorf("no group is named %q: see -help", name)
		case len(workloads) > 0:
			tables = append(tables, group{name, groupDirs[name], workloads}.measure)
		case only == "":
			tables = append(tables, ownTables[name])
		}
	}
	if len(tables) == 0 {
		return nil, fmt.Errorf("no workload is named %q: see bench/workloads.json", only)
	}
	return tables, nil
}

func (g group) measure(ctx context.Context, w io.Writer, engine *interp.Engine, tree string, budget time.Duration) (bool, error) {
	rows, err := measureGroup(ctx, engine, g, tree, budget)
	return err == nil && printTable(w, g.name, rows), err
}
