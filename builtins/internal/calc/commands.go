// Package calc holds the commands that compute with numbers.
package calc

import (
	"github.com/nacre-sh/nacre/builtins/internal/calc/bc"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[bc.Command]("bc"),
		command.Define[expr]("expr"),
	}
}
