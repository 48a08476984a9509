package message

import (
	"slices"
	"strconv"
	"strings"
)

// TrailerFormat is the options of %(trailers).
type TrailerFormat struct {
	Keys                             []string
	Only, Unfold, KeyOnly, ValueOnly bool
	separator, keySeparator          *string
}

// ParseTrailerFormat reads options such as "key=Fixes,valueonly". If one is unknown it is returned.
func ParseTrailerFormat(options string) (f TrailerFormat, unknown string) {
	for option := range strings.SplitSeq(options, ",") {
		name, value, hasValue := strings.Cut(option, "=")
		on := !hasValue || slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(value))
		switch name {
		case "":
		case "key":
			if !hasValue {
				return f, option
			}
			f.Keys, f.Only = append(f.Keys, strings.TrimSuffix(value, ":")), true
		case "separator":
			f.separator = new(expandLiterals(value))
		case "key_value_separator":
			f.keySeparator = new(expandLiterals(value))
		case "only":
			f.Only = on
		case "unfold":
			f.Unfold = on
		case "keyonly":
			f.KeyOnly = on
		case "valueonly":
			f.ValueOnly = on
		default:
			return f, option
		}
	}
	return f, ""
}

// Literal reads the n or xHH that follows a percent sign. Size is 0 if text starts with neither.
func Literal(text string) (c byte, size int) {
	if strings.HasPrefix(text, "n") {
		return '\n', 1
	}
	if len(text) >= 3 && text[0] == 'x' {
		if n, err := strconv.ParseUint(text[1:3], 16, 8); err == nil {
			return byte(n), 3
		}
	}
	return 0, 0
}

func expandLiterals(text string) string {
	var b []byte
	for i := 0; i < len(text); i++ {
		if c, size := Literal(text[i+1:]); text[i] == '%' && size > 0 {
			b, i = append(b, c), i+size
		} else {
			b = append(b, text[i])
		}
	}
	return string(b)
}

// Append appends the trailers of a message.
func (f *TrailerFormat) Append(b []byte, text string) []byte {
	block := trailerBlock(text)
	if !f.Only && !f.Unfold && !f.KeyOnly && !f.ValueOnly && f.separator == nil && f.keySeparator == nil {
		return append(b, block...)
	}
	start := len(b)
	for _, entry := range trailerEntries(block) {
		key, value, ok := cutTrailer(entry)
		wanted := f.Keys == nil || slices.ContainsFunc(f.Keys, func(k string) bool { return strings.EqualFold(k, key) })
		if ok && !wanted || !ok && f.Only {
			continue
		}
		if f.separator != nil && len(b) > start {
			b = append(b, *f.separator...)
		}
		switch {
		case ok:
			b = f.appendTrailer(b, key, value)
		case f.separator != nil:
			b = append(b, strings.TrimRight(entry, Space)...)
		default:
			b = append(b, entry...)
		}
	}
	return b
}

func (f *TrailerFormat) appendTrailer(b []byte, key, value string) []byte {
	if !f.ValueOnly {
		b = append(b, key...)
	}
	switch {
	case f.KeyOnly || f.ValueOnly:
	case f.keySeparator != nil:
		b = append(b, *f.keySeparator...)
	default:
		b = append(b, ": "...)
	}
	switch {
	case f.KeyOnly:
	case f.Unfold:
		for line := range strings.Lines(value) {
			b = append(b, strings.Replace(strings.TrimLeft(line, Space), "\n", " ", 1)...)
		}
	default:
		b = append(b, value...)
	}
	if f.separator == nil {
		b = append(b, '\n')
	}
	return b
}

func cutTrailer(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, ":")
	key = strings.TrimRight(key, " \t")
	for i := range len(key) {
		ok = ok && (isAlphanumeric(key[i]) || key[i] == '-')
	}
	return key, strings.Trim(value, Space), ok && key != ""
}

// trailerEntries cuts a block into lines, and keeps an indented one with the trailer above it.
func trailerEntries(block string) []string {
	var entries []string
	inTrailer := false
	for line := range strings.Lines(block) {
		if inTrailer && strings.Contains(Space, line[:1]) {
			entries[len(entries)-1] += line
			continue
		}
		entries = append(entries, line)
		_, _, inTrailer = cutTrailer(line)
	}
	return entries
}

// trailerBlock returns the last paragraph after the subject if it is all trailers, or a quarter
// trailers of which git wrote one.
func trailerBlock(text string) string {
	text = SkipBlankLines(text)
	start, at, afterBlank := -1, 0, false
	end := 0
	for line := range strings.Lines(text) {
		switch {
		case strings.Trim(line, Space) == "":
			afterBlank = true
		case line[0] == '#':
		case afterBlank:
			start, end, afterBlank = at, at+len(line), false
		default:
			end = at + len(line)
		}
		at += len(line)
	}
	if start < 0 {
		return ""
	}
	trailers, others, byGit := 0, 0, false
	for _, entry := range trailerEntries(text[start:end]) {
		_, _, ok := cutTrailer(entry)
		generated := strings.HasPrefix(entry, "Signed-off-by: ") || strings.HasPrefix(entry, "(cherry picked from commit ")
		if byGit = byGit || generated; ok || generated {
			trailers++
		} else if entry[0] != '#' {
			others++
		}
	}
	if others == 0 || byGit && 3*trailers >= others {
		return text[start:end]
	}
	return ""
}
