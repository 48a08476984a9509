package main

import (
	"slices"
	"strings"
	"testing"
)

func TestBareCommand(t *testing.T) {
	for script, want := range map[string][]string{
		"sed -n 1,5p f":      {"sed", "-n", "1,5p", "f"},
		`grep 'a\|b *' f`:    {"grep", `a\|b *`, "f"},
		"wc -l url/*.go":     nil,
		"cat f | wc":         nil,
		"(cd url && ls)":     nil,
		`echo "$(cat file)"`: nil,
	} {
		if got := bareCommand(script); !slices.Equal(got, want) {
			t.Errorf("bareCommand(%q) = %q, want %q", script, got, want)
		}
	}
}

func TestAWrongAnswerEarnsNoRatio(t *testing.T) {
	says := func(text string) contender { return func() (answer, error) { return answer{stdout: text}, nil } }
	r := row{name: "workload"}
	if err := race([]entrant{{says("right"), &r.bash}, {says("wrong"), &r.nacre}}, 0); err != nil {
		t.Fatal(err)
	}
	var table strings.Builder
	if printTable(&table, "group", []row{r}) || !strings.Contains(table.String(), "WRONG") || strings.Contains(table.String(), "×") {
		t.Errorf("the table hides a wrong answer:\n%s", &table)
	}
}
