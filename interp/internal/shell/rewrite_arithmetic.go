package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// rewriteArithmetic is (( )), which bash expands as text before it parses it (see package arith).
func rewriteArithmetic(here located, cmd *syntax.ArithmCmd) action {
	expression := words.CompileArithmetic(here.source.Of(cmd.X))
	line := here.line()
	return func(sh *shell) {
		if sh.begin(here, line) {
			n, ok := sh.arithmeticCommand(&expression)
			sh.conclude(statusOf(ok && n != 0))
		}
	}
}

// arithmeticCommand evaluates an expression whose faults fail only its command.
func (sh *shell) arithmeticCommand(expression *words.Word) (n int64, ok bool) {
	text := sh.x.String(expression)
	if !sh.expanded() {
		return 0, false
	}
	sh.traceText("(( ", text, " ))")
	n = sh.x.Evaluate(text)
	return n, !sh.complain("((: ")
}
