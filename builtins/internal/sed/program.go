package sed

// program is a parsed script. It also holds the state of its ranges and files, so it runs once.
type program struct {
	code []instruction
	// written and read are the files of the w and R commands, each named once.
	written []*writtenFile
	read    []*readFile
	// countsLines says that something depends on line numbers.
	countsLines bool
	// end stands at the end of the script, to place the errors that only a run can find.
	end scanner
}

// instruction is a command with its addresses. Labels, comments and "}" leave none.
type instruction struct {
	name byte

	from, to address
	negated  bool
	state    rangeState
	lastLine int64 // of an open range whose end is a number

	text   string // of a, i, c and e; the file of r; the label of b, t and T
	number int    // of q, Q and l; for b, t, T and {, the instruction to go to
	subst  *substitution
	table  *translation
	output *writtenFile
	lines  *readFile
}

// prepend is the name that "0r" gets.
const prepend = '0'

type addressKind uint8

const (
	noAddress  addressKind = iota
	atLine                 // N
	atStep                 // FIRST~STEP
	atLastLine             // $
	atMatch                // /RE/
	afterCount             // +N
	atMultiple             // ~N
)

type address struct {
	kind       addressKind
	line, step int64
	pattern    *pattern // nil for the one last used
}

type rangeState uint8

const (
	rangeWaiting rangeState = iota
	rangeOpen
	rangeClosed // a range that starts at a number never opens again
)

// rewind puts the ranges as they are before the first line.
func (prog *program) rewind() {
	for i := range prog.code {
		in := &prog.code[i]
		in.state = rangeWaiting
		if in.from.kind == atLine && in.from.line == 0 {
			in.state = rangeOpen
		}
	}
}
