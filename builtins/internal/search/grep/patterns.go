package grep

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/search/lines"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// patterns are the lines of all the -e and -f options.
type patterns struct {
	texts []string
	files []patternFile
}

// patternFile says that texts[from:to] came from a file.
type patternFile struct {
	name     string
	from, to int
}

// readPatterns gathers the patterns, from the first operand if no option gave any.
func (c *grep) readPatterns(p *command.Proc) (patterns, error) {
	var all patterns
	if c.sources == nil {
		if len(p.Args) == 0 {
			return all, command.Usagef("")
		}
		all.texts, p.Args = strings.Split(p.Args[0], "\n"), p.Args[1:]
	}
	for _, source := range c.sources {
		if !source.file {
			all.texts = append(all.texts, strings.Split(source.value, "\n")...)
			continue
		}
		texts, err := readLines(p, source.value)
		if err != nil {
			return all, err
		}
		all.files = append(all.files, patternFile{source.value, len(all.texts), len(all.texts) + len(texts)})
		all.texts = append(all.texts, texts...)
	}
	return all, nil
}

func readLines(p *command.Proc, name string) ([]string, error) {
	texts, err := lines.ReadAll(p, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return texts, nil
}

func (ps *patterns) compile(options regex.Options) (*regex.Regexp, error) {
	if options.Syntax == regex.Perl && slices.ContainsFunc(ps.texts, func(text string) bool { return text != ps.texts[0] }) {
		return nil, errors.New("the -P option only supports a single pattern")
	}
	re, err := regex.CompileAny(ps.texts, options)
	fault, failed := errors.AsType[*regex.Error](err)
	switch {
	case !failed:
		return re, nil
	case fault.Unsupported:
		return nil, command.Unsupported(fault.Message, "write the pattern without it")
	}
	index := slices.Index(ps.texts, fault.Pattern)
	for _, file := range ps.files {
		if file.from <= index && index < file.to && options.Syntax != regex.Perl {
			return nil, fmt.Errorf("%s:%d: %w", file.name, index-file.from+1, err)
		}
	}
	return nil, err
}
