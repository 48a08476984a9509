package script

import (
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/syntax"
)

// What bash refuses too is in the transcript testdata/shell/grammar.txt.
func TestRefusalsNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		"x=$(cat <<E)\na\nE\n":                            "must end there",
		"((a #((\n) ) #)b":                                "write `( ('",
		"<<E; ((a\n)\nE\n) )":                             "write `( ('",
		strings.Repeat("$( ((", 9):                        "deeper than 8 levels",
		strings.Repeat("$(", 100_000):                     "deeper than 1000 levels",
		strings.Repeat(`"${a:-`, 100_000):                 "deeper than 1000 levels",
		strings.Repeat("a=($(", 100_000):                  "deeper than 1000 levels",
		strings.Repeat("case a in a) ", 100_000):          "deeper than 1000 levels",
		strings.Repeat("{ ", 100_000):                     "deeper than 10000 levels",
		"[[ " + strings.Repeat("( ", 100_000) + "a ) ]] ": "deeper than 10000 levels",
	} {
		if fault := Parse(text, 1).Fault; fault == nil || !strings.Contains(fault.Messages[0], want) {
			t.Errorf("%.30q: got %+v, want %q", text, fault, want)
		}
	}
}

func TestUnfinished(t *testing.T) {
	for _, text := range []string{"if a\n", "a |\n", "f()\n", "for a\n", "case a in\n", "[[ a &&\n", "a=(\n", "a '\n", "$(\n", "((\n", "<<E\n", "a \\\n", "a > \\\n"} {
		if !Parse(text, 1).Unfinished() {
			t.Errorf("%q is taken for finished", text)
		}
	}
	for _, text := range []string{"a\n", "a >\n", "fi\n", "<<E\nE\n", "for\n", "time\n"} {
		if Parse(text, 1).Unfinished() {
			t.Errorf("%q is taken for unfinished", text)
		}
	}
}

func TestSubstitutions(t *testing.T) {
	source := Parse("a$(b $(c))'$(no)'\"`d \\\"\\`e\\``\"${f:-$(g)}$((1 + $(h)))$((i $(j)) )<(k) <<E$(no) <<'F'\n'$(l)' \\$(no)\nE$(no)\n$(no)\nF", 1)
	stmt := source.Lines[0][0]
	got := source.Substitutions(stmt.Cmd.(*syntax.CallExpr).Args[0])
	for _, r := range stmt.Redirs {
		got = slices.Concat(got, source.Substitutions(r.Word), source.DocumentSubstitutions(r))
	}
	want := []Substitution{{"b $(c)", 1}, {"d \"`e`", 1}, {"g", 1}, {"h", 1}, {"(i $(j)) ", 1}, {"k", 1}, {"l", 2}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
