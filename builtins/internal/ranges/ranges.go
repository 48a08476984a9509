// Package ranges reads the lists of fields or positions that cut and numfmt take, such as "1,3-5".
package ranges

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Range is the items [Start:End], counted from zero.
type Range struct{ Start, End int }

// Open is the End of a range that has none.
const Open = math.MaxInt

// List is ranges in order, of which none overlap.
type List []Range

// Syntax says how a list is read and its errors worded.
type Syntax uint8

// The syntaxes.
const (
	Positions   Syntax = iota
	Fields             // differs from Positions in its messages alone
	FieldsOrAll        // also takes "-", for all fields
)

func (s Syntax) word(positions, fields string) string {
	if s == Positions {
		return positions
	}
	return fields
}

// Parse reads ranges that commas or blanks separate.
func Parse(text string, syntax Syntax) (List, error) {
	var list List
	for {
		end := strings.IndexAny(text, ", \t")
		if end < 0 {
			end = len(text)
		}
		r, err := syntax.parseRange(text, end)
		if err != nil {
			return nil, err
		}
		if list = append(list, r); end == len(text) {
			return list.merged(), nil
		}
		text = text[end+1:]
	}
}

// parseRange reads text[:end]. A message may show the rest as well.
func (s Syntax) parseRange(text string, end int) (Range, error) {
	if rest := strings.TrimLeft(text[:end], "0123456789-"); rest != "" {
		return Range{}, command.Usagef("invalid %s %s",
			s.word("byte/character position", "field value"), command.QuoteValue(text[end-len(rest):]))
	}
	from, to, dash := strings.Cut(text[:end], "-")
	switch {
	case !dash:
		to = from
	case strings.Contains(to, "-"):
		return Range{}, command.Usagef("invalid %s range", s.word("byte or character", "field"))
	case from == "" && to == "" && s != FieldsOrAll:
		return Range{}, command.Usagef("invalid range with no endpoint: -")
	case from == "":
		from = "1"
	}
	first, err := s.parseNumber(from, 0)
	if err != nil {
		return Range{}, err
	}
	last, err := s.parseNumber(to, Open)
	switch {
	case err != nil:
		return Range{}, err
	case first == 0:
		return Range{}, command.Usagef("%s are numbered from 1", s.word("byte/character positions", "fields"))
	case last < first:
		return Range{}, command.Usagef("invalid decreasing range")
	}
	return Range{first - 1, last}, nil
}

func (s Syntax) parseNumber(digits string, ifEmpty int) (int, error) {
	if digits == "" {
		return ifEmpty, nil
	}
	n, _ := strconv.ParseUint(digits, 10, 64) // out of range gives the largest
	if n == math.MaxUint64 {
		return 0, command.Usagef("%s %s is too large", s.word("byte/character offset", "field number"), command.QuoteValue(digits))
	}
	return int(min(n, Open)), nil
}

// merged joins ranges that overlap. Those that only touch stay apart, for cut's output delimiter.
func (l List) merged() List {
	slices.SortFunc(l, func(a, b Range) int { return cmp.Compare(a.Start, b.Start) })
	merged := l[:1]
	for _, r := range l[1:] {
		if last := &merged[len(merged)-1]; r.Start < last.End {
			last.End = max(last.End, r.End)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// Complement returns the items that are not in l.
func (l List) Complement() List {
	var gaps List
	start := 0
	for _, r := range l {
		if start < r.Start {
			gaps = append(gaps, Range{start, r.Start})
		}
		start = r.End
	}
	if start != Open {
		gaps = append(gaps, Range{start, Open})
	}
	return gaps
}

// Contains reports whether item i is in l.
func (l List) Contains(i int) bool {
	return slices.ContainsFunc(l, func(r Range) bool { return r.Start <= i && i < r.End })
}
