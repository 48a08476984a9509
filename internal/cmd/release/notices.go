package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/platform"
)

var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_.](txt|md|mit|bsd|apache.*))?$`)

// dependency is a module that is linked into a command, or into a guest that the command embeds.
type dependency struct {
	root     string
	packages []string // their directories
}

// thirdPartyNotices returns the licences of Go and of every other module in a target's commands.
func thirdPartyNotices(target platform.Target) ([]byte, error) {
	goroot, err := runGo(target, "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	root := strings.TrimSpace(string(goroot))
	modules := map[string]dependency{"Go": {root, []string{root}}}
	if err := addDependencies(modules, target, module+"/cmd/..."); err != nil {
		return nil, err
	}
	guests := platform.Target{OS: "wasip1", Arch: "wasm"}
	if err := addDependencies(modules, guests, module+"/builtins/internal/modules/.../main", module+"/interp/internal/shell/main"); err != nil {
		return nil, err
	}
	text := []byte("nacre's commands include the software below, under these terms.\n")
	for _, name := range slices.Sorted(maps.Keys(modules)) {
		files := modules[name].notices()
		if len(files) == 0 {
			return nil, fmt.Errorf("%s has no licence file in %s", name, modules[name].root)
		}
		for _, file := range files {
			terms, err := os.ReadFile(filepath.Join(modules[name].root, file))
			if err != nil {
				return nil, err
			}
			text = fmt.Appendf(text, "\n==== %s: %s\n\n%s", name, file, terms)
		}
	}
	return text, nil
}

func addDependencies(modules map[string]dependency, target platform.Target, patterns ...string) error {
	const format = "{{if and .Module (not .Module.Main)}}{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}\t{{.Dir}}{{end}}"
	out, err := runGo(target, append([]string{"list", "-deps", "-f", format}, patterns...)...)
	for line := range strings.Lines(string(out)) {
		fields := strings.Split(strings.TrimSpace(line), "\t")
		modules[fields[0]] = dependency{fields[1], append(modules[fields[0]].packages, fields[2])}
	}
	return err
}

// notices lists, from the module's root, the licence files in and above the packages that are used.
func (d dependency) notices() (files []string) {
	for _, dir := range d.packages {
		for ; len(dir) >= len(d.root); dir = filepath.Dir(dir) {
			entries, _ := os.ReadDir(dir) // the caller refuses a module in which none is found
			for _, entry := range entries {
				if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
					files = append(files, filepath.ToSlash(filepath.Join(dir, entry.Name())[len(d.root)+1:]))
				}
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
