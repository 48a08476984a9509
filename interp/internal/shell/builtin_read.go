package shell

import (
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// readOptions say how read takes its input.
type readOptions struct {
	raw       bool
	delimiter byte
	limit     int  // of characters, or negative
	exact     bool // -N: the delimiter means nothing
}

// readLine is what read took. escaped marks each byte that followed a backslash, and ends at the last.
type readLine struct {
	text    string
	escaped []bool
}

// builtinRead is read. The Runner's needs an *os.File, and lacks -t, -u and bash's splitting.
func builtinRead(c *call) int {
	f, ok := c.parseFlags("ersa:d:i:n:N:p:t:u:")
	if !ok {
		return 2
	}
	how, ok := c.readOptions(f)
	fd, isOpen := c.inputFD(f)
	if !ok || !isOpen {
		return 1
	}
	r := c.newReader(fd)
	if text, timed := f.value('t'); timed {
		seconds, err := strconv.ParseFloat(text, 64)
		if err != nil || !(seconds >= 0) {
			return c.fail(text + ": invalid timeout specification")
		}
		if seconds == 0 {
			ready, _ := c.k.Poll(fd, 0)
			return statusOf(ready)
		}
		r.deadline = time.Now().Add(time.Duration(min(seconds, 1e9) * 1e9))
	}
	line, complete := c.takeLine(&r, how)
	switch r.close(); {
	case r.err == abi.EINTR:
		return c.interrupted()
	case r.err != nil && r.err != abi.EAGAIN:
		return c.fail("read error: " + strconv.Itoa(int(fd)) + ": " + r.err.Error())
	case !c.storeLine(f, line, how.exact):
		return 1
	case r.err != nil:
		return 128 + int(abi.SIGALRM)
	}
	return statusOf(complete)
}

func (c *call) readOptions(f flags) (how readOptions, ok bool) {
	how = readOptions{raw: f.has('r'), delimiter: delimiterOf(f), limit: -1, exact: f.has('N')}
	if i := strings.LastIndexAny(f.letters, "nN"); i >= 0 {
		n, ok := parseInteger(f.valueAt(i))
		if !ok || n < 0 || n > math.MaxInt32 {
			c.fail(f.valueAt(i) + ": invalid number")
			return how, false
		}
		how.limit = int(n)
	}
	return how, true
}

func delimiterOf(f flags) byte {
	if text, given := f.value('d'); given {
		return (text + "\x00")[0]
	}
	return '\n'
}

// inputFD returns the descriptor that -u names.
func (c *call) inputFD(f flags) (abi.FD, bool) {
	text, given := f.value('u')
	if !given {
		return abi.Stdin, true
	}
	fd, isNumber := parseFD(text)
	if !isNumber {
		c.fail(text + ": invalid file descriptor specification")
	} else if isNumber = c.isOpen(fd); !isNumber {
		c.fail(text + ": invalid file descriptor: " + abi.EBADF.Error())
	}
	return fd, isNumber
}

func (c *call) takeLine(r *reader, how readOptions) (line readLine, complete bool) {
	if how.raw && how.limit < 0 {
		text, found := r.until(how.delimiter)
		if strings.IndexByte(text, 0) >= 0 {
			text = strings.ReplaceAll(text, "\x00", "")
		}
		return readLine{text: text}, found
	}
	var room [128]byte
	text := room[:0]
	start, multibyte := 0, !c.x.IsByteLocale() // of the character in hand
	for count := 0; count != how.limit; {
		b, ok := r.next()
		escaped := ok && b == '\\' && !how.raw
		if escaped {
			b, ok = r.next()
		}
		if !ok || b == how.delimiter && !escaped && !how.exact {
			line.text = string(text)
			return line, ok
		}
		if b == 0 || b == '\n' && escaped {
			continue
		}
		if escaped {
			line.escaped = append(append(line.escaped, make([]bool, len(text)-len(line.escaped))...), true)
		}
		text = append(text, b)
		if !multibyte || b < utf8.RuneSelf || utf8.FullRune(text[start:]) {
			start, count = len(text), count+1
		}
	}
	line.text = string(text)
	return line, true
}

func (c *call) storeLine(f flags, line readLine, whole bool) bool {
	s := splitter{readLine: line}
	if !whole {
		s.ifs = c.x.IFS()
	}
	s.skipBlanks()
	if name, isArray := f.value('a'); isArray {
		var fields []words.Element
		for s.at < len(s.text) {
			fields = append(fields, words.Element{Value: s.field()})
		}
		return c.setArray(name, fields, false)
	}
	if len(c.args) == 0 {
		return c.setVariable("REPLY", line.text)
	}
	last := len(c.args) - 1
	for _, name := range c.args[:last] {
		if !c.setVariable(name, s.field()) {
			return false
		}
	}
	return c.setVariable(c.args[last], s.rest())
}

func (c *call) setArray(name string, elements []words.Element, appends bool) bool {
	if !vars.IsName(name) {
		c.badName(name)
		return false
	}
	if _, v := c.x.Resolve(words.Ref{Name: name}); v.Has(vars.Associative) {
		c.fail(name + ": not an indexed array")
		return false
	}
	c.x.SetElements(name, elements, appends)
	return !c.complain("")
}

// splitter cuts a line into fields.
type splitter struct {
	readLine
	ifs string
	at  int
}

func (s *splitter) separatorAt(i int) int {
	if i == len(s.text) || i < len(s.escaped) && s.escaped[i] {
		return 0
	}
	return words.SeparatorAt(s.text[i:], s.ifs)
}

func (s *splitter) isBlankAt(i int) bool { return s.separatorAt(i) > 0 && words.IsBlank(s.text[i]) }

func (s *splitter) skipBlanks() {
	for s.isBlankAt(s.at) {
		s.at++
	}
}

// field takes a field and the separator after it.
func (s *splitter) field() string {
	start := s.at
	for s.at < len(s.text) && s.separatorAt(s.at) == 0 {
		s.at++
	}
	field := s.text[start:s.at]
	s.skipBlanks()
	s.at += s.separatorAt(s.at)
	s.skipBlanks()
	return field
}

// rest returns what the last variable gets: one field if that is all, or else all but final blanks.
func (s *splitter) rest() string {
	start, end := s.at, len(s.text)
	if s.ifs == "" {
		return s.text[start:]
	}
	if field := s.field(); s.at == end {
		return field
	}
	for s.isBlankAt(end - 1) {
		end--
	}
	return s.text[start:end]
}
