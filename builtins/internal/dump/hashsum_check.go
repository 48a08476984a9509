package dump

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

type verbosity uint8

const (
	allResults verbosity = iota
	failuresOnly
	statusOnly
	withWarnings
)

// checker verifies files against lists of their digests.
type checker struct {
	algorithm             bulk.Algorithm
	anyTag                bool // each line names its algorithm
	verbosity             verbosity
	ignoreMissing, strict bool
	// The first untagged line decides whether all have a mark before their names, since a name can
	// itself begin with one.
	marked, unmarked bool
}

// tally counts the lines of a list by their outcome.
type tally struct{ sound, malformed, unreadable, mismatched, matched int }

func (c *checker) checkLists(p *command.Proc) {
	for list := range p.Inputs() {
		title := command.QuoteIfNeeded(list.Name)
		if list.Name == "-" {
			title = "'standard input'"
		}
		var t tally
		for number := 1; ; number++ {
			line, more := list.BareLine('\n')
			if !more {
				break
			}
			text := strings.TrimSuffix(string(line), "\r")
			if text == "" || text[0] == '#' {
				continue
			}
			if sum, name, ok := c.parse(text); ok && (name != "-" || list.Name != "-") {
				t.sound++
				c.verify(p, &t, sum, name)
			} else if t.malformed++; c.verbosity == withWarnings {
				p.Warnf("%s: %d: improperly formatted %s checksum line", title, number, algorithmTags[c.algorithm])
			}
		}
		if list.Err() == nil {
			c.conclude(p, t, title)
		}
	}
}

func (c *checker) parse(line string) (sum, name string, ok bool) {
	line, escaped := strings.CutPrefix(strings.TrimLeft(line, " \t"), `\`)
	tag, rest, _ := strings.Cut(line, "(")
	i := slices.Index(algorithmTags[:], strings.TrimSuffix(tag, " "))
	if c.anyTag && i >= 0 {
		c.algorithm = bulk.Algorithm(i)
	}
	switch end := strings.LastIndexByte(rest, ')'); {
	case i == int(c.algorithm) && end >= 0:
		sum, ok = strings.CutPrefix(strings.TrimLeft(rest[end+1:], " \t"), "=")
		sum, name = strings.TrimLeft(sum, " \t"), rest[:end]
		ok = ok && c.isDigest(sum)
	case !c.anyTag:
		sum, name, ok = c.parseUntagged(line)
	}
	if ok && escaped {
		name, ok = unescapeName(name)
	}
	return sum, name, ok
}

func (c *checker) isDigest(text string) bool {
	return len(text) == 2*c.algorithm.Size() && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

func (c *checker) parseUntagged(line string) (sum, name string, ok bool) {
	end := strings.IndexAny(line, " \t")
	if end < 0 || end+1 == len(line) || !c.isDigest(line[:end]) {
		return "", "", false
	}
	sum, name = line[:end], line[end+1:]
	if len(name) == 1 || name[0] != ' ' && name[0] != '*' || c.unmarked {
		c.unmarked = !c.marked
		return sum, name, c.unmarked
	}
	c.marked = true
	return sum, name[1:], true
}

func (c *checker) verify(p *command.Proc, t *tally, want, name string) {
	var got string
	in, err := p.OpenInput(name)
	if err == nil {
		got, err = digestOf(c.algorithm, in), in.Err()
		in.Close()
	}
	var outcome string
	switch {
	case err == abi.ENOENT && c.ignoreMissing:
		return
	case err != nil:
		p.Warn(command.FileError(name, err).Error())
		t.unreadable++
		outcome = "FAILED open or read"
	case !strings.EqualFold(got, want):
		t.mismatched++
		outcome = "FAILED"
	default:
		if t.matched++; c.verbosity == failuresOnly {
			return
		}
		outcome = "OK"
	}
	if strings.Contains(name, "\n") {
		name = `\` + escapeName(name)
	}
	if c.verbosity != statusOnly {
		p.Out.WriteString(name + ": " + outcome + "\n")
	}
}

func (c *checker) conclude(p *command.Proc, t tally, title string) {
	if t.matched == 0 || t.mismatched+t.unreadable > 0 || c.strict && t.malformed > 0 {
		p.Status = 1
	}
	warn := func(n int, one, many, what string) {
		if n == 1 {
			p.Warnf("WARNING: 1 %s %s", one, what)
		} else if n > 1 {
			p.Warnf("WARNING: %d %s %s", n, many, what)
		}
	}
	switch {
	case t.sound == 0:
		p.Warn(title + ": no properly formatted checksum lines found")
	case c.verbosity != statusOnly:
		warn(t.malformed, "line is", "lines are", "improperly formatted")
		warn(t.unreadable, "listed file", "listed files", "could not be read")
		warn(t.mismatched, "computed checksum", "computed checksums", "did NOT match")
		if c.ignoreMissing && t.matched == 0 {
			p.Warn(title + ": no file was verified")
		}
	}
}
