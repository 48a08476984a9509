package grep

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

type ruleKind uint8

const (
	includeGlob ruleKind = iota
	excludeGlob
	excludeDir
	excludeFrom // until load replaces it with the file's globs
)

type nameRule struct {
	kind  ruleKind
	value string
}

// nameRules are the --include and --exclude options, in order.
type nameRules []nameRule

func (rules *nameRules) adder(kind ruleKind) func(string) error {
	return func(value string) error {
		if trimmed := strings.TrimRight(value, "/"); kind == excludeDir && trimmed != "" {
			value = trimmed
		}
		*rules = append(*rules, nameRule{kind, value})
		return nil
	}
}

func (rules *nameRules) load(p *command.Proc) error {
	var loaded nameRules
	for _, rule := range *rules {
		if rule.kind != excludeFrom {
			loaded = append(loaded, rule)
			continue
		}
		globs, err := readLines(p, rule.value)
		if err != nil {
			return err
		}
		for _, text := range globs {
			if text = strings.TrimRight(text, " \t\r"); text != "" {
				loaded = append(loaded, nameRule{excludeGlob, text})
			}
		}
	}
	*rules = loaded
	return nil
}

// exclude reports whether to skip name. The last rule that matches decides, and failing that the
// opposite of the first.
func (rules nameRules) exclude(name string) bool {
	for _, rule := range slices.Backward(rules) {
		// An operand may match from after any of its slashes.
		for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
			if glob.Match(rule.value, rest, 0) {
				return rule.kind != includeGlob
			}
		}
	}
	return len(rules) > 0 && rules[0].kind == includeGlob
}

func (s *search) operands() {
	switch {
	case len(s.p.Args) > 0:
		for _, name := range s.p.Args {
			s.operand(name)
		}
	case s.directories == actionRecurse:
		s.directory(".", "")
	default:
		s.operand("-")
	}
	s.queue.Flush()
}

func (s *search) operand(name string) {
	if name == "-" {
		s.queue.Flush()
		s.file(abi.Stdin, s.label, false)
		return
	}
	stat, err := s.p.Stat(name)
	switch {
	case err != nil:
		s.report(name, err.Error())
	case !stat.Mode.IsDir():
		if !s.fileRules.exclude(name) && (stat.Mode.IsRegular() || s.devices != actionSkip) {
			s.open(name, lines.IsPlainFile(name, &stat))
		}
	case s.dirRules.exclude(name), s.directories == actionSkip:
	case s.directories == actionRecurse:
		s.directory(name, strings.TrimRight(name, "/")+"/")
	default:
		s.open(name, false)
	}
}

// directory searches all below path. Prefix goes before the names of its entries.
func (s *search) directory(path, prefix string) {
	s.printer.names = s.naming != nameNever
	if s.followLinks {
		stat, err := s.p.Stat(path)
		if err == nil && slices.ContainsFunc(s.ancestors, func(above abi.Stat) bool { return above.SameFile(&stat) }) {
			if s.queue.Flush(); !s.silent {
				s.p.Warn(path + ": warning: recursive directory loop")
			}
			return
		}
		s.ancestors = append(s.ancestors, stat)
		defer func() { s.ancestors = s.ancestors[:len(s.ancestors)-1] }()
	}
	entries, err := s.p.ReadDir(path, false)
	if err != nil {
		s.report(path, err.Error())
	}
	for _, entry := range entries {
		s.entry(prefix, entry)
	}
}

func (s *search) entry(prefix string, entry abi.DirEntry) {
	if entry.Type.IsSymlink() {
		if !s.followLinks {
			return
		}
		stat, err := s.p.Stat(prefix + entry.Name)
		if err != nil {
			if !s.fileRules.exclude(entry.Name) {
				s.report(prefix+entry.Name, err.Error())
			}
			return
		}
		entry.Type = stat.Mode
	}
	switch {
	case entry.Type.IsDir():
		if !s.dirRules.exclude(entry.Name) {
			below := prefix + entry.Name + "/"
			s.directory(below[:len(below)-1], below)
		}
	case s.fileRules.exclude(entry.Name):
	case entry.Type.IsRegular(), s.devices == actionRead, s.devices == actionReadOperands && s.followLinks:
		s.open(prefix+entry.Name, entry.Type.IsRegular())
	}
}

func (s *search) open(path string, regular bool) {
	if regular {
		s.queue.Add(path)
	} else {
		s.queue.Flush()
		s.read(path, false)
	}
}

func (s *search) read(path string, regular bool) {
	fd, err := s.p.Open(path, abi.OpenRead, 0)
	if err != nil {
		s.report(path, err.Error())
		return
	}
	s.file(fd, path, regular)
	s.p.Close(fd)
}

func (s *search) report(name, problem string) {
	s.queue.Flush()
	if s.p.Status = 2; !s.silent {
		s.p.Warn(name + ": " + problem)
	}
}
