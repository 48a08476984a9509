// Package system holds the commands that describe the sandbox and its user.
package system

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{}
}
