package sed

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// parser builds a program from the pieces of a script.
type parser struct {
	scanner
	*options
	prog   *program
	pieces int
	blocks []openBlock
	labels map[string]int
	// continued says that the last piece ended within the text of its last instruction.
	continued bool
}

// openBlock is a "{" that awaits its "}".
type openBlock struct {
	index int
	place string
}

func newParser(o *options) *parser { return &parser{options: o, prog: new(program)} }

// parse adds a piece of the script, which is an expression unless it comes from a file.
func (p *parser) parse(text, file string) error {
	p.text, p.pos, p.file = text, 0, file
	if file == "" {
		p.expression++
	}
	if p.pieces++; p.pieces == 1 && (text == "#n" || strings.HasPrefix(text, "#n\n")) {
		p.quiet = true
	}
	if p.continued {
		if err := p.textLines(&p.prog.code[len(p.prog.code)-1]); err != nil {
			return err
		}
	}
	for {
		for p.peek() == ';' || isSpace(p.peek()) {
			p.pos++
		}
		if p.peek() == endOfText {
			return nil
		}
		if err := p.instruction(); err != nil {
			return err
		}
	}
}

// finish joins the jumps to their labels.
func (p *parser) finish() (*program, error) {
	if n := len(p.blocks); n > 0 {
		return nil, command.Exitf(statusBadScript, "%s: unmatched `{'", p.blocks[n-1].place)
	}
	if p.continued && p.posix {
		return nil, p.fault("incomplete command")
	}
	code := p.prog.code
	for i := range code {
		switch in := &code[i]; in.name {
		case 'b', 't', 'T':
			target, found := p.labels[in.text]
			if in.text == "" {
				target = len(code)
			} else if !found {
				return nil, command.Exitf(statusPanic, "can't find label for jump to `%s'", in.text)
			}
			in.number = target
		}
	}
	p.prog.end = p.scanner
	return p.prog, nil
}

func (p *parser) instruction() error {
	var in instruction
	if err := p.addresses(&in); err != nil {
		return err
	}
	c := p.next()
	if c == endOfText {
		return p.fault("missing command")
	}
	in.name = byte(c)
	if in.from.kind == atLine && in.from.line == 0 {
		if in.name == 'r' && in.to.kind == noAddress && !p.posix {
			in.name, in.from.line = prepend, 1
		} else if in.to.kind != atMatch || p.posix {
			return p.fault("invalid usage of line address 0")
		}
	} else if in.name == prepend {
		return p.unknownCommand(in.name)
	}
	if p.posix && strings.IndexByte("eFvzLQTRW", in.name) >= 0 {
		return p.unknownCommand(in.name)
	}
	if strings.IndexByte("#:}v", in.name) >= 0 {
		return p.directive(&in)
	}
	if err := p.arguments(&in); err != nil {
		return err
	}
	p.prog.code = append(p.prog.code, in)
	return nil
}

func (p *parser) unknownCommand(name byte) error {
	return p.fault("unknown command: `" + string([]byte{name}) + "'")
}

// addresses reads all that stands before a command's name.
func (p *parser) addresses(in *instruction) (err error) {
	if in.from, err = p.address(); err != nil {
		return err
	}
	if in.from.kind == afterCount || in.from.kind == atMultiple {
		return p.fault("invalid usage of +N or ~N as first address")
	}
	if in.from.kind != noAddress && p.accept(',') {
		p.skipBlanks()
		if in.to, err = p.address(); err != nil {
			return err
		}
		if in.to.kind == noAddress {
			p.next()
			return p.fault("unexpected `,'")
		}
	}
	p.skipBlanks()
	if in.negated = p.accept('!'); in.negated {
		if p.skipBlanks(); p.accept('!') {
			return p.fault("multiple `!'s")
		}
	}
	return nil
}

func (p *parser) address() (a address, err error) {
	switch c := p.peek(); {
	case c == '/' || c == '\\':
		return p.patternAddress()
	case p.accept('$'):
		a.kind = atLastLine
	case isDigit(c):
		p.prog.countsLines = true
		a.kind, a.line = atLine, p.number()
		if p.skipBlanks(); !p.posix && p.accept('~') {
			p.skipBlanks()
			if a.step = p.number(); a.step > 0 {
				a.kind = atStep
			}
		}
	case !p.posix && (p.accept('+') || p.accept('~')):
		p.prog.countsLines = true
		p.skipBlanks()
		if a.kind, a.step = afterCount, p.number(); c == '~' && a.step > 0 {
			a.kind = atMultiple
		}
		return a, nil
	}
	p.skipBlanks()
	return a, nil
}

func (p *parser) patternAddress() (a address, err error) {
	p.accept('\\')
	source, _, err := p.firstPart(true, "unterminated address regex")
	if err != nil {
		return a, err
	}
	var modifiers modifiers
	for p.skipBlanks(); !p.posix && (p.peek() == 'I' || p.peek() == 'M'); p.skipBlanks() {
		if p.next() == 'I' {
			modifiers.ignoreCase = true
		} else {
			modifiers.multiline = true
		}
	}
	a.kind = atMatch
	a.pattern, err = p.compilePattern(source, modifiers)
	return a, err
}

// firstPart reads a delimiter, and the text from there to the next.
func (p *parser) firstPart(isPattern bool, unterminated string) (text string, delimiter int, err error) {
	delimiter = p.next()
	if delimiter != endOfText && !p.bytewise && p.atMultibyte() {
		return "", 0, p.fault("delimiter character is not a single-byte character")
	}
	text, ok := p.delimited(delimiter, isPattern)
	if !ok {
		return "", 0, p.fault(unterminated)
	}
	return text, delimiter, nil
}

// bothParts reads the two texts of s or y.
func (p *parser) bothParts(name byte) (left, right string, err error) {
	unterminated := "unterminated `s' command"
	if name == 'y' {
		unterminated = "unterminated `y' command"
	}
	left, delimiter, err := p.firstPart(name == 's', unterminated)
	if err != nil {
		return "", "", err
	}
	right, ok := p.delimited(delimiter, false)
	if !ok {
		return "", "", p.fault(unterminated)
	}
	return left, right, nil
}

// directive reads a command that leaves no instruction.
func (p *parser) directive(in *instruction) error {
	addressed := in.from.kind != noAddress
	switch in.name {
	case '#':
		if addressed {
			return p.fault("comments don't accept any addresses")
		}
		p.restOfLine()
	case ':':
		if addressed {
			return p.fault(": doesn't want any addresses")
		}
		return p.defineLabel(p.label())
	case 'v':
		if isNewerVersion(p.label()) {
			return p.fault("expected newer version of sed")
		}
	case '}':
		last := len(p.blocks) - 1
		if last < 0 {
			return p.fault("unexpected `}'")
		}
		if addressed {
			return p.fault("`}' doesn't want any addresses")
		}
		p.prog.code[p.blocks[last].index].number = len(p.prog.code)
		p.blocks = p.blocks[:last]
		return p.endOfCommand()
	}
	return nil
}

func (p *parser) defineLabel(label string) error {
	if label == "" {
		return p.fault(`":" lacks a label`)
	}
	if p.labels == nil {
		p.labels = map[string]int{}
	}
	p.labels[label] = len(p.prog.code)
	return nil
}

// isNewerVersion compares a version with 4.9, whose language this is.
func isNewerVersion(version string) bool {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return slices.Compare(parts, []int{4, 9}) > 0
}

// arguments reads all that stands after a command's name.
func (p *parser) arguments(in *instruction) (err error) {
	switch in.name {
	case '{':
		p.blocks = append(p.blocks, openBlock{len(p.prog.code), p.place(0)})
	case 'a', 'i', 'c', 'e':
		return p.textArgument(in)
	case 'b', 't', 'T':
		in.text = p.label()
	case 'q', 'Q', 'l':
		return p.numberArgument(in)
	case 'r', prepend:
		in.text, err = p.fileName()
	case 'R':
		in.lines, err = p.readFile()
	case 'w', 'W':
		in.output, err = p.writtenFile()
	case 's':
		in.subst, err = p.substitution()
	case 'y':
		if in.table, err = p.translation(); err == nil {
			err = p.endOfCommand()
		}
	case '=':
		p.prog.countsLines = true
		return p.endOfCommand()
	case 'd', 'D', 'F', 'g', 'G', 'h', 'H', 'n', 'N', 'p', 'P', 'x', 'z':
		return p.endOfCommand()
	default:
		return p.unknownCommand(in.name)
	}
	return err
}

func (p *parser) endOfCommand() error {
	p.skipBlanks()
	if c := p.peek(); c == '}' || c == '#' {
		return nil
	}
	if c := p.next(); c != endOfText && c != '\n' && c != ';' {
		return p.fault("extra characters after command")
	}
	return nil
}

func (p *parser) numberArgument(in *instruction) error {
	if in.name == 'l' {
		in.number = p.lineLength
	} else if in.to.kind != noAddress {
		return p.fault("command only uses one address")
	}
	if p.skipBlanks(); isDigit(p.peek()) && !p.posix {
		in.number = int(min(p.number(), math.MaxInt32))
	}
	return p.endOfCommand()
}

func (p *parser) checkSandbox() error {
	if p.sandbox {
		return p.fault("e/r/w commands disabled in sandbox mode")
	}
	return nil
}

func (p *parser) textArgument(in *instruction) error {
	const noText = "expected \\ after `a', `c' or `i'"
	if in.name == 'e' {
		if err := p.checkSandbox(); err != nil {
			return err
		}
		if p.skipBlanks(); p.peek() == endOfText || p.accept('\n') {
			return nil
		}
	}
	p.skipBlanks()
	switch {
	case p.accept('\\'):
		if p.continued = p.peek() == endOfText; p.continued {
			return nil
		}
		// The character after the backslash starts the text, even if it is another one.
		if c := p.next(); c != '\n' {
			in.text = string([]byte{byte(c)})
		}
	case p.peek() == endOfText || p.posix:
		p.next()
		return p.fault(noText)
	}
	return p.textLines(in)
}

// textLines adds to in.text, up to a newline that no backslash protects.
func (p *parser) textLines(in *instruction) error {
	start := p.pos
	p.continued = false
	for p.peek() != endOfText && p.peek() != '\n' {
		if p.next() == '\\' {
			p.continued = p.next() == endOfText
		}
	}
	if in.text += p.text[start:p.pos]; p.continued {
		in.text = in.text[:len(in.text)-1] + "\n"
		return nil
	}
	p.next()
	text, err := unescape(in.text+"\n", false)
	if err != nil {
		return p.fault(err.Error())
	}
	in.text = text
	return nil
}

func (p *parser) fileName() (string, error) {
	if err := p.checkSandbox(); err != nil {
		return "", err
	}
	p.skipBlanks()
	name := p.restOfLine()
	if name == "" {
		return "", p.fault("missing filename in r/R/w/W commands")
	}
	return name, nil
}

func (p *parser) writtenFile() (*writtenFile, error) {
	name, err := p.fileName()
	for _, f := range p.prog.written {
		if f.name == name {
			return f, nil
		}
	}
	f := &writtenFile{name: name}
	p.prog.written = append(p.prog.written, f)
	return f, err
}

func (p *parser) readFile() (*readFile, error) {
	name, err := p.fileName()
	for _, f := range p.prog.read {
		if f.name == name {
			return f, nil
		}
	}
	f := &readFile{name: name}
	p.prog.read = append(p.prog.read, f)
	return f, err
}
