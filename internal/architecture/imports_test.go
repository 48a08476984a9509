// Package architecture_test holds the rules on what may import what.
package architecture_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/nacre-sh/nacre/"

// imports returns what each package of the product imports, without its tests, for a target system.
// Our own packages go by their paths within the module.
func imports(t *testing.T, goos, goarch string) map[string][]string {
	cmd := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...")
	cmd.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	graph := make(map[string][]string)
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		fields := strings.Fields(line)
		graph[fields[0]] = fields[1:]
	}
	return graph
}

func within(path string, trees ...string) bool {
	return slices.ContainsFunc(trees, func(tree string) bool { return path == tree || strings.HasPrefix(path, tree+"/") })
}

var (
	// guests run inside the sandbox.
	guests = []string{"builtins/internal", "interp/internal/shell", "internal/guest"}
	// tools are for development, and no part of the product.
	tools = []string{"bench", "internal/cmd", "internal/boundary/boundarytest", "internal/gowasm", "internal/surface", "builtins/internal/manual", "internal/server/servertest", "internal/server/store/natstest"}
)

func TestEachDependencyHasOneOwner(t *testing.T) {
	owners := map[string][]string{
		"github.com/tetratelabs/wazero":          {"internal/wasm"},
		"github.com/spf13/afero":                 {"vfs", "internal/wiring", "internal/server/tenant"}, // the last two only use vfs's API
		"mvdan.cc/sh/v3/interp":                  {"interp/internal/shell"},
		"github.com/modelcontextprotocol/go-sdk": {"internal/mcpserver"},
		"github.com/nats-io":                     {"internal/server/store"},
		"github.com/prometheus":                  {"internal/server/api"},
		"os/exec":                                {"hostexec"},
	}
	for pkg, imported := range imports(t, "linux", "amd64") {
		for _, path := range imported {
			for dependency, owner := range owners {
				if within(path, dependency) && !within(pkg, owner...) && !within(pkg, tools...) {
					t.Errorf("%s imports %s, which only %s may", pkg, path, owner)
				}
			}
		}
	}
}

func TestImportsPointDown(t *testing.T) {
	// Each layer may import only those after it, and the packages that are in no layer.
	layers := [][]string{
		{"cmd"},
		{"internal/server/api"},
		{"internal/server"},
		{"internal/mcpserver"},
		{"interp"},
		{"builtins", "internal/wasm"},
		{"internal/kernel", "internal/control"},
		{"vfs", "hostexec", "internal/host", "internal/wiring"},
		{"policy"},
	}
	depth := func(path string) int {
		if i := slices.IndexFunc(layers, func(trees []string) bool { return within(path, trees...) }); i >= 0 {
			return i
		}
		return len(layers)
	}
	for pkg, imported := range imports(t, "linux", "amd64") {
		for _, path := range imported {
			if depth(path) < depth(pkg) && !within(pkg, tools...) {
				t.Errorf("%s imports %s, which is above it", pkg, path)
			}
		}
	}
}

func TestOnlyNacredLinksTheServer(t *testing.T) {
	for pkg, imported := range imports(t, "linux", "amd64") {
		for _, path := range imported {
			if within(path, "internal/server") && !within(pkg, "internal/server", "cmd/nacred") && !within(pkg, tools...) {
				t.Errorf("%s imports %s", pkg, path)
			}
		}
	}
}

func TestGuestsAreApartFromTheHost(t *testing.T) {
	for pkg, imported := range imports(t, "wasip1", "wasm") {
		for _, path := range imported {
			switch {
			case within(pkg, tools...):
			case within(pkg, guests...) && within(path, "internal/kernel", "internal/wasm", "vfs", "hostexec", "policy", "net"):
				t.Errorf("the guest package %s imports %s", pkg, path)
			case !within(pkg, guests...) && within(path, "builtins/internal", "interp/internal/shell"):
				t.Errorf("the host package %s links the guest package %s", pkg, path)
			}
		}
	}
}

// This follows imports through other modules too, where the rules above stop.
func TestOnlyNacredLinksNATSAndPrometheus(t *testing.T) {
	cmd := exec.Command("go", "list", "-e", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...")
	out, err := cmd.Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(strings.ReplaceAll(string(out), module, "")) {
		pkg, linked := strings.Fields(line)[0], strings.Fields(line)[1:]
		for _, library := range []string{"github.com/nats-io", "github.com/prometheus"} {
			links := slices.ContainsFunc(linked, func(path string) bool { return within(path, library) })
			if links != (pkg == "cmd/nacred") && !within(pkg, "internal/server") && !within(pkg, tools...) {
				t.Errorf("%s links %s: %t", pkg, library, links)
			}
		}
	}
}
