package main

import (
	"fmt"
	"io"
	"math"
	"time"
)

// printTable prints a group as Markdown, and reports whether every answer was right.
// A ratio above 1 says that nacre is that many times as fast.
func printTable(w io.Writer, name string, rows []row) (allRight bool) {
	const layout = "| %-18s | %9s | %9s | %9s | %9s | %9s |\n"
	fmt.Fprintf(w, layout, name, "nacre", "bash -c", "ratio", "exec", "ratio")
	fmt.Fprintf(w, layout, "---", "---:", "---:", "---:", "---:", "---:")
	allRight = true
	var againstBash, againstExec geometricMean
	for _, r := range rows {
		allRight = allRight && !r.nacre.wrong && !r.exec.wrong && !r.bash.wrong
		fmt.Fprintf(w, layout, r.name, formatTiming(&r.nacre),
			formatTiming(&r.bash), againstBash.add(&r.bash, &r.nacre),
			formatTiming(&r.exec), againstExec.add(&r.exec, &r.nacre))
	}
	fmt.Fprintf(w, layout+"\n", "geometric mean", "", "", againstBash, "", againstExec)
	return allRight
}

func formatTiming(t *timing) string {
	switch {
	case len(t.runs) == 0:
		return ""
	case t.wrong:
		return "WRONG"
	}
	ms := float64(t.median()) / float64(time.Millisecond)
	if ms >= 1000 {
		return fmt.Sprintf("%.2f s", ms/1000)
	}
	return fmt.Sprintf("%.3g ms", ms)
}

type geometricMean struct {
	sumOfLogs float64
	count     int
}

// add counts and formats the ratio of two timings, unless either is missing or wrong.
func (g *geometricMean) add(other, nacre *timing) string {
	if len(other.runs) == 0 || other.wrong || nacre.wrong {
		return ""
	}
	ratio := float64(other.median()) / float64(nacre.median())
	g.sumOfLogs += math.Log(ratio)
	g.count++
	return formatRatio(ratio)
}

func (g geometricMean) String() string {
	if g.count == 0 {
		return ""
	}
	return formatRatio(math.Exp(g.sumOfLogs / float64(g.count)))
}

func formatRatio(ratio float64) string { return fmt.Sprintf("%.3g×", ratio) }
