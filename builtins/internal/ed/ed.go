package ed

import (
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// ed edits a file by the commands on standard input.
type ed struct {
	extended, loose, quiet, silent, verbose, prompting bool
	prompt                                             string

	p *command.Proc
	buffer
	// text is what remains of the command being run.
	text scanner
	// inGlobal says that text is the command list of g or v, and so also holds the lines to add.
	inGlobal bool
	// warned says that the last command was refused because the buffer has changes.
	warned, done bool
	// failsFast says that the commands come from a file, where the first fault is the last.
	failsFast bool
	linesRead int
	lastFault fault

	file     string
	window   int
	searched *regex.Regexp
	last     substitution
}

// fault is why a command failed. It is raised by a panic.
type fault string

const (
	badAddress fault = "Invalid address"
	badSuffix  fault = "Invalid command suffix"
	noMatch    fault = "No match"
	unsaved    fault = "Warning: buffer modified"
)

// unsupported is raised as a fault is, but ends the process.
type unsupported struct{ what, wayRound string }

func (e *ed) Declare(d *command.Decl) {
	e.prompt, e.window = "*", 22
	d.Usage("[OPTION]... [FILE]", "Edit FILE by the commands on standard input.")
	d.Flag("-E, --extended-regexp", "use extended regular expressions").On(&e.extended)
	d.Flag("-l, --loose-exit-status", "exit with 0 even if a command fails").On(&e.loose)
	d.Flag("-p, --prompt=STRING", "print STRING before each command").String(&e.prompt).On(&e.prompting)
	d.Flag("-q, --quiet, --silent", "print nothing on standard error").On(&e.quiet)
	d.Flag("-s, --script", "print no counts of bytes").On(&e.silent)
	d.Flag("-v, --verbose", "explain each ?").On(&e.verbose)
	d.Flag("-G, -r, --traditional, --restricted, --strip-trailing-cr", "").Unsupported("leave it out")
	d.Note("The commands are a c d e E f g h H i j k l m n p P q Q r s t u v w W wq x y z = and #. " +
		"G, V and every use of ! are not supported.")
	d.Note("Where s matches an empty text it goes on as sed does. GNU's may then fail, or count the same match again.")
}

func (e *ed) Run(p *command.Proc) error {
	e.p = p
	stat, err := p.Fstat(p.Stdin().FD())
	e.failsFast = err == nil && stat.Mode.IsRegular()
	if len(p.Args) > 0 && p.Args[0] == "-" {
		e.silent, p.Args = true, p.Args[1:]
	}
	if len(p.Args) > 0 {
		e.file = p.Args[0]
		problem, err := attempt(func() { e.read(e.file, 0) })
		if err != nil {
			return err
		}
		if e.lastFault = problem; problem != "" && e.failsFast {
			return command.Exit(2)
		}
		e.modified, e.canUndo = false, false
	}
	for !e.done {
		problem, err := attempt(e.step)
		if err != nil {
			return err
		}
		if e.warned = problem == unsaved; problem != "" {
			e.report(problem)
		}
	}
	return nil
}

func attempt(run func()) (problem fault, err error) {
	defer func() {
		switch raised := recover().(type) {
		case nil:
		case fault:
			problem = raised
		case unsupported:
			err = command.Unsupported(raised.what, raised.wayRound)
		default:
			panic(raised)
		}
	}()
	run()
	return "", nil
}

// step reads and runs one command.
func (e *ed) step() {
	if e.prompting {
		e.p.Out.WriteString(e.prompt)
	}
	line, ok := e.readLine()
	if ok {
		e.text, e.inGlobal = scanner(line), false
		e.execute()
		return
	}
	if e.modified && !e.warned {
		if !e.loose {
			e.p.Status = 2
		}
		panic(unsaved)
	}
	e.done = true
}

// readLine returns the next line of standard input. One without a newline counts as the end.
func (e *ed) readLine() (string, bool) {
	line := e.p.Stdin().Line('\n')
	if len(line) == 0 || line[len(line)-1] != '\n' {
		return "", false
	}
	e.linesRead++
	return string(line), true
}

func (e *ed) report(problem fault) {
	e.lastFault = problem
	e.p.Out.WriteString("?\n")
	if !e.loose {
		e.p.Status = max(e.p.Status, 1)
	}
	if e.done = e.failsFast; e.verbose && e.done {
		e.p.Out.Printf("script, line %d: ", e.linesRead)
	}
	if e.verbose {
		e.explain()
	}
}

func (e *ed) explain() {
	if e.lastFault != "" {
		e.p.Out.WriteString(string(e.lastFault) + "\n")
	}
}
