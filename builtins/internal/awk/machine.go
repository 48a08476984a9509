package awk

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// machine is the state of a running program.
type machine struct {
	record
	specials
	mainInput
	streams

	p        *command.Proc
	prog     *program
	globals  map[string]*cell
	bytewise bool
	status   int

	frame  []cell   // the parameters of the running function
	frames [][]cell // one for each depth of calls, kept for reuse
	depth  int
	result value // of the function that is returning

	// buf and args are stacks, on which an expression builds above what its callers have there.
	buf    []byte
	args   []value
	digits []byte // for one number at a time
	arena  strings.Builder
	cursor cursor
	pieces []span // of the last split()

	patterns   map[string]*pattern
	groupSpans [20]int
	random     *generator
	seed       float64

	// For messages: the rule that is running, and the place of what may fail.
	phase   string
	sources []syntax.Source
	at      syntax.Pos
	warned  map[string]bool
}

// flow says where control goes after a statement.
type flow uint8

const (
	onward flow = iota
	breaking
	continuing
	returning
	toNextRecord
	toNextFile
	exiting
)

// action is a compiled statement.
type action func() flow

// program is a compiled program.
type program struct {
	begin, beginFile, rules, endFile, end action
	readsInput                            bool
	functions                             map[string]*function
	sieve                                 *sieve // nil if any record may matter
}

func newMachine(p *command.Proc, sources []syntax.Source, operands []string) *machine {
	m := &machine{p: p, sources: sources, globals: map[string]*cell{}, seed: 1}
	m.stdout.w, m.stdout.name = p.Out, "standard output"
	m.whole, m.unsplit = value{kind: unassigned}, done
	m.initSpecials(operands)
	return m
}

// run runs a program, and returns its exit status.
func (m *machine) run(prog *program) int {
	m.prog = prog
	defer m.discardDraft()
	m.phase = "BEGIN"
	if m.guard(prog.begin) != exiting && prog.readsInput {
		m.phase = ""
		for f := m.guard(m.eachRecord); f != exiting; f = m.guard(m.eachRecord) {
			m.skipFile = f == toNextFile
		}
	}
	m.phase = "END"
	m.commitDraft()
	m.current, m.exhausted = nil, m.exhausted || m.current != nil
	m.guard(prog.end)
	m.closeStreams()
	return m.status & 0xff
}

// eachRecord runs the rules until the input ends or one of them leaves the file.
func (m *machine) eachRecord() flow {
	rules, sieve := m.prog.rules, m.prog.sieve
	for {
		if sieve != nil {
			sieve.skip(m)
		}
		text, ok := m.nextRecord()
		if !ok {
			return exiting
		}
		m.setRecord(value{s: text, kind: input})
		if f := rules(); f > toNextRecord {
			return f
		}
	}
}

// guard runs a, and catches a flow that had to leave an expression by a panic.
func (m *machine) guard(a action) (f flow) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case flow:
			f, m.depth, m.buf, m.args = r, 0, m.buf[:0], m.args[:0]
		default:
			panic(r)
		}
	}()
	return a()
}

// intern returns b as a string in the arena. See [keep] for one that is to last.
func (m *machine) intern(b []byte) string {
	const largestArena = 32 << 10
	if len(b) > m.arena.Cap()-m.arena.Len() {
		if len(b) > sharedLength {
			return string(b)
		}
		size := min(2*(m.arena.Cap()+len(b)+128), largestArena)
		m.arena.Reset()
		m.arena.Grow(size)
	}
	m.arena.Write(b)
	all := m.arena.String()
	return all[len(all)-len(b):]
}

// pop returns what was built on m.buf above mark, and takes it off.
func (m *machine) pop(mark int) string {
	s := m.intern(m.buf[mark:])
	m.buf = m.buf[:mark]
	return s
}

// sharedLength is the length up to which a string is small beside the memory that it may share.
const sharedLength = 4 << 10

// keep returns s in memory of its own, so that an array does not hold a block of input for a word.
func keep(s string) string {
	if len(s) > sharedLength {
		return s
	}
	return strings.Clone(s)
}

func (m *machine) where() string {
	place := m.at.Prefix(m.sources)
	if m.fnr.n > 0 {
		place += "(FILENAME=" + m.text(m.fileName.value) + " FNR=" + m.text(m.fnr.value) + ") "
	}
	return place
}

func (m *machine) warn(message string) { m.p.Warn(m.where() + "warning: " + message) }

// warnOnce is for the warnings about escapes, which gawk does not repeat.
func (m *machine) warnOnce(pos syntax.Pos, message string) {
	if m.warned == nil {
		m.warned = map[string]bool{}
	}
	if !m.warned[message] {
		m.warned[message], m.at = true, pos
		m.warn(message)
	}
}

// fatal ends the process.
func (m *machine) fatal(message string) {
	m.p.Warn(m.where() + "fatal: " + message)
	for _, s := range m.open {
		if s.w != nil {
			s.w.Flush()
		}
	}
	m.p.Abort(statusFatal)
}

func (m *machine) fatalAt(pos syntax.Pos, message string) {
	m.at = pos
	m.fatal(message)
}

func (m *machine) unsupported(what, wayRound string) {
	m.p.Conclude(command.Unsupported(what, wayRound))
	m.p.Abort(statusFatal)
}
