package script

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// substitution is where the commands of a $( ), a <( ) or backquotes lie.
type substitution struct {
	from, to                 int
	backquoted, doubleQuoted bool
}

func (s *scanner) noteSubstitution(found substitution) {
	if s.out != nil && s.enclosed == 0 && !s.failed() {
		s.substitutions = append(s.substitutions, found)
	}
}

// Substitution is the commands of a $( ), a <( ) or backquotes.
type Substitution struct {
	Commands string
	Line     int
}

// Substitutions returns those of a word, but not any within them.
func (s *Source) Substitutions(word *syntax.Word) []Substitution {
	index := func(pos syntax.Pos) int {
		i, _ := slices.BinarySearchFunc(s.substitutions, s.offset(pos), func(found substitution, offset int) int { return found.from - offset })
		return i
	}
	return s.commandsOf(s.substitutions[index(word.Pos()):index(word.End())])
}

// DocumentSubstitutions is Substitutions for the body of a here-document.
func (s *Source) DocumentSubstitutions(r *syntax.Redirect) []Substitution {
	d := s.documents[s.documentFrom(s.offset(r.OpPos))]
	if d.quoted {
		return nil
	}
	scan := scanner{text: s.Text[:d.end], i: d.start, out: new(skeleton)}
	scan.expansions(false)
	return s.commandsOf(scan.substitutions)
}

func (s *Source) commandsOf(found []substitution) []Substitution {
	list := make([]Substitution, len(found))
	for i, f := range found {
		list[i] = Substitution{Commands: Parenthesized(s.Text[f.from:f.to]), Line: s.lineAt(f.from)}
		if f.backquoted {
			list[i].Commands = Backquoted(s.Text[f.from:f.to], f.doubleQuoted)
		}
	}
	return list
}

// Parenthesized returns the commands of a $( ) or a <( ), given the text between the parentheses.
// It drops the blanks of "EOF )", without which that line ends a here-document by itself too.
func Parenthesized(text string) string {
	if trimmed := strings.TrimRight(text, " \t"); len(trimmed) < len(text) && strings.Contains(text, "<<") && !isContinued(trimmed) {
		return trimmed
	}
	return text
}

// Backquoted returns the commands that the text between backquotes stands for.
func Backquoted(text string, doubleQuoted bool) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] == '\\' && i+1 < len(text) {
			if c := text[i+1]; c == '$' || c == '`' || c == '\\' || c == '"' && doubleQuoted {
				i++
			}
		}
		out = append(out, text[i])
	}
	return string(out)
}
