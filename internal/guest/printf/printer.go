package printf

import (
	"bytes"
	"io"
	"math"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Flavor says whose printf and echo to be.
type Flavor uint8

// The flavors.
const (
	Bash Flavor = iota
	Coreutils
)

// flushSize is how much output may gather before it is written.
const flushSize = 32 << 10

// Printer runs the printf and echo commands, once the caller has taken printf's options.
type Printer struct {
	Flavor Flavor
	// Bytes says that the locale is C, where a character is a byte.
	Bytes bool
	// Warn prints a message after the command's name. Echo has none.
	Warn func(message string)

	// Time formats a %(layout)T for bash. By bash's rule -1 seconds is now, and -2 is when the
	// shell started.
	Time func(layout string, seconds int64) string
	// Assign stores the count of bash's %n. It reports false if name is not an identifier.
	Assign func(name string, count int) bool
}

// printing is the state of one command.
type printing struct {
	*Printer
	out     io.Writer
	buf     []byte
	written int // bytes that have left buf
	err     error
	args    []string // those not yet used
	failed  bool
	stopped bool
	fatal   string // why it stopped, if that is yet to be said
}

// Printf writes format to out, again and again until args are used up. It reports false if the
// command is to exit with 1, and returns the error of a write that failed.
func (p *Printer) Printf(out io.Writer, format string, args []string) (ok bool, err error) {
	run := printing{Printer: p, out: out, args: args, buf: make([]byte, 0, 128)}
	for {
		run.once(format)
		if run.stopped || len(run.args) == 0 || len(run.args) == len(args) {
			break
		}
	}
	if run.fatal != "" {
		run.fail(run.fatal)
	} else if p.Flavor == Coreutils && !run.stopped && len(run.args) > 0 {
		run.warn("warning: ignoring excess arguments, starting with " + command.QuoteValue(args[0]))
	}
	run.flush(len(run.buf))
	return !run.failed, run.err
}

func (p *printing) once(format string) {
	origin := p.written + len(p.buf)
	for i := 0; i < len(format) && !p.stopped; {
		c, n := format[i], 0
		i++
		switch {
		case c == '\\':
			p.buf, n = p.escape(p.buf, format[i:], inFormat)
		case c != '%':
			p.buf = append(p.buf, c)
		case strings.HasPrefix(format[i:], "%"):
			p.buf, n = append(p.buf, '%'), 1
		default:
			n = p.directive(format[i:], origin)
		}
		i += n
		if len(p.buf) >= flushSize {
			p.flush(len(p.buf))
		}
	}
}

// directive prints the one that follows a "%", and returns its length. Origin is where in the
// output this pass over the format began.
func (p *printing) directive(format string, origin int) int {
	s, n := ParseSpec(format)
	if !p.accepts(s, format[:n]) {
		p.stopped = true
		return n
	}
	if s.StarWidth {
		s.SetWidth(p.starArgument("field width"))
	}
	if s.StarPrecision {
		s.Precision = p.starArgument("precision")
	}
	if p.stopped {
		return n
	}
	switch s.Verb {
	case 'd', 'i', 'o', 'u', 'x', 'X':
		value := p.integerArgument(s.Verb == 'd' || s.Verb == 'i')
		p.buf = s.AppendInt(p.buf, value)
	case 's':
		p.text(s, p.next())
	case 'c':
		s.Precision = -1
		p.text(s, (p.next() + "\x00")[:1])
	case 'b':
		p.text(s, string(p.unescape(nil, p.next(), inArgument)))
	case 'q', 'Q':
		p.quoted(s)
	case 'n':
		if name := p.next(); name != "" && !p.Assign(name, p.written+len(p.buf)-origin) {
			p.fatal, p.stopped = "`"+name+"': not a valid identifier", true
		}
	case '(':
		return p.time(s, format, n)
	default:
		value := p.floatArgument()
		p.buf = s.AppendLong(p.buf, value)
	}
	return n
}

// accepts reports whether the flavor has the directive, and otherwise sets p.fatal.
func (p *printing) accepts(s Spec, spelling string) bool {
	switch {
	case p.Flavor == Coreutils:
		if !coreutilsAccepts(s, len(spelling) == 1) {
			p.fatal = "%" + spelling + ": invalid conversion specification"
		}
	case s.Verb == 0:
		p.fatal = "`%" + spelling + "': missing format character"
	case strings.IndexByte("sdiouxXcbqQn(fFeEgGaA", s.Verb) < 0:
		p.fatal = "`" + spelling[len(spelling)-1:] + "': invalid format character"
	}
	return p.fatal == ""
}

// coreutilsAccepts refuses the flags that C leaves undefined for a verb.
func coreutilsAccepts(s Spec, bare bool) bool {
	switch s.Verb {
	case 'b', 'q':
		return bare
	case 'c':
		return !s.Group && !s.Alt && !s.Zero && s.Precision < 0
	case 's':
		return !s.Group && !s.Alt && !s.Zero
	case 'd', 'i', 'u':
		return !s.Alt
	case 'a', 'A', 'e', 'E', 'o', 'x', 'X':
		return !s.Group
	}
	return s.Verb|0x20 == 'f' || s.Verb|0x20 == 'g'
}

// text prints a string. Padding is written piece by piece, as scripts use it to make large files.
func (p *printing) text(s Spec, text string) {
	text = s.clip(text)
	if s.Left {
		p.buf = append(p.buf, text...)
	}
	for missing := s.Width - len(text); missing > 0 && p.err == nil; missing -= flushSize {
		if p.buf = appendRepeat(p.buf, ' ', min(missing, flushSize)); missing > flushSize {
			p.flush(len(p.buf))
		}
	}
	if !s.Left {
		p.buf = append(p.buf, text...)
	}
}

func (p *printing) quoted(s Spec) {
	given := len(p.args) > 0
	text := p.next()
	switch {
	case p.Flavor == Bash && s.Verb == 'Q':
		text, s.Precision = Quote(s.clip(text), p.Bytes), -1
	case p.Flavor == Bash:
		text = Quote(text, p.Bytes)
	case !given:
	case command.QuoteIfNeeded(strings.ReplaceAll(text, ":", "_")) != strings.ReplaceAll(text, ":", "_"):
		text = command.Quote(text) // as in messages, but for a colon, which is plain here
	}
	p.text(s, text)
}

// time prints a %(layout)T whose layout begins at format[start], and returns where it ends.
func (p *printing) time(s Spec, format string, start int) int {
	end := start
	for depth := 1; end < len(format); end++ {
		if format[end] == '(' {
			depth++
		} else if format[end] == ')' {
			if depth--; depth == 0 {
				break
			}
		}
	}
	if after := format[min(end+1, len(format)):]; !strings.HasPrefix(after, "T") {
		p.warn("warning: `" + (after + "\x00")[:1] + "': invalid time format specification")
		p.buf = append(p.buf, '%')
		return 0
	}
	layout, seconds := format[start:end], int64(-1)
	if layout == "" {
		layout = "%X"
	}
	if len(p.args) > 0 {
		seconds = p.integerArgument(true)
	}
	p.text(s, p.Time(layout, seconds))
	return end + len(")T")
}

func (p *printing) starArgument(what string) int {
	args := p.args
	n := p.integerArgument(true)
	switch {
	case n >= math.MinInt32 && n <= math.MaxInt32:
		return int(n)
	case p.Flavor == Coreutils:
		p.fatal = "invalid " + what + ": " + command.QuoteValue(args[0])
	default:
		p.fatal = args[0] + ": " + outOfRange
	}
	p.stopped = true
	return 0
}

// flush writes the first n bytes of the buffer.
func (p *printing) flush(n int) {
	if n == 0 {
		return
	}
	if p.err == nil {
		_, p.err = p.out.Write(p.buf[:n])
	}
	p.stopped = p.stopped || p.err != nil
	p.buf, p.written = append(p.buf[:0], p.buf[n:]...), p.written+n
}

// warn prints a message after the output that would come before it: bash buffers by lines.
func (p *printing) warn(message string) {
	if p.Flavor == Bash {
		p.flush(bytes.LastIndexByte(p.buf, '\n') + 1)
	} else {
		p.flush(len(p.buf))
	}
	p.Warn(message)
}

func (p *printing) fail(message string) {
	p.failed = true
	p.warn(message)
}
