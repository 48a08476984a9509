package tree

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/internal/abi"
)

// attribute is a fact about a file, for JSON or XML.
type attribute struct {
	name, value string
	numeric     bool
}

func (c *tree) attributes(n *node) []attribute {
	list := []attribute{{name: "name", value: c.label(n)}}
	add := func(shown bool, name, value string, numeric bool) {
		if shown && n.stat.Mode != 0 {
			list = append(list, attribute{name, value, numeric})
		}
	}
	add(n.target != "", "target", n.target, false)
	if !c.hasDetails() {
		return list
	}
	add(c.inode, "inode", strconv.FormatUint(n.stat.Ino, 10), true)
	add(c.device, "dev", strconv.FormatUint(n.stat.Dev, 10), true)
	add(c.mode, "mode", fmt.Sprintf("%04o", n.stat.Mode.Perm()), false)
	add(c.mode, "prot", filemode.String(n.stat.Mode), false)
	add(c.user, "user", abi.UserName, false)
	add(c.group, "group", abi.UserName, false)
	if c.sizeBase > 0 && c.format == asJSON {
		add(c.size, "size", strings.TrimSpace(c.formatSize(n.stat.Size)), false)
	} else {
		add(c.size, "size", strconv.FormatInt(n.stat.Size, 10), true)
	}
	if c.date {
		add(true, "time", c.formatTime(n), false)
	}
	return list
}

func typeName(m abi.Mode) string {
	return [...]string{"unknown", "file", "directory", "link", "char", "block", "socket", "fifo"}[strings.IndexByte("?-dlcbsp", filemode.TypeLetter(m))]
}

// counts returns the facts of the final report.
func (c *tree) counts(roots []*node) (list []attribute) {
	if c.totals {
		list = append(list, attribute{"size", strconv.FormatInt(totalSize(roots), 10), true})
	}
	list = append(list, attribute{"directories", strconv.Itoa(c.dirs), true})
	if !c.dirsOnly {
		list = append(list, attribute{"files", strconv.Itoa(c.files), true})
	}
	return list
}

// newLine starts a line at a depth, unless -i is given.
func (c *tree) newLine(depth int) {
	if !c.noIndent {
		c.out.WriteByte('\n')
		c.out.Repeat(' ', 2*depth)
	}
}

func (c *tree) printJSON(roots []*node) {
	c.out.WriteByte('[')
	c.printJSONNodes(roots, 1)
	c.newLine(0)
	if !c.noReport {
		c.out.WriteByte(',')
		c.newLine(1)
		c.openJSONObject("report", c.counts(roots))
		c.out.WriteByte('}')
	}
	c.newLine(0)
	c.out.WriteString("]\n")
}

func (c *tree) printJSONNodes(nodes []*node, depth int) {
	for i, n := range nodes {
		if i > 0 {
			c.out.WriteByte(',')
		}
		c.newLine(depth)
		c.openJSONObject(typeName(n.stat.Mode), c.attributes(n))
		if n.remark != "" || len(n.children) > 0 {
			c.out.WriteString(`,"contents":[`)
			if n.remark != "" {
				c.out.WriteString(`{"error": "` + n.remark + `"}`)
			}
			c.printJSONNodes(n.children, depth+1)
			c.newLine(depth)
			c.out.WriteByte(']')
		}
		c.out.WriteByte('}')
	}
}

func (c *tree) openJSONObject(kind string, attributes []attribute) {
	c.out.WriteString(`{"type":"` + kind + `"`)
	for _, a := range attributes {
		if c.out.WriteString(`,"` + a.name + `":`); a.numeric {
			c.out.WriteString(a.value)
		} else {
			c.printJSONString(a.value)
		}
	}
}

func (c *tree) printJSONString(text string) {
	c.out.WriteByte('"')
	for _, b := range []byte(text) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			c.out.Write([]byte{'\\', `"\bfnrt`[i]})
		} else if b < ' ' {
			c.out.Printf(`\u%04x`, b)
		} else {
			c.out.WriteByte(b)
		}
	}
	c.out.WriteByte('"')
}

func (c *tree) printXML(roots []*node) {
	c.out.WriteString(`<?xml version="1.0" encoding="UTF-8"?>`)
	c.newLine(0)
	c.out.WriteString("<tree>")
	c.printXMLNodes(roots, 1, strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;"))
	if !c.noReport {
		c.newLine(1)
		c.out.WriteString("<report>")
		for _, a := range c.counts(roots) {
			c.newLine(2)
			c.out.WriteString("<" + a.name + ">" + a.value + "</" + a.name + ">")
		}
		c.newLine(1)
		c.out.WriteString("</report>")
	}
	c.newLine(0)
	c.out.WriteString("</tree>\n")
}

func (c *tree) printXMLNodes(nodes []*node, depth int, escaper *strings.Replacer) {
	for _, n := range nodes {
		c.newLine(depth)
		c.out.WriteString("<" + typeName(n.stat.Mode))
		for _, a := range c.attributes(n) {
			c.out.WriteString(" " + a.name + `="` + escaper.Replace(a.value) + `"`)
		}
		if c.out.WriteByte('>'); n.remark != "" {
			c.out.WriteString("<error>" + n.remark + "</error>")
		}
		if c.printXMLNodes(n.children, depth+1, escaper); len(n.children) > 0 || depth == 1 {
			c.newLine(depth)
		}
		c.out.WriteString("</" + typeName(n.stat.Mode) + ">")
	}
}
