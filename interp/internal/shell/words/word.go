// Package words expands the words of commands, and carries out assignments.
//
// It stands in for the library's expansion, which silently differs from bash in field splitting,
// in quotes within ${x:-…}, in "${a[@]}" under operators, in braces and in matching. Those faults
// depend on values, so no rewrite of a tree can tell the safe words from the others.
package words

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/pattern"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// Word is a compiled word.
type Word struct {
	// Text is the word as it was written.
	Text string
	// parts is nil for a word that stands for value, whatever the state.
	parts []part
	value string
	// braces says that brace expansion may apply.
	braces bool
	// pattern is what it compiled to, if it is all literal and has been matched.
	pattern *pattern.Pattern
}

type partKind uint8

const (
	literalPart partKind = iota
	tildePart
	variablePart // $name, whose name is the text
	parameterPart
	arithmeticPart
	commandPart
	inputProcessPart  // <( )
	outputProcessPart // >( )
	badPart
)

type part struct {
	kind   partKind
	quoted bool
	// inSubscript marks an expansion between the brackets of an arithmetic expression.
	inSubscript bool
	// besideList marks an expansion in the same quotes as $@. If empty, it makes no field.
	besideList bool
	text       string
	parameter  *parameter
	expression *Word
}

// context is where a word stands, which decides what its quotes and backslashes mean.
type context uint8

const (
	unquoted      context = iota
	assigned              // unquoted, with a tilde expanded after each colon
	doubleQuoted          // between double quotes
	quotedOperand         // the word of "${name:-word}"
	document              // a here-document
	arithmetic
)

// Compile compiles an argument of a command.
func Compile(text string) Word {
	if isPlain(text) {
		return Word{Text: text, value: text}
	}
	where := unquoted
	if n := vars.NameLen(text); n > 0 && strings.HasPrefix(text[n:], "=") {
		where = assigned
	}
	w := compile(text, where)
	w.braces = strings.IndexByte(text, '{') >= 0 && findBraces(text, 0).close > 0
	return w
}

// CompileDocument compiles the body of a here-document whose delimiter has no quotes.
func CompileDocument(text string) Word { return compile(text, document) }

// CompileArithmetic compiles an arithmetic expression.
func CompileArithmetic(text string) Word { return compile(text, arithmetic) }

// Literal returns a word that stands for value.
func Literal(value string) Word { return Word{Text: value, value: value} }

// Constant returns the one field that w always expands to, if there is such a field.
func (w *Word) Constant() (string, bool) { return w.value, w.parts == nil && !w.braces }

// RunsCommands reports whether expanding w may run a command.
func (w *Word) RunsCommands() bool {
	return w.parts != nil && (strings.IndexByte(w.Text, '(') >= 0 || strings.IndexByte(w.Text, '`') >= 0)
}

// special marks the bytes that may make a word more than its text.
var special = [256]bool{
	'\\': true, '\'': true, '"': true, '$': true, '`': true, '~': true, '{': true,
	'*': true, '?': true, '[': true, '(': true,
}

func isPlain(text string) bool {
	for i := range len(text) {
		if special[text[i]] {
			return text == "["
		}
	}
	return true
}

func compile(text string, where context) Word {
	var l lexer
	if strings.Contains(text, "\\\n") && !strings.ContainsAny(text, "'(") && !strings.Contains(text, `\\`) {
		l.scan(strings.ReplaceAll(text, "\\\n", ""), where) // a line may break even within a name
	} else {
		l.scan(text, where)
	}
	w := Word{Text: text, parts: l.parts}
	if len(l.parts) == 1 && l.parts[0].kind == literalPart && (where >= document || l.parts[0].quoted && isInert(l.parts[0].text)) {
		w.parts, w.value = nil, l.parts[0].text
	}
	return w
}

// isInert reports whether text means the same quoted or not, even as a pattern.
func isInert(text string) bool {
	for i := range len(text) {
		if isOperator(text[i]) {
			return false
		}
	}
	return text != ""
}

// isOperator reports whether c may be special in a pattern, a regular expression or a replacement.
func isOperator(c byte) bool { return operators[c] }

var operators = [256]bool{
	'\\': true, '*': true, '?': true, '[': true, ']': true, '(': true, ')': true, '|': true, '&': true,
	'!': true, '@': true, '+': true, '^': true, '-': true, '.': true, '$': true, '{': true, '}': true,
}

type lexer struct {
	parts    []part
	brackets int // open ones, in arithmetic
}

func (l *lexer) literal(text string, quoted bool) {
	if n := len(l.parts); n > 0 && l.parts[n-1].kind == literalPart && l.parts[n-1].quoted == quoted && len(l.parts[n-1].text) < 256 {
		l.parts[n-1].text += text
		return
	}
	l.parts = append(l.parts, part{text: text, quoted: quoted})
}

func (l *lexer) scan(text string, where context) {
	quoted := where >= doubleQuoted
	start := 0
	for i := 0; i < len(text); {
		if c := text[i]; !special[c] && c != '<' && c != '>' && c != ']' || !l.opens(text, i, where) {
			i++
			continue
		}
		if i > start {
			l.literal(text[start:i], quoted)
		}
		i = l.construct(text, i, where)
		start = i
	}
	if start < len(text) {
		l.literal(text[start:], quoted)
	}
}

// opens reports whether something other than literal text starts at text[i].
func (l *lexer) opens(text string, i int, where context) bool {
	switch text[i] {
	case '\\', '$', '`':
		return true
	case '"':
		return where != document
	case '\'':
		return where <= assigned
	case '<', '>':
		return where <= assigned && strings.HasPrefix(text[i+1:], "(")
	case '~':
		return where <= assigned && i == 0 ||
			where == assigned && (text[i-1] == ':' && !strings.HasSuffix(text[:i], `\:`) || text[i-1] == '=' && vars.IsName(text[:i-1]))
	case '[':
		l.brackets++
	case ']':
		l.brackets--
	}
	return false
}

// construct compiles what starts at text[i], and returns the offset after it.
func (l *lexer) construct(text string, i int, where context) int {
	switch text[i] {
	case '\\':
		return l.escape(text, i, where)
	case '~':
		return l.tilde(text, i, where)
	case '$':
		return l.dollar(text, i, where)
	case '<', '>':
		return l.processSubstitution(text, i)
	}
	end := script.Skip(text, i)
	if end < 0 && text[i] == '`' {
		return l.unclosed(text, "`")
	} else if end < 0 {
		l.literal(text[i:i+1], true)
		return i + 1
	}
	switch inner := text[i+1 : end-1]; {
	case text[i] == '`':
		l.add(part{kind: commandPart, text: script.Backquoted(inner, where == doubleQuoted)}, where)
	case text[i] == '\'' || inner == "":
		l.literal(inner, true)
	case where == arithmetic || where == quotedOperand:
		l.scan(inner, where)
	default:
		first := len(l.parts)
		l.scan(inner, doubleQuoted)
		markBesideList(l.parts[first:])
	}
	return end
}

func markBesideList(parts []part) {
	isList := func(p part) bool { return p.kind == parameterPart && p.parameter.isSeparateList() }
	if len(parts) > 1 && slices.ContainsFunc(parts, isList) {
		for i := range parts {
			parts[i].besideList = !isList(parts[i])
		}
	}
}

func (l *lexer) add(p part, where context) {
	p.quoted, p.inSubscript = where >= doubleQuoted, where == arithmetic && l.brackets > 0
	l.parts = append(l.parts, p)
}

func (l *lexer) unclosed(text, closer string) int {
	l.parts = append(l.parts, part{kind: badPart, text: "unexpected EOF while looking for matching `" + closer + "'"})
	return len(text)
}

func (l *lexer) escape(text string, i int, where context) int {
	if i+1 == len(text) {
		l.literal(`\`, true)
		return i + 1
	}
	switch c := text[i+1]; {
	case c == '\n':
	case where <= assigned, c == '$', c == '`', c == '\\', c == '"' && where != document, c == '}' && where == quotedOperand:
		l.literal(text[i+1:i+2], true)
	default:
		l.literal(text[i:i+2], true)
	}
	return i + 2
}

func (l *lexer) tilde(text string, i int, where context) int {
	end := i + 1
	for end < len(text) && text[end] != '/' && (text[end] != ':' || where != assigned && end > i+1) {
		end++
	}
	if user := text[i+1 : end]; isPlain(user) {
		l.parts = append(l.parts, part{kind: tildePart, text: user})
		return end
	}
	l.literal("~", false)
	return i + 1
}

func (l *lexer) processSubstitution(text string, i int) int {
	end := script.SkipCommands(text, i+1)
	if end < 0 {
		return l.unclosed(text, ")")
	}
	kind := inputProcessPart
	if text[i] == '>' {
		kind = outputProcessPart
	}
	l.parts = append(l.parts, part{kind: kind, text: script.Parenthesized(text[i+2 : end-1])})
	return end
}

func (l *lexer) dollar(text string, i int, where context) int {
	rest := text[i+1:]
	for strings.HasPrefix(rest, "\\\n") {
		rest = rest[2:]
	}
	if at := len(text) - len(rest) - 1; at > i { // the line is continued after the $
		return at + l.dollar("$"+rest, 0, where)
	}
	if n := vars.NameLen(rest); n > 0 {
		l.add(part{kind: variablePart, text: rest[:n]}, where)
		return i + 1 + n
	}
	switch {
	case rest == "":
	case isSpecialParameter(rest[0]) || isDigit(rest[0]):
		l.add(part{kind: parameterPart, parameter: &parameter{ref: Ref{Name: rest[:1]}, short: true}}, where)
		return i + 2
	case rest[0] == '{' || rest[0] == '(' || rest[0] == '[':
		return l.bracketed(text, i, where)
	case where == doubleQuoted || where == document:
	case rest[0] == '"':
		return i + 1
	case rest[0] == '\'' && where != arithmetic && script.Skip(text, i) > 0:
		end := script.Skip(text, i)
		l.literal(script.DecodeANSI(text[i+2:end-1]), true)
		return end
	}
	l.literal("$", where >= doubleQuoted)
	return i + 1
}

func (l *lexer) bracketed(text string, i int, where context) int {
	end := script.Skip(text, i)
	if end < 0 {
		return l.unclosed(text, string(")}]"[strings.IndexByte("({[", text[i+1])]))
	}
	switch inner := text[i+2 : end-1]; {
	case text[i+1] == '{' && vars.IsName(inner):
		l.add(part{kind: variablePart, text: inner}, where)
	case text[i+1] == '{':
		if p := parseParameter(inner, where); p.form == badForm {
			l.add(part{kind: badPart, text: text + ": bad substitution"}, where)
		} else {
			l.add(part{kind: parameterPart, parameter: p}, where)
		}
	case text[i+1] == '[':
		l.add(part{kind: arithmeticPart, expression: new(compile(inner, arithmetic))}, where)
	case script.ArithmeticEnd(text, i+1) >= 0:
		l.add(part{kind: arithmeticPart, expression: new(compile(inner[1:len(inner)-1], arithmetic))}, where)
	default:
		l.add(part{kind: commandPart, text: script.Parenthesized(inner)}, where)
	}
	return end
}

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

func isSpecialParameter(c byte) bool { return strings.IndexByte("@*#?-$!", c) >= 0 }
