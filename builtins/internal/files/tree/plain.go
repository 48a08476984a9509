package tree

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// lines are the pieces with which the tree is drawn.
type lines struct{ branch, lastBranch, trunk, gap string }

func (c *tree) lines() lines {
	switch charset := strings.ToUpper(c.charset); {
	case c.noIndent:
		return lines{}
	case charset == "UTF-8" || charset == "UTF8" || charset == "" && c.p.UTF8():
		return lines{"├── ", "└── ", "│\u00a0\u00a0 ", "    "}
	}
	return lines{"|-- ", "`-- ", "|   ", "    "}
}

func (c *tree) printPlain(roots []*node) {
	lines := c.lines()
	for _, root := range roots {
		c.printNode(root, &lines, "", "")
	}
	if c.noReport {
		return
	}
	c.out.WriteByte('\n')
	if c.totals {
		unit := " bytes"
		if c.sizeBase > 0 {
			unit = ""
		}
		c.out.WriteString(" " + c.formatSize(totalSize(roots)) + unit + " used in ")
	}
	c.out.WriteString(countOf(c.dirs, "directory", "directories"))
	if !c.dirsOnly {
		c.out.WriteString(", " + countOf(c.files, "file", "files"))
	}
	c.out.WriteByte('\n')
}

func totalSize(roots []*node) (size int64) {
	for _, root := range roots {
		size += root.stat.Size
	}
	return size
}

func countOf(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// printNode puts lead before n, and indent before all that is below it.
func (c *tree) printNode(n *node, l *lines, lead, indent string) {
	details := c.details(n)
	if c.metaFirst {
		lead, details = details, lead
	}
	c.out.WriteString(lead)
	c.out.WriteString(details)
	c.out.WriteString(c.show(c.label(n)))
	if n.target != "" {
		c.out.WriteString(" -> " + c.show(n.target))
	}
	if c.marks && !(c.dirsOnly && n.isDir()) {
		c.out.WriteString(filemode.Indicator(n.targetMode))
	}
	if n.remark != "" {
		c.out.WriteString("  [" + n.remark + "]")
	}
	c.out.WriteByte('\n')
	if len(n.children) == 0 {
		return
	}
	last := len(n.children) - 1
	lead, below := indent+l.branch, indent+l.trunk
	for _, child := range n.children[:last] {
		c.printNode(child, l, lead, below)
	}
	c.printNode(n.children[last], l, indent+l.lastBranch, indent+l.gap)
}

func (c *tree) label(n *node) string {
	if c.fullPath {
		return n.path
	}
	return n.name
}

func (c *tree) show(name string) string {
	if c.questionMarks && !c.rawNames {
		name = quoting.HideUnprintable(name, '?')
	}
	for i := 0; i < len(name) && !c.rawNames; {
		size, columns := width.First(name[i:])
		if columns < 0 {
			name, size = fmt.Sprintf("%s\\%03o%s", name[:i], name[i], name[i+1:]), len(`\000`)
		}
		i += size
	}
	if c.quoteNames {
		return `"` + name + `"`
	}
	return name
}

func (o *options) hasDetails() bool {
	return o.inode || o.device || o.mode || o.user || o.group || o.size || o.date
}

func (c *tree) details(n *node) string {
	if !c.hasDetails() || n.stat.Mode == 0 {
		return ""
	}
	var fields []string
	if c.inode {
		fields = append(fields, fmt.Sprintf("%7d", n.stat.Ino))
	}
	if c.device {
		fields = append(fields, fmt.Sprintf("%3d", n.stat.Dev))
	}
	if c.mode {
		fields = append(fields, filemode.String(n.stat.Mode))
	}
	for _, shown := range [...]bool{c.user, c.group} {
		if shown {
			fields = append(fields, fmt.Sprintf("%-8s", abi.UserName))
		}
	}
	if c.size {
		fields = append(fields, c.formatSize(n.stat.Size))
	}
	if c.date {
		fields = append(fields, c.formatTime(n))
	}
	return "[" + strings.Join(fields, " ") + "]  "
}

func (c *tree) formatSize(size int64) string {
	base, prefixes := c.sizeBase, "KMGTPE"
	switch {
	case base == 0:
		return fmt.Sprintf("%11d", size)
	case size < base:
		return fmt.Sprintf("%4d", size)
	case base == 1000:
		prefixes = "kMGTPE"
	}
	for ; size >= base*base; size /= base {
		prefixes = prefixes[1:]
	}
	decimals := 1
	if size/base >= 10 {
		decimals = 0
	}
	return fmt.Sprintf("%3.*f%c", decimals, float32(size)/float32(base), prefixes[0])
}

func (c *tree) formatTime(n *node) string {
	const halfYear = 6 * 31 * 24 * time.Hour
	at := n.stat.Mtime
	if c.changeTime {
		at = n.stat.Ctime
	}
	t := time.Unix(0, at).In(c.now.Location())
	switch age := c.now.Sub(t); {
	case c.timeFormat != "":
		return timefmt.Format(c.timeFormat, t)
	case age < 0 || age > halfYear:
		return timefmt.Format("%b %e  %Y", t)
	}
	return timefmt.Format("%b %e %R", t)
}
