package shell

import "mvdan.cc/sh/v3/syntax"

// rewriteNegation mends "! command", within which the Runner still lets set -e fire.
func rewriteNegation(here located) action {
	command := here.compileChanged(place{tested: true}, func(s *syntax.Stmt) { s.Negated = false })
	return func(sh *shell) {
		if sh.run(command); sh.flow == running {
			sh.status = statusOf(sh.status != 0)
		}
	}
}

func statusOf(success bool) int {
	if success {
		return 0
	}
	return 1
}
