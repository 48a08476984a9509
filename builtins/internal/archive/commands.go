// Package archive holds the commands that pack and compress files.
package archive

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{}
}
