package doctest_test

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// TestTheREADMEsCommandsRun runs each command in the README's sh and console blocks, and wants it to
// succeed. In a console block it must also print what is shown. The go command runs in the checkout,
// and all else in a copy of testdata/workspace.
func TestTheREADMEsCommandsRun(t *testing.T) {
	r := &reader{checkout: must(filepath.Abs(root)), bin: t.TempDir()}
	t.Setenv("GOBIN", r.bin)
	_, blocks := readPage(t, root+"/README.md")
	for _, b := range blocks {
		switch b.language {
		case "sh", "bash", "shell":
			terminal := r.open(t)
			for _, statement := range parse(t, b.text).Stmts {
				terminal.run(statement)
			}
		case "console":
			terminal := r.open(t)
			for _, exchange := range strings.Split("\n"+b.text, "\n$ ")[1:] {
				command, want, _ := strings.Cut(exchange, "\n")
				if got, ran := terminal.run(parse(t, command)); ran && strings.TrimSpace(got) != strings.TrimSpace(want) {
					t.Errorf("%s printed:\n%s", command, got)
				}
			}
		}
	}
	if !slices.Contains(r.goCommands, "test") || !slices.Contains(r.goCommands, "run") {
		t.Errorf("the README lacks go run or go test; it has %q", r.goCommands)
	}
}

func parse(t *testing.T, script string) *syntax.File {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "README.md")
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// reader is someone who has a checkout, and types what the README says.
type reader struct {
	checkout, bin string
	goCommands    []string
}

// terminal runs one block.
type terminal struct {
	*reader
	t      *testing.T
	shell  *interp.Runner
	output strings.Builder
}

func (r *reader) open(t *testing.T) *terminal {
	term := &terminal{reader: r, t: t}
	handler := func(interp.ExecHandlerFunc) interp.ExecHandlerFunc { return term.exec }
	term.shell = must(interp.New(interp.Dir(newWorkspace(t)), interp.Params("-o", "pipefail"),
		interp.StdIO(nil, &term.output, t.Output()), interp.ExecHandlers(handler)))
	return term
}

// run types a command, and returns what it printed. It leaves out one that needs a program that is not installed.
func (term *terminal) run(command syntax.Node) (output string, ran bool) {
	var text strings.Builder
	if err := syntax.NewPrinter().Print(&text, command); err != nil {
		term.t.Fatal(err)
	}
	term.output.Reset()
	term.t.Run(text.String(), func(t *testing.T) {
		for _, program := range others {
			if _, err := exec.LookPath(program); err != nil && strings.Contains(text.String(), program+" ") {
				t.Skip(err)
			}
		}
		ran = true
		if err := term.shell.Run(t.Context(), command); err != nil {
			t.Errorf("%v\n%s", err, &term.output)
		}
	})
	return term.output.String(), ran
}

// others are the programs besides go that the README's commands may need.
var others = []string{"git", "python3"}

func (term *terminal) exec(ctx context.Context, args []string) error {
	h := interp.HandlerCtx(ctx)
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	switch args[0] {
	case "go":
		if term.goCommands = append(term.goCommands, args[1]); args[1] == "test" {
			return nil // that is what is running
		}
		h.Dir = term.checkout
	case "nacre":
		cmd = exec.CommandContext(ctx, term.installed(args[0]), args[1:]...)
	default:
		return fmt.Errorf("this test does not run %s; put the command in a text block", args[0])
	}
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = h.Dir, h.Stdin, h.Stdout, h.Stderr
	return cmd.Run()
}

// installed returns the file of one of the project's commands, which it builds if the README has not.
func (term *terminal) installed(name string) string {
	file := filepath.Join(term.bin, name)
	if _, err := exec.LookPath(file); err != nil {
		if out, err := exec.Command("go", "install", module+"/cmd/"+name).CombinedOutput(); err != nil {
			term.t.Errorf("%v\n%s", err, out)
		}
	}
	return file
}
