package main

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/bench/internal/page"
)

func (r *results) table() page.Table {
	t := page.Table{slices.Concat([]string{r.name}, r.contenders, []string{"nacre over bash"})}
	addRow := func(name, last string, cell func(contender string) string) {
		row := []string{name}
		for _, contender := range r.contenders {
			row = append(row, cell(contender))
		}
		t.Add(append(row, last)...)
	}
	for i, timings := range r.timings {
		addRow(r.workloads[i].Name, formatSpeed(timings[nacre], timings[bash]), func(c string) string { return timings[c].String() })
	}
	addRow("nacre over it", r.formatMean(nacre, bash), func(c string) string { return r.formatMean(nacre, c) })
	if len(r.peaks) > 0 {
		addRow("peak memory", "", func(c string) string { return formatBytes(r.peaks[c]) })
	}
	return t
}

// formatMean gives the geometric mean of one's speed over the other's, and says if it is not of every workload.
func (r *results) formatMean(one, other string) string {
	ratios, _ := r.ratios(one, other)
	switch {
	case one == other || len(ratios) == 0:
		return ""
	case len(ratios) < len(r.workloads):
		return fmt.Sprintf("%s (%d of %d)", formatRatio(geometricMean(ratios)), len(ratios), len(r.workloads))
	}
	return formatRatio(geometricMean(ratios))
}

func (t *timing) String() string {
	switch {
	case t == nil:
		return ""
	case t.fault == tooSlow:
		return "over " + formatDuration(patience)
	case t.fault != "":
		return string(t.fault)
	case len(t.runs) < 3:
		return formatDuration(t.median())
	}
	return fmt.Sprintf("%s ±%.0f%%", formatDuration(t.median()), 100*t.spread())
}

func formatDuration(d time.Duration) string {
	if d >= time.Second {
		return formatNumber(d.Seconds()) + " s"
	}
	return formatNumber(1000*d.Seconds()) + " ms"
}

func formatSpeed(one, other *timing) string {
	if ratio, ok := one.speedOver(other); ok {
		return formatRatio(ratio)
	}
	return ""
}

func formatRatio(ratio float64) string { return formatNumber(ratio) + "×" }

func formatBytes(n int64) string {
	switch {
	case n == 0:
		return ""
	case n < 1<<20:
		return formatNumber(float64(n)/(1<<10)) + " KiB"
	}
	return formatNumber(float64(n)/(1<<20)) + " MiB"
}

func formatNumber(x float64) string {
	if x >= 100 {
		return fmt.Sprintf("%.0f", x)
	}
	return fmt.Sprintf("%.3g", x)
}

func codeCell(script string) string { return "`" + strings.ReplaceAll(script, "|", `\|`) + "`" }
