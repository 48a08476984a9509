// Package shell is the guest that serves bash and sh, on the unmodified mvdan/sh.
//
// The library's parser reads a script (package script), and its Runner runs the lists, conditionals
// and loops. Before it does, compile.go replaces each construct that the Runner would get wrong, or
// could not do without an operating system, by an op: a command that calls back into this package
// through the exec handler (runner.go), and joins ops that only follow one another into one command.
// A list or a loop that is then a single command needs no Runner.
// Each rewrite_*.go file makes one kind of op and says what it mends; each builtin_*.go file holds
// one builtin.
//
// The shell's state is plain data, apart from the Runner (state.go). One encoding of it starts
// further shell processes and carries a Shell from run to run.
package shell
