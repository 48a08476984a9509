// Package page puts the tables of a benchmark in the docs.
package page

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"
)

// Table is rows of cells. The first row is the heading.
type Table [][]string

// Add appends a row.
func (t *Table) Add(cells ...string) { *t = append(*t, cells) }

// String returns Markdown that lines up on a terminal too.
func (t Table) String() string {
	widths := slices.Repeat([]int{4}, len(t[0]))
	for _, row := range t {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	rule := slices.Repeat([]string{"---:"}, len(widths))
	rule[0] = "---"
	var text strings.Builder
	for _, row := range slices.Concat(t[:1], Table{rule}, t[1:]) {
		fmt.Fprintf(&text, "| %-*s |", widths[0], row[0])
		for i := 1; i < len(row); i++ {
			fmt.Fprintf(&text, " %*s |", widths[i], row[i])
		}
		text.WriteByte('\n')
	}
	return text.String()
}

// Rewrite is Fill on a file.
func Rewrite(name string, sections map[string]string) error {
	old, err := os.ReadFile(name)
	if err != nil {
		return err
	}
	page, err := Fill(string(old), sections)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return os.WriteFile(name, []byte(page), 0o644)
}

// Fill replaces what stands between each section's markers.
func Fill(page string, sections map[string]string) (string, error) {
	const end = "<!-- /bench -->"
	for section, content := range sections {
		begin := "<!-- bench: " + section + " -->"
		before, rest, _ := strings.Cut(page, begin)
		old, after, found := strings.Cut(rest, end)
		if !found || strings.Contains(old, "<!-- bench:") {
			return "", fmt.Errorf("the markers %s and %s are missing", begin, end)
		}
		page = before + begin + "\n\n" + content + "\n" + end + after
	}
	return page, nil
}

// Machine names the hardware and the version of Go.
func Machine() Table {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // only Linux has it
	if match := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(info); match != nil {
		processor = string(match[1])
	}
	return Table{{"machine", ""}, {"processor", fmt.Sprintf("%s, %d cores", processor, runtime.NumCPU())}, {"Go", runtime.Version() + " on " + runtime.GOOS}}
}
