package awk

import (
	"math"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/abi"
)

// specials are the variables that the machine sets, and its reading of those that steer it.
type specials struct {
	nr, fnr, fileName, terminator, errno cell
	matchStart, matchLength              cell
	argc, argv, argIndex                 cell

	fs, rs                string
	fieldSplitter         splitter
	splitsBy              string   // FS, FPAT or FIELDWIDTHS, whichever was set last
	recordPattern         *pattern // RS, if that is longer than a byte
	outputFieldSeparator  string
	outputRecordSeparator string
	subscriptSeparator    string
	// convertFormat and outputFormat are nil for the default.
	convertFormat, outputFormat *format
	ignoreCase                  bool
}

const (
	defaultNumberFormat = "%.6g"
	defaultTimeFormat   = "%a %b %e %H:%M:%S %Z %Y"
)

func (m *machine) initSpecials(operands []string) {
	m.fs, m.rs, m.fieldSplitter, m.splitsBy = " ", "\n", new(atBlanks), "FS"
	m.outputFieldSeparator, m.outputRecordSeparator, m.subscriptSeparator = " ", "\n", "\x1c"
	for _, c := range [...]*cell{&m.nr, &m.fnr, &m.matchStart, &m.argIndex} {
		c.kind = number
	}
	m.fileName.kind, m.terminator.kind, m.errno.kind = text, text, text
	m.matchLength.value = numberValue(-1)
	m.argc.value, m.argv.array = numberValue(float64(1+len(operands))), new(array)
	m.argv.array.set(integerKey(0), inputValue(m.p.Name))
	for i, operand := range operands {
		m.argv.array.set(integerKey(i+1), inputValue(operand))
	}
}

// global returns a variable, which it makes on first mention.
func (m *machine) global(name string) *cell {
	c := m.globals[name]
	if c == nil {
		if c = m.ownCell(name); c == nil {
			c = m.newGlobal(name)
		}
		m.globals[name] = c
	}
	return c
}

func (m *machine) ownCell(name string) *cell {
	switch name {
	case "NR":
		return &m.nr
	case "FNR":
		return &m.fnr
	case "FILENAME":
		return &m.fileName
	case "RT":
		return &m.terminator
	case "ERRNO":
		return &m.errno
	case "RSTART":
		return &m.matchStart
	case "RLENGTH":
		return &m.matchLength
	case "ARGC":
		return &m.argc
	case "ARGV":
		return &m.argv
	case "ARGIND":
		return &m.argIndex
	}
	return nil
}

func (m *machine) newGlobal(name string) *cell {
	c := new(cell)
	switch name {
	case "FS", "OFS":
		c.value = textValue(" ")
	case "RS", "ORS":
		c.value = textValue("\n")
	case "CONVFMT", "OFMT":
		c.value = textValue(defaultNumberFormat)
	case "SUBSEP":
		c.value = textValue(m.subscriptSeparator)
	case "FPAT":
		c.value = textValue("[^[:space:]]+")
	case "FIELDWIDTHS":
		c.value = textValue("")
	case "IGNORECASE":
		c.value = numberValue(0)
	case "ENVIRON":
		c.array = new(array)
		for _, pair := range m.p.Env {
			name, content, _ := strings.Cut(pair, "=")
			c.array.set(key{s: name}, inputValue(content))
		}
	case "PROCINFO":
		c.array = m.processInfo()
	}
	return c
}

func (m *machine) processInfo() *array {
	a := new(array)
	a.set(key{s: "version"}, textValue("5.2.1"))
	a.set(key{s: "platform"}, textValue("posix"))
	a.set(key{s: "strftime"}, textValue(defaultTimeFormat))
	a.set(key{s: "FS"}, textValue(m.splitsBy))
	a.set(key{s: "pid"}, numberValue(float64(m.p.PID)))
	for _, name := range [...]string{"uid", "euid", "gid", "egid"} {
		a.set(key{s: name}, numberValue(abi.UserID))
	}
	return a
}

// watcher returns what must follow an assignment to the named variable, or nil.
func (m *machine) watcher(name string) func(*cell) {
	switch name {
	case "NR", "FNR":
		return func(c *cell) { c.value = numberValue(math.Trunc(c.number())) }
	case "FS", "FPAT", "FIELDWIDTHS":
		return func(*cell) { m.splitBy(name) }
	case "RS":
		return func(c *cell) { m.setRecordSeparator(m.text(c.value)) }
	case "OFS":
		return func(c *cell) {
			m.wholeText() // the fields assigned so far are joined by the old one
			m.outputFieldSeparator = m.text(c.value)
		}
	case "ORS":
		return func(c *cell) { m.outputRecordSeparator = m.text(c.value) }
	case "SUBSEP":
		return func(c *cell) { m.subscriptSeparator = m.text(c.value) }
	case "CONVFMT":
		return func(c *cell) { m.convertFormat = numberFormat(m.text(c.value)) }
	case "OFMT":
		return func(c *cell) { m.outputFormat = numberFormat(m.text(c.value)) }
	case "IGNORECASE":
		return func(c *cell) {
			m.splitTo(math.MaxInt)
			m.ignoreCase = c.isTrue()
		}
	}
	return nil
}

// splitBy applies FS, FPAT or FIELDWIDTHS, from the next record on.
func (m *machine) splitBy(name string) {
	m.splitTo(math.MaxInt)
	switch setting := m.text(m.global(name).value); name {
	case "FS":
		m.fs, m.fieldSplitter = setting, m.separatedBy(setting, m.rs == "")
	case "FPAT":
		m.fieldSplitter = byContent{m.dynamicPattern(setting)}
	default:
		m.fieldSplitter = m.parseWidths(setting)
	}
	m.splitsBy = name
	if info := m.globals["PROCINFO"]; info != nil {
		info.array.set(key{s: "FS"}, textValue(name))
	}
}

func (m *machine) setRecordSeparator(rs string) {
	if m.rs, m.recordPattern = rs, nil; len(rs) > 1 {
		m.recordPattern = m.dynamicPattern(rs)
	}
	if m.splitsBy == "FS" {
		m.splitBy("FS")
	}
}

// assignOperand carries out a NAME=VALUE of the command line.
func (m *machine) assignOperand(assignment string) {
	name, escaped, _ := strings.Cut(assignment, "=")
	m.at = syntax.Pos{}
	if syntax.IsReserved(name) {
		m.fatal("cannot use gawk builtin `" + name + "' as variable name")
	}
	var v value
	switch {
	case len(escaped) > 2 && strings.HasPrefix(escaped, "@/") && strings.HasSuffix(escaped, "/"):
		v = value{s: escaped[2 : len(escaped)-1], kind: regexText}
	case escaped == `\`:
		v = inputValue(escaped)
	default:
		v = inputValue(syntax.Unescape(escaped, func(message string) { m.warnOnce(m.at, message) }))
	}
	target := (&compiler{m: m}).place(&syntax.Var{Name: name, Param: syntax.Global})
	m.store(target, target.cell(), v)
}

// environment returns ENVIRON, with any changes, for a child.
func (m *machine) environment() []string {
	environ := m.globals["ENVIRON"]
	if environ == nil {
		return m.p.Env
	}
	var env []string
	for _, e := range environ.array.elements() {
		env = append(env, m.keyText(e.key)+"="+m.text(e.value))
	}
	return env
}
