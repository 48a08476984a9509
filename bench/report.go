package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

// report gathers what a run finds.
type report struct {
	sections  map[string]string // Markdown, by the name of its marker in the page
	headlines page.Table
	charted   []*results
	faults    []string // the workloads on which nacre did not answer as bash did
}

func (r *report) addSection(name string, content fmt.Stringer) {
	r.sections[name] = content.String()
	fmt.Println(content)
}

func (r *report) addHeadline(what, ratio string) {
	if ratio != "" {
		r.headlines.Add(what, ratio)
	}
}

func (r *report) mustBeRight(name string, timings ...*timing) {
	if slices.ContainsFunc(timings, func(t *timing) bool { return !t.counts() }) {
		r.faults = append(r.faults, name)
	}
}

func (r *report) addResults(g *results) {
	r.addSection(g.name, g.table())
	for _, other := range g.contenders {
		r.addHeadline(g.name+": nacre over "+other, g.formatMean(nacre, other))
		if ratios, names := g.ratios(nacre, other); other == bash && len(ratios) > 1 {
			worst := slices.Index(ratios, slices.Min(ratios))
			r.addHeadline(fmt.Sprintf("%s: the same on its worst, %s", g.name, names[worst]), formatRatio(ratios[worst]))
		}
	}
	if g.withPeers {
		r.charted = append(r.charted, g)
	}
}

// write puts the report in docs/performance.md, and the chart beside it.
func (r *report) write() error {
	root, err := repositoryRoot()
	if err != nil {
		return err
	}
	if err := page.Rewrite(filepath.Join(root, "docs", "performance.md"), r.sections); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(root, "docs", "performance.svg"), drawChart(r.charted), 0o644)
}

// describeMachine names the hardware, and the version of each tool that can tell it.
func describeMachine() page.Table {
	t := page.Machine()
	for _, tool := range []string{"bash", "sort", "grep", "sed", "awk", "rg", "git", "node"} {
		if text, err := output("", tool, "--version"); err == nil {
			t.Add(tool, regexp.MustCompile(`\d+(\.\d+)+`).FindString(text))
		}
	}
	return t
}
