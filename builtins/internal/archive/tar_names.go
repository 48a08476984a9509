package archive

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// choice is an option that is on, off, or left to a default that depends on its use.
type choice int8

const (
	no  choice = -1
	yes choice = 1
)

func (c choice) or(fallback bool) bool { return c == yes || c == 0 && fallback }

// tarContext holds the options that apply only to the names after them.
type tarContext struct {
	dir                         string
	exclusions                  []tarPattern
	wildcards, anchored         choice
	foldCase, flat, null, slash bool // slash says that no wildcard matches one
}

// tarOperand is a name, or a file that lists names.
type tarOperand struct {
	tarContext
	name          string
	isList, found bool
}

// tarPattern selects members.
type tarPattern struct {
	text                string
	flags               glob.Flags
	wildcards, anchored bool
	isList              bool
}

func (o *tarOptions) declareNames(d *command.Decl) {
	c := &o.context
	add := func(name string, isList bool) {
		o.operands, o.unused = append(o.operands, tarOperand{tarContext: *c, name: name, isList: isList}), nil
	}
	exclude := func(option string, isList bool) func(string) error {
		return func(value string) error {
			pattern := c.pattern(value, true)
			pattern.isList = isList
			c.exclusions, o.unused = append(c.exclusions, pattern), append(o.unused, option+" "+command.QuoteValue(value))
			return nil
		}
	}
	d.EachOperand(func(name string) { add(name, false) })
	d.Flag("-C, --directory=DIR", "take the names that follow as within DIR").Func(func(dir string) error {
		c.dir, o.unused = c.path(dir), append(o.unused, "-C "+command.QuoteValue(dir))
		return nil
	})
	d.Flag("-T, --files-from=FILE", "read names from FILE").Func(func(name string) error {
		add(name, true)
		return nil
	})
	d.Flag("--null", "the names of -T end with NUL").On(&c.null)
	d.Flag("--exclude=PATTERN", "leave out what matches PATTERN").Func(exclude("--exclude", false))
	d.Flag("-X, --exclude-from=FILE", "read such patterns from FILE").Func(exclude("-X", true))
	d.Flag("--exclude-vcs", "leave out the files of version control").Do(func() {
		for name := range strings.FieldsSeq("CVS .cvsignore RCS SCCS .svn .git .gitignore .gitattributes .gitmodules " +
			".arch-ids {arch} =RELEASE-ID =meta-update =update .bzr .bzrignore .bzrtags .hg .hgignore .hgtags _darcs") {
			c.exclusions = append(c.exclusions, tarPattern{text: name, flags: glob.LeadingDir})
		}
	})
	command.Set(d.Flag("--wildcards", "take members' names as patterns"), &c.wildcards, yes)
	command.Set(d.Flag("--no-wildcards", "take patterns literally"), &c.wildcards, no)
	command.Set(d.Flag("--anchored", "match patterns at the start of a name"), &c.anchored, yes)
	command.Set(d.Flag("--no-anchored", "match them after any slash too"), &c.anchored, no)
	d.Flag("--wildcards-match-slash", "let wildcards match a slash (the default)").Off(&c.slash)
	d.Flag("--no-wildcards-match-slash", "do not").On(&c.slash)
	d.Flag("--ignore-case", "match letters in either case").On(&c.foldCase)
	d.Flag("--no-recursion", "do not go into directories").On(&c.flat)
	d.Flag("--recursion", "go into directories (the default)").Off(&c.flat)
}

// path returns where a name leads from the directory of -C.
func (c *tarContext) path(name string) string {
	if c.dir == "" || strings.HasPrefix(name, "/") {
		return name
	}
	return pathname.Join(c.dir, name)
}

func (c *tarContext) pattern(text string, excluding bool) tarPattern {
	p := tarPattern{text: text, wildcards: c.wildcards.or(excluding), anchored: c.anchored.or(!excluding)}
	if !c.flat {
		p.flags |= glob.LeadingDir
	}
	if c.slash {
		p.flags |= glob.Pathname
	}
	if c.foldCase {
		p.flags |= glob.CaseFold
	}
	return p
}

func (p *tarPattern) matches(name string) bool {
	for more := true; more; more = more && !p.anchored {
		if p.matchesStart(name) {
			return true
		}
		_, name, more = strings.Cut(name, "/")
	}
	return false
}

func (p *tarPattern) matchesStart(name string) bool {
	if p.wildcards {
		return glob.Match(p.text, name, p.flags)
	}
	if n := len(p.text); len(name) > n && name[n] == '/' && p.flags&glob.LeadingDir != 0 {
		name = name[:n]
	}
	return name == p.text || p.flags&glob.CaseFold != 0 && strings.EqualFold(name, p.text)
}

func (c *tarContext) excludes(name string) bool {
	return slices.ContainsFunc(c.exclusions, func(p tarPattern) bool { return p.matches(name) })
}

// readList returns the entries of a file, but for the empty ones.
func readList(p *command.Proc, name string, delimiter byte) (entries []string, err error) {
	in, err := p.OpenInput(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	for line, more := in.BareLine(delimiter); more; line, more = in.BareLine(delimiter) {
		if len(line) > 0 {
			entries = append(entries, string(line))
		}
	}
	return entries, in.Err()
}

// readExclusions replaces each file of patterns by those. An operand's exclusions are a prefix of all.
func (o *tarOptions) readExclusions(p *command.Proc) error {
	var all []tarPattern
	ends := []int{0}
	for _, pattern := range o.context.exclusions {
		texts := []string{pattern.text}
		if pattern.isList {
			var err error
			if texts, err = readList(p, pattern.text, '\n'); err != nil {
				return command.Exitf(tarFailure, "%s: %v\ntar: Error is not recoverable: exiting now", escaped(pattern.text), err)
			}
		}
		for _, pattern.text = range texts {
			all = append(all, pattern)
		}
		ends = append(ends, len(all))
	}
	for i := range o.operands {
		o.operands[i].exclusions = all[:ends[len(o.operands[i].exclusions)]]
	}
	o.context.exclusions = all
	return nil
}

// readNameLists replaces each file of names by those.
func (c *tar) readNameLists() error {
	var all []tarOperand
	for _, operand := range c.operands {
		names, delimiter := []string{operand.name}, byte('\n')
		if operand.null {
			delimiter = 0
		}
		if operand.isList {
			var err error
			if names, err = readList(c.p, operand.name, delimiter); err != nil {
				return cannot(operand.name, "stat", err)
			}
		}
		for _, operand.name = range names {
			if operand.isList && !operand.null && operand.name[0] == '-' {
				c.p.Abort(c.p.Conclude(command.Unsupported("an option in the file of -T", "give it on the command line, or start a name with ./")))
			}
			all = append(all, operand)
		}
	}
	c.operands = all
	return nil
}
