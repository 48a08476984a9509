// Package ed holds the line editor.
//
// Each command is parsed as it runs (execute.go), since its addresses depend on the buffer and may
// move the current line. A fault unwinds to the loop in ed.go, which prints "?" and goes on.
package ed

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{command.Define[ed]("ed")}
}
