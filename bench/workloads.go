package main

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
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

// selectGroups returns the named groups; if only is set, with just the workload of that name.
func selectGroups(names []string, only string) ([]group, error) {
	var all map[string][]workload
	if err := json.Unmarshal(workloadsJSON, &all); err != nil {
		return nil, err
	}
	var groups []group
	for _, name := range names {
		workloads, ok := all[name]
		if !ok {
			return nil, fmt.Errorf("no group is named %q: use calls, bulk, loops or host", name)
		}
		workloads = slices.DeleteFunc(slices.Clone(workloads), func(w workload) bool { return only != "" && w.Name != only })
		if len(workloads) > 0 {
			groups = append(groups, group{name, groupDirs[name], workloads})
		}
	}
	if len(groups) == 0 && only != "" {
		return nil, fmt.Errorf("no workload is named %q: see bench/workloads.json", only)
	}
	return groups, nil
}
