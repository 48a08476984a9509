package awk

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/awk/syntax"
	"github.com/nacre-sh/nacre/builtins/internal/draft"
	"github.com/nacre-sh/nacre/internal/abi"
)

// mainInput is the machine's place among the operands.
type mainInput struct {
	current   *reader
	operand   int  // the index in ARGV of the last one taken
	sawFile   bool // so standard input is not the default
	skipFile  bool // nextfile has ended the current one
	exhausted bool

	inPlace bool
	draft   *draft.File // takes standard output while its file is read
}

// inPlaceNamespace starts the names of the variables that steer -i inplace.
const inPlaceNamespace = "inplace::"

// nextRecord reads from the operands, and counts the record.
func (m *machine) nextRecord() (string, bool) {
	for {
		if m.current != nil && !m.skipFile {
			if text, ok := m.read(m.current); ok {
				m.nr.n++
				m.fnr.n++
				return text, true
			}
		}
		if m.leaveFile(); !m.enterFile() {
			return "", false
		}
	}
}

func (m *machine) leaveFile() {
	r := m.current
	if m.current, m.skipFile = nil, false; r == nil {
		return
	}
	if err := r.in.Err(); err != nil {
		m.fatalAt(syntax.Pos{}, "error reading input file `"+r.in.Name+"': "+err.Error())
	}
	m.closeReader(r)
	m.runFileRule("ENDFILE", m.prog.endFile)
	m.commitDraft()
}

// enterFile takes operands until one is a file. It leaves m.current nil if that one is skipped.
func (m *machine) enterFile() bool {
	name, found := m.nextFileOperand()
	if !found {
		return false
	}
	m.fileName.value, m.fnr.n, m.errno.value = inputValue(name), 0, textValue("")
	r, err := m.openReader(name)
	if err != nil {
		m.errno.s = err.Error()
	} else if m.inPlace && r != m.stdin {
		m.startDraft(r)
	}
	m.current = r
	m.skipFile = m.runFileRule("BEGINFILE", m.prog.beginFile) == toNextFile
	switch m.at = (syntax.Pos{}); {
	case err == nil || m.skipFile:
	case err == abi.EISDIR:
		m.warn("command line argument `" + name + "' is a directory: skipped")
	default:
		m.fatal("cannot open file `" + name + "' for reading: " + err.Error())
	}
	return true
}

func (m *machine) nextFileOperand() (string, bool) {
	for !m.exhausted && float64(m.operand+1) < m.argc.number() {
		m.operand++
		c := m.argv.array.find(integerKey(m.operand))
		if c == nil {
			continue
		}
		operand := m.text(c.value)
		m.argIndex.value = numberValue(float64(m.operand))
		if name, _, found := strings.Cut(operand, "="); found && syntax.IsName(strings.TrimPrefix(name, inPlaceNamespace)) {
			m.assignOperand(operand)
		} else if operand != "" {
			m.sawFile = true
			return operand, true
		}
	}
	useStdin := !m.exhausted && !m.sawFile
	m.exhausted = true
	return "-", useStdin
}

func (m *machine) runFileRule(phase string, rule action) flow {
	outer := m.phase
	m.phase = phase
	f := rule()
	if m.phase = outer; f == exiting {
		panic(f)
	}
	return f
}

func (m *machine) startDraft(r *reader) {
	if enable := m.globals[inPlaceNamespace+"enable"]; enable != nil && !enable.isTrue() {
		return
	}
	var err error
	if m.draft, err = draft.New(m.p, r.in); err != nil {
		m.fatalAt(syntax.Pos{}, "inplace::begin: "+err.Error())
	}
	m.stdout.w = m.draft.Writer
}

func (m *machine) commitDraft() {
	if m.draft == nil {
		return
	}
	suffix := cmp.Or(m.text(m.global(inPlaceNamespace+"suffix").value), m.text(m.global("INPLACE_SUFFIX").value))
	if err := m.draft.Commit(m.draft.Target + suffix); err != nil {
		m.fatalAt(syntax.Pos{}, "inplace::end: "+err.Error())
	}
	m.draft, m.stdout.w = nil, m.p.Out
}

func (m *machine) discardDraft() {
	if m.draft != nil {
		m.draft.Discard()
	}
}
