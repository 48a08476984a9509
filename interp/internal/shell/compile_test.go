package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/transcript"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// FuzzCompile checks that any text parses, compiles and prints without a panic, and that each
// statement's own text, which is all that a further shell process gets, means the same by itself.
func FuzzCompile(f *testing.F) {
	for _, text := range transcriptScripts(f) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		source := script.Parse(text, 1)
		if source.Fault != nil && len(source.Fault.Messages) == 0 {
			t.Error("a syntax error has no message")
		}
		for _, line := range source.Lines {
			compile(source, line, place{})
			for _, stmt := range line {
				checkStandalone(t, source, stmt)
			}
		}
	})
}

func checkStandalone(t *testing.T, source *script.Source, stmt *syntax.Stmt) {
	text := source.Standalone(stmt)
	alone := script.Parse(text, 1)
	stmts := slices.Concat(alone.Lines...)
	if alone.Fault != nil || len(stmts) != 1 {
		t.Fatalf("%q holds %d statements (%+v)", text, len(stmts), alone.Fault)
	}
	if want, got := source.Format(stmt), alone.Format(stmts[0]); got != want {
		t.Fatalf("%q reads as %q, not %q", text, got, want)
	}
}

func transcriptScripts(f *testing.F) (scripts []string) {
	files, _ := filepath.Glob("../../../testdata/shell/*.txt")
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			f.Fatal(err)
		}
		parsed, err := transcript.Parse(string(text))
		if err != nil {
			f.Fatal(err)
		}
		for _, c := range parsed.Cases {
			scripts = append(scripts, c.Script)
		}
	}
	if len(scripts) == 0 {
		f.Fatal("no transcripts to start from")
	}
	return scripts
}

func TestBuiltinNamesAreBuiltins(t *testing.T) {
	for name := range strings.FieldsSeq(builtinNames) {
		if builtinFor(name) == nil {
			t.Errorf("%s is listed and does not exist", name)
		}
	}
}
