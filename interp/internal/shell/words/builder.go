package words

import (
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// mode is what a builder makes.
type mode uint8

const (
	splitting           mode = iota // fields, split by IFS and matched against files
	joining                         // one string
	escaping                        // one string, with a backslash before each quoted operator
	fullEscaping                    // the same before every quoted character
	regexpEscaping                  // the same for a regular expression
	replacementEscaping             // the same for the replacement in ${x/a/b}
)

// builder collects the pieces of a word's expansion.
type builder struct {
	x      *Expander
	mode   mode
	fields []string

	// The field in hand is only, until a second piece moves it to buf.
	only string
	buf  []byte
	// quoted holds the start and end of each quoted piece of the field.
	quoted  []int
	started bool // the field exists, even if it is empty
	wild    bool // it has an unquoted wildcard
	// afterBlank says that blanks ended the last field, so that a separator adds no empty one.
	afterBlank bool
}

func (x *Expander) builder(how mode) *builder {
	n := len(x.builders)
	if n == 0 {
		return &builder{x: x, mode: how}
	}
	b := x.builders[n-1]
	x.builders, b.mode = x.builders[:n-1], how
	return b
}

func (x *Expander) release(b *builder) {
	const maxKept = 4 << 10
	b.reset()
	if b.fields, b.afterBlank = nil, false; cap(b.buf) <= maxKept {
		x.builders = append(x.builders, b)
	}
}

func (b *builder) reset() {
	b.only, b.buf, b.quoted, b.started, b.wild = "", b.buf[:0], b.quoted[:0], false, false
}

func (b *builder) text() string {
	if len(b.buf) == 0 {
		return b.only
	}
	return string(b.buf)
}

func (b *builder) append(text string) {
	b.started, b.afterBlank = true, false
	switch {
	case text == "":
	case b.only == "" && len(b.buf) == 0:
		b.only = text
	default:
		b.buf, b.only = append(append(b.buf, b.only...), text...), ""
	}
}

// add adds the result of an expansion.
func (b *builder) add(text string, quoted bool) {
	switch {
	case quoted:
		b.addQuoted(text)
	case b.mode == splitting:
		b.split(text)
	default:
		b.append(text)
	}
}

func (b *builder) addQuoted(text string) {
	switch b.mode {
	case splitting:
		start := len(b.buf) + len(b.only)
		b.quoted = append(b.quoted, start, start+len(text))
	case escaping:
		text = escapeAny(text, patternOperators)
	case fullEscaping:
		if text != "" {
			text = `\` + strings.Join(strings.Split(text, ""), `\`)
		}
	case replacementEscaping:
		text = escapeAny(text, `\&`)
	case regexpEscaping:
		if !inBracketExpression(b.text()) {
			text = escapeAny(text, `\.[*+?(){}|^$`)
		}
	}
	b.append(text)
}

const patternOperators = `\*?[]()|&!@+^-`

// inBracketExpression reports whether a regular expression ends inside [ ], where a backslash
// would be one more member.
func inBracketExpression(re string) bool {
	open := -1
	for i := 0; i < len(re); i++ {
		switch {
		case open < 0 && re[i] == '\\':
			i++
		case open < 0 && re[i] == '[':
			if open = i; strings.HasPrefix(re[i:], "[^") {
				open++
			}
		case open >= 0 && strings.HasPrefix(re[i:], "[:"):
			i += strings.Index(re[i:], ":]") + 1
		case re[i] == ']' && i > open+1:
			open = -1
		}
	}
	return open >= 0
}

func (b *builder) addUnquoted(text string) {
	for i := 0; i < len(text) && !b.wild; i++ {
		c := text[i]
		b.wild = c == '*' || c == '?' || c == '[' || c == '('
	}
	b.append(text)
}

// addList adds the elements of $@ or, with star, of $*.
func (b *builder) addList(list []string, star, quoted bool) {
	if b.mode != splitting || star && quoted {
		b.add(b.x.joinList(list, star), quoted)
		return
	}
	for i, text := range list {
		if i > 0 && !quoted && b.x.separator() != "" {
			b.split(b.x.separator())
		} else if i > 0 {
			b.endField()
		}
		b.add(text, quoted)
	}
}

func (x *Expander) joinList(list []string, star bool) string {
	if star {
		return strings.Join(list, x.separator())
	}
	return strings.Join(list, " ")
}

// IFS returns the characters that separate fields.
func (x *Expander) IFS() string {
	if ifs, set := x.Value("IFS"); set {
		return ifs
	}
	return " \t\n"
}

func (x *Expander) separator() string {
	ifs := x.IFS()
	_, size := utf8.DecodeRuneInString(ifs)
	return ifs[:size]
}

// SeparatorAt returns the length of the character of ifs that text starts with, or 0.
func SeparatorAt(text, ifs string) int {
	c := text[0]
	for i := range len(ifs) {
		if ifs[i] != c {
			continue
		}
		if c < utf8.RuneSelf {
			return 1
		}
		if _, size := utf8.DecodeRuneInString(text); strings.HasPrefix(ifs[i:], text[:size]) && (size > 1 || !utf8.ValidString(ifs)) {
			return size
		}
	}
	return 0
}

// IsBlank reports whether c is one of the separators of which a run counts as one.
func IsBlank(c byte) bool { return c == ' ' || c >= '\t' && c <= '\r' }

func (b *builder) split(text string) {
	ifs, start := b.x.IFS(), 0
	for i := 0; i < len(text); i++ {
		size := SeparatorAt(text[i:], ifs)
		if size == 0 {
			continue
		}
		if i > start {
			b.addUnquoted(text[start:i])
		}
		if IsBlank(text[i]) {
			b.afterBlank = b.afterBlank || b.started
		} else {
			b.started, b.afterBlank = !b.afterBlank, false
		}
		b.endField()
		start = i + size
		i = start - 1
	}
	if start < len(text) {
		b.addUnquoted(text[start:])
	}
}

func (b *builder) endField() {
	if !b.started {
		return
	}
	if text := b.text(); b.wild && !b.x.Options.Has(option.NoGlob) {
		b.fields = b.x.glob(b.fields, b.pattern(text), text)
	} else {
		b.fields = append(b.fields, text)
	}
	b.reset()
}

// pattern returns the field with its quoted pieces escaped.
func (b *builder) pattern(text string) string {
	if len(b.quoted) == 0 {
		return text
	}
	var out []byte
	done := 0
	for i := 0; i < len(b.quoted); i += 2 {
		start, end := b.quoted[i], b.quoted[i+1]
		out = append(append(out, text[done:start]...), escapeAny(text[start:end], patternOperators)...)
		done = end
	}
	return string(out) + text[done:]
}
