package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
)

// report gathers what a run finds.
type report struct {
	sections  map[string]string // Markdown, by the name of its marker in the page
	headlines table
	charted   []*results
	faults    []string // the workloads on which nacre did not answer as bash did
}

func (r *report) addSection(name string, content fmt.Stringer) {
	r.sections[name] = content.String()
	fmt.Println(content)
}

func (r *report) addHeadline(what, ratio string) {
	if ratio != "" {
		r.headlines.add(what, ratio)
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
	name := filepath.Join(root, "docs", "performance.md")
	old, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	page, err := fillIn(string(old), r.sections)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	if err := os.WriteFile(filepath.Join(root, "docs", "performance.svg"), drawChart(r.charted), 0o644); err != nil {
		return err
	}
	return os.WriteFile(name, []byte(page), 0o644)
}

// fillIn replaces what stands between each section's markers.
func fillIn(page string, sections map[string]string) (string, error) {
	const end = "<!-- /bench -->"
	for name, content := range sections {
		begin := "<!-- bench: " + name + " -->"
		before, rest, _ := strings.Cut(page, begin)
		old, after, found := strings.Cut(rest, end)
		if !found || strings.Contains(old, "<!-- bench:") {
			return "", fmt.Errorf("the markers %s and %s are missing", begin, end)
		}
		page = before + begin + "\n\n" + content + "\n" + end + after
	}
	return page, nil
}

// describeMachine names the hardware, and the version of each tool that can tell it.
func describeMachine() table {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		processor = string(match[1])
	}
	t := table{{"machine", ""}, {"processor", fmt.Sprintf("%s, %d cores", processor, runtime.NumCPU())}, {"Go", runtime.Version() + " on " + runtime.GOOS}}
	for _, tool := range []string{"bash", "sort", "grep", "sed", "awk", "rg", "git", "node"} {
		if text, err := output("", tool, "--version"); err == nil {
			t.add(tool, regexp.MustCompile(`\d+(\.\d+)+`).FindString(text))
		}
	}
	return t
}
