package shell

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/transcript"
	"github.com/nacre-sh/nacre/interp/internal/shell/outline"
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
		outline.Of(text, func(string) bool { return false })
		for i, line := range source.Lines {
			source.ExtendedPattern(i)
			compile(source, line, place{})
			for _, stmt := range statementsIn(line) {
				checkAlone(t, source, []*syntax.Stmt{stmt}, source.Standalone(stmt))
				if subshell, ok := stmt.Cmd.(*syntax.Subshell); ok {
					checkAlone(t, source, subshell.Stmts, source.Inside(subshell))
				}
			}
		}
	})
}

// checkAlone checks that text by itself reads as stmts do in their source.
func checkAlone(t *testing.T, source *script.Source, stmts []*syntax.Stmt, text string) {
	alone := script.Parse(text, 1)
	own := slices.Concat(alone.Lines...)
	if alone.Fault != nil || len(own) != len(stmts) {
		t.Fatalf("%q holds %d statements (%+v)", text, len(own), alone.Fault)
	}
	for i, stmt := range stmts {
		if want, got := source.Format(stmt), alone.Format(own[i]); got != want {
			t.Fatalf("%q reads as %q, not %q", text, got, want)
		}
	}
	if want, got := documentsIn(source, stmts), documentsIn(alone, own); !slices.Equal(got, want) {
		t.Fatalf("%q has the here-documents %+v, not %+v", text, got, want)
	}
}

// statementsIn lists stmts and all the statements within them, but for those in words.
func statementsIn(stmts []*syntax.Stmt) (all []*syntax.Stmt) {
	for _, stmt := range stmts {
		syntax.Walk(stmt, func(node syntax.Node) bool {
			if stmt, ok := node.(*syntax.Stmt); ok {
				all = append(all, stmt)
			}
			_, isWord := node.(*syntax.Word)
			return !isWord
		})
	}
	return all
}

func documentsIn(source *script.Source, stmts []*syntax.Stmt) (documents []script.Document) {
	for _, stmt := range statementsIn(stmts) {
		for _, r := range stmt.Redirs {
			if script.IsHereDocument(r) {
				documents = append(documents, source.Document(r))
			}
		}
	}
	return documents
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

// BenchmarkCompile has the same long script at two lengths, whose speeds in MB/s should be alike.
func BenchmarkCompile(b *testing.B) {
	const awkward = "declare -A m=([a b]=#1); f() { cat <<$E | let x=1+; } && echo ${a b} $((a) | b)\n${x}E\n$E\n"
	for _, c := range [...]struct{ name, text string }{
		{"word", "true"},
		{"pipeline", `grep -rn "TODO" src --include='*.go' 2>/dev/null | head -20`},
		{"loop", `for f in $(ls *.go); do n=$(wc -l <"$f"); [[ $n -gt 10 ]] && echo "${f%.go}: $((n + 1))"; done`},
		{"document", "cat >a.txt <<'EOF'\n" + strings.Repeat("a line of a file that is being written\n", 50) + "EOF\n"},
		{"100 commands", strings.Repeat(awkward, 100)},
		{"10000 commands", strings.Repeat(awkward, 10_000)},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(c.text)))
			for b.Loop() {
				source := script.Parse(c.text, 1)
				if source.Fault != nil {
					b.Fatal(source.Fault.Messages)
				}
				for _, line := range source.Lines {
					compile(source, line, place{})
				}
			}
		})
	}
}
