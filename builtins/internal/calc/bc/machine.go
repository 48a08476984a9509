package bc

import (
	"maps"
	"math"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Limits of the language.
const (
	largestSetting = math.MaxInt32 // of scale and obase
	largestIndex   = 1<<24 - 1
	maxCallDepth   = 10000
)

// machine is the state of a calculation.
type machine struct {
	p *command.Proc
	// Scope is dynamic: a call gives its names new contents, and puts the old ones back after.
	variables map[string]*number
	arrays    map[string]*array
	functions map[string]*function
	shadowed  []binding

	scale, inputBase, outputBase int
	// callBase is the base of constants within a function: ibase as it was at the call.
	callBase int
	depth    int
	result   number

	column, lineLength int
}

type array map[int]number

type function struct {
	name          string
	params, autos []local
	void          bool
	body          action
}

// local is a parameter or an auto.
type local struct {
	name                 string
	isArray, byReference bool
}

// flow says where control goes after a statement.
type flow uint8

const (
	onward flow = iota
	breaking
	continuing
	returning
)

// action is a compiled statement.
type action func() flow

// site is where a run can go wrong. Messages name it, as GNU's do, by the size that the code
// before it has in GNU's own byte code.
type site struct {
	function string
	address  int
}

func (s site) message(kind, text string) string {
	return "Runtime " + kind + " (func=" + s.function + ", adr=" + strconv.Itoa(s.address) + "): " + text + "\n"
}

// runtimeError is the panic that abandons a line.
type runtimeError string

func (s site) fail(text string) { panic(runtimeError(s.message("error", text))) }

func newMachine(p *command.Proc) *machine {
	return &machine{
		p: p, inputBase: 10, outputBase: 10, lineLength: 70,
		variables: map[string]*number{}, arrays: map[string]*array{}, functions: map[string]*function{},
	}
}

func (m *machine) run(line action) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case runtimeError:
			m.p.WriteStderr(string(r))
			m.restore(0)
			m.depth = 0
		default:
			panic(r)
		}
	}()

	line()
}

func (m *machine) variable(name string) *number {
	if m.variables[name] == nil {
		m.variables[name] = new(integer(0))
	}
	return m.variables[name]
}

func (m *machine) array(name string) *array {
	if m.arrays[name] == nil {
		m.arrays[name] = &array{}
	}
	return m.arrays[name]
}

// binding is the contents of a name: an array's if that is set, and otherwise a variable's.
type binding struct {
	name   string
	number number
	array  array
}

// swap gives b's name its contents, and returns those before.
func (m *machine) swap(b binding) binding {
	if b.array != nil {
		a := m.array(b.name)
		*a, b.array = b.array, *a
	} else {
		v := m.variable(b.name)
		*v, b.number = b.number, *v
	}
	return b
}

// restore puts back what calls have shadowed, down to the given count.
func (m *machine) restore(count int) {
	for last := len(m.shadowed) - 1; last >= count; last-- {
		m.swap(m.shadowed[last])
	}
	m.shadowed = m.shadowed[:count]
}

func (m *machine) call(f *function, args []binding, at site) number {
	if m.depth == maxCallDepth {
		at.fail("Function calls nested too deeply.")
	}
	count, base := len(m.shadowed), m.callBase
	for i, param := range f.params {
		arg := args[i]
		if arg.name = param.name; param.isArray != (arg.array != nil) {
			at.fail("Parameter type mismatch, parameter " + param.name + ".")
		}
		if !param.byReference {
			arg.array = maps.Clone(arg.array)
		}
		m.shadowed = append(m.shadowed, m.swap(arg))
	}
	for _, auto := range f.autos {
		fresh := binding{name: auto.name, number: integer(0)}
		if auto.isArray {
			fresh.array = array{}
		}
		m.shadowed = append(m.shadowed, m.swap(fresh))
	}
	m.depth, m.callBase = m.depth+1, m.inputBase
	if f.body() != returning {
		m.result = integer(0)
	}
	m.depth, m.callBase = m.depth-1, base
	m.restore(count)
	return m.result
}

// apply does arithmetic by bc's rules of scale.
func (m *machine) apply(op byte, x, y number, at site) number {
	switch op {
	case '+':
		return x.plus(y)
	case '-':
		return x.minus(y)
	case '*':
		return x.times(y).at(min(x.scale+y.scale, max(m.scale, x.scale, y.scale)))
	case '/':
		if y.isZero() {
			at.fail("Divide by zero")
		}
		return x.over(y, m.scale)
	case '%':
		if y.isZero() {
			at.fail("Modulo by zero")
		}
		return x.minus(x.over(y, m.scale).times(y))
	}
	return m.raise(x, y, at)
}

func (m *machine) raise(x, y number, at site) number {
	if y.scale != 0 {
		m.warn(at, "non-zero scale in exponent")
	}
	exponent, ok := y.whole()
	switch {
	case !ok || x.scale > 0 && max(exponent, -exponent) > largestSetting:
		at.fail("exponent too large in raise")
	case exponent < 0 && x.isZero():
		at.fail("divide by zero")
	case exponent < 0:
		return integer(1).over(x.raised(-exponent), m.scale)
	}
	return x.raised(exponent).at(min(x.scale*exponent, max(m.scale, x.scale)))
}

func (m *machine) root(x number, at site) number {
	if x.units.Sign() < 0 {
		at.fail("Square root of a negative number")
	}
	if x.isZero() || x.compare(integer(1)) == 0 {
		return x.at(0)
	}
	return x.root(max(m.scale, x.scale))
}

func (m *machine) warn(at site, text string) { m.p.WriteStderr(at.message("warning", text)) }

// setting returns x as a value of scale, ibase or obase.
func (m *machine) setting(name string, x number, at site) int {
	least, most, tooSmall := 2, largestSetting, name+" too small"
	switch name {
	case "scale":
		least, tooSmall = 0, "negative scale"
	case "ibase":
		most = len(digits)
	}
	switch x = x.at(0); {
	case x.compare(integer(least)) < 0:
		m.warn(at, tooSmall+", set to "+strconv.Itoa(least))
		return least
	case x.compare(integer(most)) > 0:
		m.warn(at, name+" too large, set to "+strconv.Itoa(most))
		return most
	}
	n, _ := x.whole()
	return n
}

// read takes a number from a line of standard input.
func (m *machine) read(at site) number {
	text, negative := strings.CutPrefix(strings.TrimSpace(string(m.p.Stdin().Line('\n'))), "-")
	if text == "" || numberLength(text) < len(text) {
		at.fail("read() found no number.")
	}
	x := parseNumber(text, m.inputBase)
	if negative {
		return x.negated()
	}
	return x
}

func (m *machine) print(x number) {
	*m.variable("last") = x
	m.write(x.format(m.outputBase))
}

// write breaks long lines with a backslash.
func (m *machine) write(text string) {
	for _, c := range []byte(text) {
		if m.column++; c == '\n' {
			m.column = 0
		} else if m.column == m.lineLength-1 {
			m.p.Out.WriteString("\\\n")
			m.column = 1
		}
		m.p.Out.WriteByte(c)
	}
}
