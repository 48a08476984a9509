package text

import (
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/cond"
)

const testNote = "EXPRESSION is STRING; -n or -z STRING; STRING = or != STRING; " +
	"INTEGER -eq, -ne, -lt, -le, -gt or -ge INTEGER; FILE -nt, -ot or -ef FILE; " +
	"or one of -b -c -d -e -f -g -G -h -k -L -N -O -p -r -s -S -u -w -x before a FILE. " +
	"Join them with !, -a, -o and parentheses. -t FD is always false, as nothing is a terminal."

// test evaluates a condition. The shell has one of its own; this one serves xargs, env and find.
type test struct{}

func (*test) Declare(d *command.Decl) {
	d.Usage("EXPRESSION", "Exit with 0 if EXPRESSION is true, 1 if it is false and 2 if it is malformed.")
	d.Rewrite(func(args []string) []string { return append([]string{"--"}, args...) }) // even --help is a string
	d.FailureStatus(2)
	d.Note(testNote)
}

func (*test) Run(p *command.Proc) error {
	tester := cond.Tester{Kernel: p.Kernel, Coreutils: true}
	return verdict(tester.Test(p.Args))
}

// bracket is test under the name "[".
type bracket struct{}

func (*bracket) Declare(d *command.Decl) {
	d.Usage("EXPRESSION ]", "The same as test.")
	d.Raw()
	d.FailureStatus(2)
	d.Note(testNote)
}

func (*bracket) Run(p *command.Proc) error {
	tester := cond.Tester{Kernel: p.Kernel, Coreutils: true}
	return verdict(tester.Bracket(p.Args))
}

func verdict(holds bool, err error) error {
	if err == nil && !holds {
		return command.Exit(1)
	}
	return err
}
