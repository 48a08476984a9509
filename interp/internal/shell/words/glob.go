package words

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/pattern"
)

// globber finds the paths that match a pattern.
type globber struct {
	x        *Expander
	segments []segment
	hidden   bool // wildcards match a leading dot
	matches  []string
}

// segment is the part of a pattern between slashes.
type segment struct {
	pattern   *pattern.Pattern // nil for a plain name
	name      string
	recursive bool // **
}

// Glob returns the paths that match a pattern.
func (x *Expander) Glob(text string) []string {
	g := globber{x: x, hidden: x.Options.Has(option.DotGlob)}
	g.parse(text, x.patternFlags())
	g.walk("", g.segments)
	slices.Sort(g.matches)
	return g.matches
}

// glob appends the paths that match text, or else the field itself.
func (x *Expander) glob(fields []string, text, field string) []string {
	flags := x.patternFlags()
	if x.Options.Has(option.NoCaseGlob) {
		flags |= pattern.IgnoreCase
	}
	ignore, _ := x.Value("GLOBIGNORE")
	g := globber{x: x, hidden: x.Options.Has(option.DotGlob) || ignore != "", matches: fields}
	if !g.parse(text, flags) {
		return append(fields, field)
	}
	g.walk("", g.segments)
	found := g.matches[len(fields):]
	if ignore != "" {
		found = slices.DeleteFunc(found, func(path string) bool { return x.isIgnored(path, ignore, flags) })
	}
	switch slices.Sort(found); {
	case len(found) > 0:
		return g.matches[:len(fields)+len(found)]
	case x.Options.Has(option.FailGlob):
		x.fail("no match: " + field)
	case x.Options.Has(option.NullGlob):
		return fields
	}
	return append(fields, field)
}

func (x *Expander) isIgnored(path, patterns string, flags pattern.Flags) bool {
	for patterns != "" {
		var text string
		text, patterns = cutPattern(patterns)
		if strings.Count(text, "/") == strings.Count(path, "/") && x.compilePattern(text, flags).Match(path) {
			return true
		}
	}
	return false
}

// cutPattern cuts a list at its first colon outside brackets.
func cutPattern(list string) (first, rest string) {
	depth := 0
	for i := 0; i < len(list); i++ {
		switch c := list[i]; {
		case c == '\\':
			i++
		case c == '[':
			depth++
		case c == ']' && depth > 0:
			depth--
		case c == ':' && depth == 0:
			return list[:i], list[i+1:]
		}
	}
	return list, ""
}

// parse reports whether text has a wildcard.
func (g *globber) parse(text string, flags pattern.Flags) (wild bool) {
	for text := range strings.SplitSeq(text, "/") {
		p := g.x.compilePattern(text, flags)
		if name, plain := p.Literal(); plain {
			if wild && g.segments[len(g.segments)-1] == (segment{}) { // slashes merge after a wildcard
				g.segments = g.segments[:len(g.segments)-1]
			}
			g.segments = append(g.segments, segment{name: name})
			continue
		}
		recursive := text == "**" && g.x.Options.Has(option.GlobStar)
		if n := len(g.segments); !recursive || n == 0 || !g.segments[n-1].recursive {
			g.segments = append(g.segments, segment{pattern: p, recursive: recursive})
		}
		wild = true
	}
	return wild
}

// walk matches segments below dir, which is empty or ends with a slash.
func (g *globber) walk(dir string, segments []segment) {
	switch first, rest := &segments[0], segments[1:]; {
	case first.recursive:
		if len(rest) == 0 && dir != "" && g.exists(dir) {
			g.matches = append(g.matches, g.topOfDescent(dir))
		}
		g.descend(dir, rest)
	case first.pattern != nil:
		g.scan(dir, first.pattern, rest)
	case len(rest) > 0:
		g.walk(dir+first.name+"/", rest)
	case g.exists(dir + first.name):
		g.matches = append(g.matches, dir+first.name)
	}
}

// topOfDescent returns dir as a final ** matches it: with its slash, unless a wildcard led to it.
func (g *globber) topOfDescent(dir string) string {
	if slices.ContainsFunc(g.segments[:len(g.segments)-1], func(s segment) bool { return s.pattern != nil }) {
		return strings.TrimSuffix(dir, "/")
	}
	return dir
}

func (g *globber) exists(path string) bool {
	_, err := g.x.Paths.Lstat(path)
	return err == nil
}

func (g *globber) list(dir string) []abi.DirEntry {
	if dir == "" {
		dir = "."
	}
	entries, _ := g.x.Paths.ReadDir(dir, false) // what cannot be read has no matches
	return entries
}

func (g *globber) scan(dir string, p *pattern.Pattern, rest []segment) {
	entries := g.list(dir)
	if p.NamesDot() && !g.x.Options.Has(option.GlobSkipDots) {
		entries = append(entries, abi.DirEntry{Name: ".", Type: abi.ModeDir}, abi.DirEntry{Name: "..", Type: abi.ModeDir})
	}
	for _, entry := range entries {
		switch {
		case entry.Name[0] == '.' && !g.hidden && !p.NamesDot(), !p.Match(entry.Name):
		case len(rest) == 0:
			g.matches = append(g.matches, dir+entry.Name)
		case entry.Type.IsDir() || entry.Type.IsSymlink():
			g.walk(dir+entry.Name+"/", rest)
		}
	}
}

// descend matches rest in dir and in every directory below it, without following links.
func (g *globber) descend(dir string, rest []segment) {
	if len(rest) > 0 {
		g.walk(dir, rest)
	}
	for _, entry := range g.list(dir) {
		if entry.Name[0] == '.' && !g.hidden {
			continue
		}
		if len(rest) == 0 {
			g.matches = append(g.matches, dir+entry.Name)
		}
		if entry.Type.IsDir() {
			g.descend(dir+entry.Name+"/", rest)
		} else if entry.Type.IsSymlink() && len(rest) == 1 && rest[0] == (segment{}) {
			g.walk(dir+entry.Name+"/", rest)
		}
	}
}
