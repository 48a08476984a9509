// Package sed holds the stream editor.
//
// A script is parsed into a flat list of instructions (parse.go), which an editor runs on each line
// (editor.go). Between cycles the editor passes whole runs of lines that the script treats alike
// (skip.go), so that its cost follows the lines edited more than the lines read.
package sed

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{command.Define[sed]("sed")}
}
