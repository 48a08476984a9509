package repo

import (
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ignore"
)

// Pathspec selects paths. The empty one selects all.
type Pathspec []PathPattern

// PathPattern is one argument of a pathspec.
type PathPattern struct {
	// Original is the argument, and Text what it matches, from the top of the work tree.
	Original, Text string
	Exclude        bool

	plain int // how much of Text has no wildcard
	flags ignore.Flags
}

// LiteralPathspec selects one path, given from the top of the work tree, and all below it.
func LiteralPathspec(name string) Pathspec {
	return Pathspec{{Original: name, Text: name, plain: len(name)}}
}

// Pathspec parses arguments, which are relative to the working directory and may have magic.
func (r *Repo) Pathspec(args []string) (spec Pathspec) {
	for _, arg := range args {
		spec = append(spec, r.pathPattern(arg))
	}
	if len(spec) > 0 && !slices.ContainsFunc(spec, func(p PathPattern) bool { return !p.Exclude }) {
		spec = append(spec, LiteralPathspec(r.Prefix)...)
	}
	return spec
}

// PathspecOrCwd is Pathspec for commands that keep to the working directory unless told otherwise.
func (r *Repo) PathspecOrCwd(args []string) Pathspec {
	if len(args) == 0 && r.Prefix != "" {
		return LiteralPathspec(r.Prefix)
	}
	return r.Pathspec(args)
}

func (r *Repo) pathPattern(arg string) PathPattern {
	if arg == "" {
		Dief("empty string is not a valid pathspec. please use . instead if you meant to match all paths")
	}
	p := PathPattern{Original: arg, Text: arg}
	asked := func(variable string) bool {
		on, _ := ParseBool(r.p.Getenv(variable))
		return on
	}
	literal := asked("GIT_LITERAL_PATHSPECS") || r.options.LiteralPathspecs
	var magic []string
	if !literal {
		magic, p.Text = cutMagic(arg)
	}
	if asked("GIT_ICASE_PATHSPECS") {
		magic = append(magic, "icase")
	}
	if asked("GIT_GLOB_PATHSPECS") {
		magic = append(magic, "glob")
	}
	literal = literal || asked("GIT_NOGLOB_PATHSPECS") && !slices.Contains(magic, "glob")
	top := false
	for _, word := range magic {
		switch word {
		case "":
		case "top":
			top = true
		case "exclude":
			p.Exclude = true
		case "literal":
			literal = true
		case "glob":
			p.flags |= ignore.Pathname
		case "icase":
			p.flags |= ignore.CaseFold
		default:
			if strings.HasPrefix(word, "attr:") {
				DieUnsupported("the pathspec magic 'attr'", "name the paths")
			}
			Dief("Invalid pathspec magic '%s' in '%s'", word, arg)
		}
	}
	if !top {
		p.Text = r.FromCwd(p.Text)
	}
	p.plain = len(p.Text)
	skipped := 0
	if !top && strings.HasPrefix(p.Text, r.Prefix) {
		skipped = len(r.Prefix)
	}
	if wild := strings.IndexAny(p.Text[skipped:], `*?[\`); wild >= 0 && !literal {
		p.plain = skipped + wild
	}
	return p
}

func cutMagic(arg string) (magic []string, rest string) {
	if long, ok := strings.CutPrefix(arg, ":("); ok {
		words, rest, closed := strings.Cut(long, ")")
		if !closed {
			Dief("Missing ')' at the end of pathspec magic in '%s'", arg)
		}
		return strings.Split(words, ","), rest
	}
	rest, ok := strings.CutPrefix(arg, ":")
	if !ok {
		return nil, arg
	}
	for ; rest != ""; rest = rest[1:] {
		switch rest[0] {
		case '/':
			magic = append(magic, "top")
		case '!', '^':
			magic = append(magic, "exclude")
		default:
			return magic, strings.TrimPrefix(rest, ":")
		}
	}
	return magic, ""
}

// FromCwd turns a path that a user gave into one from the top of the work tree. The result ends in
// a slash if the path can only be a directory.
func (r *Repo) FromCwd(name string) string {
	clean := path.Clean(r.Prefix + name)
	inside := clean != ".." && !strings.HasPrefix(clean, "../")
	if path.IsAbs(name) {
		if clean, inside = strings.CutPrefix(path.Clean(name)+"/", r.Abs("")); !inside {
			clean, inside = strings.CutPrefix(r.resolved(name)+"/", r.Abs(""))
		}
		clean = path.Clean(clean)
	}
	if !inside {
		Dief("%s: '%[1]s' is outside repository at '%s'", name, r.WorkTree)
	}
	if clean == "." {
		return ""
	}
	if last := name[strings.LastIndexByte(name, '/')+1:]; last == "" || last == "." || last == ".." {
		return clean + "/"
	}
	return clean
}

// IsLiteral reports whether the pattern has no wildcard and heeds case.
func (p *PathPattern) IsLiteral() bool { return p.plain == len(p.Text) && p.flags&ignore.CaseFold == 0 }

func (p *PathPattern) hasPrefix(text, prefix string) bool {
	if p.flags&ignore.CaseFold != 0 {
		return len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix)
	}
	return strings.HasPrefix(text, prefix)
}

// Match reports whether the pattern covers a path, be it to exclude it.
func (p *PathPattern) Match(name string, isDir bool) bool {
	n := len(p.Text)
	switch {
	case p.hasPrefix(name, p.Text) && (n == 0 || n == len(name) || p.Text[n-1] == '/' || name[n] == '/'):
		return true
	case isDir && n == len(name)+1 && p.Text[n-1] == '/' && p.hasPrefix(p.Text, name):
		return true
	case p.plain == n || !p.hasPrefix(name, p.Text[:p.plain]):
		return false
	}
	from := strings.LastIndexByte(p.Text[:p.plain], '/') + 1
	return ignore.Wildmatch(p.Text[from:], name[from:], p.flags)
}

// Match reports whether a path is selected. A submodule counts as a directory.
func (spec Pathspec) Match(name string, isDir bool) bool {
	selected := len(spec) == 0
	for i := range spec {
		if p := &spec[i]; (p.Exclude || !selected) && p.Match(name, isDir) {
			if p.Exclude {
				return false
			}
			selected = true
		}
	}
	return selected
}

// Enters reports whether anything below a directory, which ends in a slash, may be selected.
func (spec Pathspec) Enters(dir string) bool {
	for i := range spec {
		p := &spec[i]
		plain := p.Text[:p.plain]
		if !p.Exclude && (p.hasPrefix(plain, dir) || p.plain < len(p.Text) && p.hasPrefix(dir, plain) || p.Match(dir, true)) {
			return true
		}
	}
	return len(spec) == 0
}
