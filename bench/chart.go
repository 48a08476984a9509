package main

import (
	"bytes"
	"fmt"
	"html"
	"math"
	"slices"
)

// The chart's measures, in pixels.
const chartWidth, plotLeft, plotRight, plotTop, rowHeight = 760, 150, 730, 84, 19

// ink, like the colours of the marks, is of middle lightness, so that it shows on a light page and on a dark one.
const ink = "#7d8590"

// marks tell the contenders apart by shape as well as by colour. The last is drawn on top.
var marks = []struct{ contender, shape string }{
	{"gbash", `<path d="M0-5L5 4H-5Z" fill="#b567d6"`},
	{"just-bash", `<rect x="-4" y="-4" width="8" height="8" fill="#d9822b"`},
	{"bashkit", `<path d="M0-5.5L5.5 0L0 5.5L-5.5 0Z" fill="#2da47c"`},
	{nacre, `<circle r="5.5" fill="#2f81f7"`},
}

type chart struct{ bytes.Buffer }

func (c *chart) text(x, y float64, attributes, text string) {
	fmt.Fprintf(c, `<text x="%.0f" y="%.0f" %s>%s</text>`+"\n", x, y+4, attributes, html.EscapeString(text))
}

func (c *chart) line(x1, y1, x2, y2, opacity float64) {
	fmt.Fprintf(c, `<path d="M%.0f %.0fL%.0f %.0f" stroke="%s" stroke-opacity="%g"/>`+"\n", x1, y1, x2, y2, ink, opacity)
}

func (c *chart) mark(shape string, x, y float64) {
	fmt.Fprintf(c, `%s transform="translate(%.1f %.0f)"/>`+"\n", shape, x, y)
}

// powers returns the powers of ten between which every contender's speed over bash's lies.
func powers(groups []*results) (least, most int) {
	least, most = -1, 1
	for _, g := range groups {
		for _, m := range marks {
			ratios, _ := g.ratios(m.contender, bash)
			for _, ratio := range ratios {
				least, most = min(least, int(math.Floor(math.Log10(ratio)))), max(most, int(math.Ceil(math.Log10(ratio))))
			}
		}
	}
	return least, most
}

// drawChart returns an SVG of each contender's speed over bash's, with a row for each workload.
func drawChart(groups []*results) []byte {
	leastPower, mostPower := powers(groups)
	xOf := func(ratio float64) float64 {
		return plotLeft + (math.Log10(ratio)-float64(leastPower))/float64(mostPower-leastPower)*(plotRight-plotLeft)
	}
	var c chart
	c.text(8, 14, `font-size="15" font-weight="bold"`, "Speed over bash -c with the real tools")
	c.text(8, 34, "", "Further right is faster. No mark: a wrong answer, a failure, or over "+formatDuration(patience)+".")
	x := 450.0
	for _, m := range slices.Backward(marks) {
		if len(groups) > 0 && slices.Contains(groups[0].contenders, m.contender) {
			c.mark(m.shape, x, 14)
			c.text(x+10, 14, "", m.contender)
			x += 32 + 7*float64(len(m.contender))
		}
	}
	y := float64(plotTop)
	for _, g := range groups {
		c.text(8, y, `font-weight="bold"`, g.name)
		for i, timings := range g.timings {
			y += rowHeight
			c.text(20, y, "", g.workloads[i].Name)
			c.line(plotLeft, y, plotRight, y, 0.15)
			for _, m := range marks {
				if ratio, ok := timings[m.contender].speedOver(timings[bash]); ok {
					c.mark(m.shape, xOf(ratio), y)
				}
			}
		}
		y += 1.5 * rowHeight
	}
	for power := leastPower; power <= mostPower; power++ {
		ratio := math.Pow10(power)
		label, opacity := formatRatio(ratio), 0.3
		if power == 0 {
			label, opacity = bash, 1
		}
		c.text(xOf(ratio), plotTop-16, `text-anchor="middle"`, label)
		c.line(xOf(ratio), plotTop-4, xOf(ratio), y-rowHeight, opacity)
	}
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%.0f" viewBox="0 0 %[1]d %.0[2]f" font-family="sans-serif" font-size="12" fill="%s">`+"\n%s</svg>\n",
		chartWidth, y, ink, c.Bytes())
}
