package doctest_test

import (
	"debug/buildinfo"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// exampleFrame makes a program of an example that is only statements. It gives them ctx and
// userText, and the workspace has a directory named repo.
const exampleFrame = `package main

import (
	"context"
%s)

var ctx, userText = context.Background(), "TODO"

func main() {
	if err := example(); err != nil {
		panic(err)
	}
}

func example() error {
%s
	return nil
}
`

func exampleProgram(example string) string {
	if strings.Contains(example, "package main") {
		return example
	}
	imports := ""
	for _, path := range []string{"fmt", "log", "os", "strings", "time", module + "/interp", module + "/interp/tool", module + "/policy", module + "/vfs"} {
		if regexp.MustCompile(`\b` + filepath.Base(path) + `\.[A-Z]`).MatchString(example) {
			imports += fmt.Sprintf("\t%q\n", path)
		}
	}
	return fmt.Sprintf(exampleFrame, imports, example)
}

func TestTheREADMEsGoRunsInAnotherModule(t *testing.T) {
	_, blocks := readPage(t, root+"/README.md")
	ran := 0
	for _, b := range blocks {
		if b.language != "go" {
			continue
		}
		ran++
		program := buildApart(t, exampleProgram(b.text))
		cmd := exec.CommandContext(t.Context(), program)
		cmd.Dir, cmd.Stderr = newWorkspace(t), t.Output()
		if out, err := cmd.Output(); err != nil || len(out) == 0 {
			t.Errorf("it printed %q: %v\n%s", out, err, b.text)
		}
		for _, linked := range must(buildinfo.ReadFile(program)).Deps {
			if regexp.MustCompile(`nats-io|modelcontextprotocol|prometheus|cobra`).MatchString(linked.Path) {
				t.Errorf("the library links %s", linked.Path)
			}
		}
	}
	if ran == 0 {
		t.Error("the README has no Go example")
	}
}

// buildApart builds a program in a module of its own, which finds nacre through a Go workspace.
func buildApart(t *testing.T, source string) (program string) {
	dir, checkout := t.TempDir(), must(filepath.Abs(root))
	if err := os.WriteFile(filepath.Join(dir, "main.go"), []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	for _, args := range [][]string{{"mod", "init", "example.com/embedder"}, {"work", "init", ".", checkout}, {"build", "-o", "embedder.exe"}} {
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s\n%s", args[0], err, out, source)
		}
	}
	return filepath.Join(dir, "embedder.exe")
}
