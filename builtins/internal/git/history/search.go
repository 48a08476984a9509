package history

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// search is the options that choose commits by their text.
type search struct {
	authors, committers, messages []string
	// syntax is a value of grep.patternType.
	syntax                       string
	ignoreCase, allMatch, invert bool
}

func (s *search) declare(d *command.Decl) {
	d.Flag("--author=REGEX", "list only commits whose author matches").Strings(&s.authors)
	d.Flag("--committer=REGEX", "list only commits whose committer matches").Strings(&s.committers)
	d.Flag("--grep=REGEX", "list only commits whose message matches").Strings(&s.messages)
	d.Flag("--all-match", "require every --grep to match").On(&s.allMatch)
	d.Flag("--invert-grep", "list the commits whose message does not match").On(&s.invert)
	d.Flag("-i, --regexp-ignore-case", "match without regard to case").On(&s.ignoreCase)
	command.Set(d.Flag("--basic-regexp", "take basic regular expressions"), &s.syntax, "basic")
	command.Set(d.Flag("-E, --extended-regexp", "take extended regular expressions"), &s.syntax, "extended")
	command.Set(d.Flag("-F, --fixed-strings", "take plain strings"), &s.syntax, "fixed")
	command.Set(d.Flag("-P, --perl-regexp", "take Perl's regular expressions"), &s.syntax, "perl")
}

type patterns []*regex.Regexp

func (s *search) patterns(config *repo.Config, texts []string, origin string) (compiled patterns) {
	options := regex.Options{IgnoreCase: s.ignoreCase, Syntax: cli.PatternSyntax(config, s.syntax)}
	for _, text := range texts {
		re, err := regex.Compile(text, options)
		if err != nil {
			repo.Dief("%s, '%s': %v", origin, text, err)
		}
		compiled = append(compiled, re)
	}
	return compiled
}

// match reports whether any of the patterns, or all, are found on some line.
func (p patterns) match(text string, all bool) bool {
	data := []byte(text)
	return all != slices.ContainsFunc(p, func(re *regex.Regexp) bool {
		start, _ := re.NextLine(data, 0)
		return start >= 0 != all
	})
}

// compile returns the filter, or nil if there is nothing to search for.
func (s *search) compile(v *view) func(*walk.Node) bool {
	if len(s.authors)+len(s.committers)+len(s.messages) == 0 {
		return nil
	}
	config := v.repo.Config
	authors, committers := s.patterns(config, s.authors, "header"), s.patterns(config, s.committers, "header")
	messages := s.patterns(config, s.messages, "command line")
	ident := func(who repo.Signature) string {
		if v.UseMailmap {
			who.Name, who.Email = v.Mailmap().Lookup(who.Name, who.Email)
		}
		return who.Name + " <" + who.Email + ">"
	}
	return func(n *walk.Node) bool {
		c := pretty.InUTF8(n.Commit)
		return (authors == nil || authors.match(ident(c.Author()), false)) &&
			(committers == nil || committers.match(ident(c.Committer()), false)) &&
			(messages == nil || messages.match(c.Message+v.note(n.ID), s.allMatch && !s.invert) != s.invert)
	}
}
