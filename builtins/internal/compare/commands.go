// Package compare holds diff, cmp and patch.
package compare

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{}
}
