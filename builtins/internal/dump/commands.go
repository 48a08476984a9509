// Package dump holds the commands that show, encode and hash raw bytes.
package dump

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{}
}
