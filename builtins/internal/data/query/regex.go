package query

import (
	"errors"
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

type patternKey struct{ source, flags string }

// pattern is a compiled regular expression.
type pattern struct {
	*regex.Regexp
	global, skipEmpty bool
	names             value.Array // by group: a string, or nil
}

// maxPatterns bounds the cache, for a program that makes patterns from its input.
const maxPatterns = 64

// patternAndFlags unpacks the argument of the builtins that take a pattern or [pattern, flags].
func (m *machine) patternAndFlags(_ value.Value, args value.Array) value.Value {
	switch re := args[0].(type) {
	case string:
		return value.Array{re}
	case value.Array:
		return re
	}
	return errors.New(value.Type(args[0]) + " not a string or array")
}

// prepare checks the input and arguments of a builtin that takes a pattern and flags.
func (m *machine) prepare(input value.Value, args value.Array) (subject string, p *pattern, err error) {
	subject, ok := input.(string)
	if !ok {
		return "", nil, m.blame(input, "cannot be matched, as it is not a string")
	}
	var key patternKey
	if key.source, ok = args[0].(string); !ok {
		return "", nil, m.blame(args[0], "is not a string")
	}
	if key.flags, ok = args[1].(string); !ok && args[1] != nil {
		return "", nil, m.blame(args[1], "is not a string")
	}
	if p = m.patterns[key]; p == nil {
		if p, err = compilePattern(key); err != nil {
			return "", nil, err
		}
		if m.patterns == nil || len(m.patterns) == maxPatterns {
			m.patterns = map[patternKey]*pattern{}
		}
		m.patterns[key] = p
	}
	return subject, p, nil
}

func compilePattern(key patternKey) (*pattern, error) {
	has := func(flag string) bool { return strings.Contains(key.flags, flag) }
	source := key.source
	switch {
	case strings.Trim(key.flags, "gixnspl") != "":
		return nil, errors.New(key.flags + " is not a valid modifier string")
	case has("l"):
		return nil, errors.New("the modifier l is not supported in nacre; put the longer alternatives first")
	case has("x"):
		source = "(?x)" + source
	}
	re, err := regex.Compile(source, regex.Options{Syntax: regex.Perl, IgnoreCase: has("i"), DotAll: has("p")})
	if err != nil {
		return nil, errors.New("Regex failure: " + err.Error())
	}
	p := &pattern{re, has("g"), has("n"), make(value.Array, re.Groups()+1)}
	for _, after := range strings.Split(source, "<")[1:] {
		name, _, _ := strings.Cut(after, ">")
		if i := re.GroupIndex(name); i > 0 {
			p.names[i] = name
		}
	}
	return p, nil
}

// all yields the bounds of each match and its groups, which hold until the next.
func (p *pattern) all(subject string) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		spans := make([]int, 2*len(p.names))
		for from := 0; p.SubmatchesString(subject, from, spans); {
			empty := spans[0] == spans[1]
			if !(empty && p.skipEmpty) && (!yield(spans) || !p.global) {
				return
			}
			if from = spans[1]; empty {
				_, size := utf8.DecodeRuneInString(subject[from:])
				from += size
			}
			if from == len(subject) {
				return
			}
		}
	}
}

func (m *machine) test(input value.Value, args value.Array) value.Value {
	subject, p, err := m.prepare(input, args)
	if err != nil {
		return err
	}
	if !p.skipEmpty {
		return p.MatchString(subject)
	}
	for range p.all(subject) {
		return true
	}
	return false
}

func groupText(subject string, spans []int, i int) value.Value {
	if spans[2*i] < 0 {
		return nil
	}
	return subject[spans[2*i]:spans[2*i+1]]
}

// matches lists the results of match. Their offsets count characters.
func (m *machine) matches(input value.Value, args value.Array) value.Value {
	subject, p, err := m.prepare(input, args)
	if err != nil {
		return err
	}
	var bytes, characters int
	offset := func(at int) int {
		characters += utf8.RuneCountInString(subject[min(bytes, at):at]) - utf8.RuneCountInString(subject[min(bytes, at):bytes])
		bytes = at
		return characters
	}
	results := value.Array{}
	for spans := range p.all(subject) {
		captures := value.Array{}
		for i := 1; i < len(p.names); i++ {
			start, end, text := spans[2*i], spans[2*i+1], groupText(subject, spans, i)
			if start >= 0 {
				start, end = offset(start), offset(end)
			}
			if start == end {
				captures = append(captures, m.Order.Make([]string{"offset", "string", "length", "name"}, start, text, 0, p.names[i]))
			} else {
				captures = append(captures, m.Order.Make([]string{"offset", "length", "string", "name"}, start, end-start, text, p.names[i]))
			}
		}
		start, end := offset(spans[0]), offset(spans[1])
		results = append(results, m.Order.Make([]string{"offset", "length", "string", "captures"},
			start, end-start, groupText(subject, spans, 0), captures))
	}
	return results
}

// cut returns the pieces of the input around the matches, and an object of each match's named groups.
func (m *machine) cut(input value.Value, args value.Array) value.Value {
	subject, p, err := m.prepare(input, args)
	if err != nil {
		return err
	}
	gaps, captures, done := value.Array{}, value.Array{}, 0
	for spans := range p.all(subject) {
		named := m.Order.New()
		for i, name := range p.names {
			if name, ok := name.(string); ok {
				named.Set(name, groupText(subject, spans, i))
			}
		}
		gaps, captures, done = append(gaps, subject[done:spans[0]]), append(captures, named.Done()), spans[1]
	}
	return value.Array{append(gaps, subject[done:]), captures}
}

// weave takes, for each match, all its replacements, and puts each choice of them between the gaps.
func (m *machine) weave(input value.Value, args value.Array) value.Value {
	gaps := args[0].(value.Array)
	partial := [][]byte{[]byte(gaps[0].(string))}
	for i, choices := range input.(value.Array) {
		choices := choices.(value.Array)
		var longer [][]byte
		for _, choice := range choices {
			text, ok := choice.(string)
			if !ok && choice != nil {
				return m.add(gaps[i], choice)
			}
			for _, start := range partial {
				if len(choices) > 1 {
					start = slices.Clip(start)
				}
				longer = append(longer, append(append(start, text...), gaps[i+1].(string)...))
			}
		}
		partial = longer
	}
	results := make(value.Array, len(partial))
	for i, text := range partial {
		results[i] = string(text)
	}
	return results
}
