package words

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/arith"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/pattern"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// Host is what expansion needs of the shell.
type Host interface {
	// Params returns the positional parameters.
	Params() []string
	// Special returns $0, $?, $-, $$ or $!.
	Special(name byte) (value string, set bool)
	// Computed returns a variable that the shell works out on demand, such as RANDOM, or nil.
	Computed(name string) *vars.Var
	// ComputedNames lists the names that Computed may know.
	ComputedNames() []string
	// Assigning is told of an assignment to a name that starts with a capital or an underscore.
	// It reports whether the value is to be stored.
	Assigning(name, value string) bool
	// Output runs the commands of a $( ) and returns what they wrote.
	Output(commands string) string
	// Process starts the commands of a <( ), or of a >( ) if they are to read, and returns a path.
	Process(commands string, reads bool) string
	// Warn prints a message that does not stop the command.
	Warn(message string)
}

// Error is a fault that abandons the command.
type Error struct {
	Message string
	Reach   Reach
}

// Reach is how much an Error stops, besides the command.
type Reach uint8

// The reaches.
const (
	Line  Reach = iota // the rest of the line, if the fault is in a word and not in a builtin's work
	Input              // all that bash has read, which under -c is the whole script
	Shell              // a shell that is not interactive, as an unset variable does under set -u
)

func (e *Error) Error() string { return e.Message }

// Expander expands words. After a fault it does nothing more, until TakeError is called.
type Expander struct {
	Vars    *vars.Store
	Options *option.Set
	Paths   abi.Paths
	Host    Host

	err      error
	builders []*builder // idle ones
	patterns map[patternKey]*pattern.Pattern
}

// Failed reports whether there has been a fault.
func (x *Expander) Failed() bool { return x.err != nil }

// FailedInArithmetic reports whether the fault is that of an expression, as in $((1/0)).
func (x *Expander) FailedInArithmetic() bool {
	_, is := errors.AsType[*arith.Error](x.err)
	return is
}

// TakeError returns and clears the fault.
func (x *Expander) TakeError() error {
	err := x.err
	x.err = nil
	return err
}

func (x *Expander) abort(err error) {
	if x.err == nil {
		x.err = err
	}
}

func (x *Expander) fail(message string) { x.abort(&Error{Message: message}) }

func (x *Expander) unbound(name string) {
	if x.Options.Has(option.NoUnset) {
		x.abort(&Error{Message: name + ": unbound variable", Reach: Shell})
	}
}

// Fields appends the arguments that w expands to.
func (x *Expander) Fields(fields []string, w *Word) []string {
	if w.braces && x.Options.Has(option.BraceExpand) {
		return x.braceFields(fields, w.Text)
	}
	if w.parts == nil {
		return append(fields, w.value)
	}
	if p := &w.parts[0]; len(w.parts) == 1 && p.quoted && p.kind <= variablePart {
		return append(fields, x.scalarPart(p))
	}
	b := x.builder(splitting)
	b.fields = fields
	x.expand(b, w, false)
	b.endField()
	fields = b.fields
	x.release(b)
	return fields
}

func (x *Expander) braceFields(fields []string, text string) []string {
	expandBraces(text, 0, func(text string) {
		if isPlain(text) && text != "" {
			fields = append(fields, text)
		} else if w := compile(text, unquoted); text != "" {
			fields = x.Fields(fields, &w)
		}
	})
	return fields
}

// String expands w without splitting it or matching files.
func (x *Expander) String(w *Word) string {
	if w.parts == nil {
		return w.value
	}
	if p := &w.parts[0]; len(w.parts) == 1 && p.kind != parameterPart && !p.inSubscript {
		return x.scalarPart(p)
	}
	return x.join(w, joining)
}

// Regexp expands w to an extended regular expression, in which what was quoted is literal.
func (x *Expander) Regexp(w *Word) string { return x.join(w, regexpEscaping) }

// Match reports whether text matches w as a pattern of case or, with extended, of [[ ]].
func (x *Expander) Match(w *Word, text string, extended bool) bool {
	if w.parts == nil && !x.Options.Has(option.NoCaseMatch) {
		return w.value == text
	}
	return x.patternOf(w, x.matchFlags(extended)).Match(text)
}

// MatchPattern is Match for a pattern that has been expanded.
func (x *Expander) MatchPattern(expanded, text string, extended bool) bool {
	return x.compilePattern(expanded, x.matchFlags(extended)).Match(text)
}

// TracedPattern is PatternText with a backslash before every quoted character, as set -x shows it.
func (x *Expander) TracedPattern(w *Word) string {
	return x.join(new(compileOperand(w.Text, unquoted)), fullEscaping)
}

// PatternText expands w to a pattern, in which what was quoted has a backslash.
func (x *Expander) PatternText(w *Word) string { return x.join(w, escaping) }

func (x *Expander) join(w *Word, how mode) string {
	if w.parts == nil {
		return w.value
	}
	if p := &w.parts[0]; len(w.parts) == 1 && p.kind == literalPart && !p.quoted {
		return p.text
	}
	b := x.builder(how)
	x.expand(b, w, false)
	text := b.text()
	x.release(b)
	return text
}

// expand adds w to b. The literal text of an operand, as in ${name:-a b}, is split like a value.
func (x *Expander) expand(b *builder, w *Word, operand bool) {
	if w.parts == nil && w.value != "" {
		b.addQuoted(w.value)
	}
	for i := range w.parts {
		switch p := &w.parts[i]; {
		case x.err != nil:
			return
		case p.inSubscript:
			b.addQuoted(escapeAny(x.alone(*p), "[]$`\\\"'~"))
		case p.besideList:
			if text := x.alone(*p); text != "" {
				b.addQuoted(text)
			}
		case p.kind == parameterPart:
			x.parameter(b, p.parameter, p.quoted)
		case p.kind == literalPart && !p.quoted && !operand:
			b.addUnquoted(p.text)
		default:
			b.add(x.scalarPart(p), p.quoted || p.kind == tildePart)
		}
	}
}

// alone expands a part as if it were all of a word.
func (x *Expander) alone(p part) string {
	p.inSubscript, p.besideList = false, false
	return x.String(&Word{parts: []part{p}})
}

func (x *Expander) scalarPart(p *part) string {
	switch p.kind {
	case variablePart:
		value, set := x.Value(p.text)
		if !set {
			x.unbound(p.text)
		}
		return value
	case tildePart:
		return x.home(p.text)
	case arithmeticPart:
		return strconv.FormatInt(x.Arithmetic(p.expression), 10)
	case commandPart:
		if x.err != nil {
			return ""
		}
		return strings.TrimRight(x.Host.Output(p.text), "\n")
	case inputProcessPart, outputProcessPart:
		return x.Host.Process(p.text, p.kind == outputProcessPart)
	case badPart:
		x.fail(p.text)
	}
	return p.text
}

func (x *Expander) home(user string) string {
	name := "HOME"
	switch user {
	case "":
	case "+":
		name = "PWD"
	case "-":
		name = "OLDPWD"
	case abi.UserName:
		return abi.HomeDir
	case "root":
		return "/root"
	default:
		return x.stackedDirectory(user)
	}
	if value, set := x.Value(name); set {
		return value
	} else if user == "" {
		return abi.HomeDir
	}
	return "~" + user
}

// stackedDirectory expands ~N, ~+N and ~-N.
func (x *Expander) stackedDirectory(position string) string {
	stack := x.Lookup("DIRSTACK").Values()
	n, err := strconv.Atoi(position)
	if position[0] == '-' {
		n += len(stack) - 1
	}
	if err != nil || n < 0 || n >= len(stack) {
		return "~" + position
	}
	return stack[n]
}

// IsByteLocale reports whether a character is a byte, as it is once a script sets LC_ALL=C.
func (x *Expander) IsByteLocale() bool {
	for _, name := range [...]string{"LC_ALL", "LC_CTYPE", "LANG"} {
		if locale, _ := x.Vars.Get(name).First(); locale != "" {
			return locale == "C" || locale == "POSIX"
		}
	}
	return false
}

type patternKey struct {
	text  string
	flags pattern.Flags
}

func (x *Expander) patternFlags() (flags pattern.Flags) {
	if x.Options.Has(option.ExtGlob) {
		flags |= pattern.Extended
	}
	if x.IsByteLocale() {
		flags |= pattern.Bytes
	}
	return flags
}

func (x *Expander) matchFlags(extended bool) pattern.Flags {
	flags := x.patternFlags()
	if x.Options.Has(option.NoCaseMatch) {
		flags |= pattern.IgnoreCase
	}
	if extended {
		flags |= pattern.Extended
	}
	return flags
}

// patternOf expands w to a pattern. A word with no expansion in it keeps the one that it makes.
func (x *Expander) patternOf(w *Word, flags pattern.Flags) *pattern.Pattern {
	if w.pattern != nil && w.pattern.Flags() == flags {
		return w.pattern
	}
	p := x.compilePattern(x.PatternText(w), flags)
	if x.err == nil && !slices.ContainsFunc(w.parts, func(p part) bool { return p.kind != literalPart }) {
		w.pattern = p
	}
	return p
}

func (x *Expander) compilePattern(text string, flags pattern.Flags) *pattern.Pattern {
	const maxCached, maxCachedLength = 128, 256
	key := patternKey{text, flags}
	p := x.patterns[key]
	if p != nil {
		return p
	}
	if p = pattern.Compile(text, flags); len(text) <= maxCachedLength {
		if x.patterns == nil || len(x.patterns) == maxCached {
			x.patterns = map[patternKey]*pattern.Pattern{}
		}
		x.patterns[key] = p
	}
	return p
}
