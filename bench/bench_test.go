package main

import (
	"encoding/xml"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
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

func says(got answer, took time.Duration) contender {
	return func() (answer, time.Duration, error) { return got, took, nil }
}

func TestARatioIsOverTheWorkloadsThatBothGotRight(t *testing.T) {
	right := answer{stdout: "right"}
	r := &results{group: group{name: "group"}, contenders: []string{nacre, bash, "bashkit"}}
	for _, c := range []struct {
		peer contender
		want fault
	}{
		{says(right, 3*time.Millisecond), ""},
		{says(answer{stdout: "other"}, time.Microsecond), wrong},
		{says(answer{"right", 1}, time.Microsecond), failed},
		{func() (answer, time.Duration, error) { return answer{}, 0, errTooSlow }, tooSlow},
	} {
		timings, err := race([]entrant{
			{name: bash, run: says(right, 8*time.Millisecond)}, {name: nacre, run: says(right, time.Millisecond)}, {name: "bashkit", run: c.peer},
		}, 0, 0)
		if err != nil {
			t.Fatal(err)
		}
		if got := timings["bashkit"].fault; got != c.want {
			t.Errorf("the fault is %q, want %q", got, c.want)
		}
		r.workloads, r.timings = append(r.workloads, workload{Name: "a<b"}), append(r.timings, timings)
	}
	rows := r.table()
	if got, want := rows[len(rows)-1], []string{"nacre over it", "", "8×", "3× (1 of 4)", "8×"}; !slices.Equal(got, want) {
		t.Errorf("the means are %q, want %q", got, want)
	}
	svg := drawChart([]*results{r})
	if err := xml.Unmarshal(svg, new(struct{})); err != nil {
		t.Errorf("the chart is not XML: %v", err)
	}
	if got := strings.Count(string(svg), marks[2].shape); got != 2 {
		t.Errorf("the peer has %d marks, want one in the key and one for its right answer", got)
	}
}

func TestThePageHasAPlaceForEachSection(t *testing.T) {
	text, err := os.ReadFile("../docs/performance.md")
	if err != nil {
		t.Fatal(err)
	}
	sections := map[string]string{}
	for _, name := range append(partNames(), "headlines", "machine") {
		sections[name] = "the new table\n"
	}
	once, err := page.Fill(string(text), sections)
	if err != nil {
		t.Fatal(err)
	}
	if twice, _ := page.Fill(once, sections); twice != once || strings.Count(once, "the new table") != len(sections) {
		t.Errorf("the page does not have each table once:\n%s", twice)
	}
	if _, err := page.Fill(once, map[string]string{"other": ""}); err == nil {
		t.Error("a section without markers was dropped silently")
	}
}
