// Package git is the module of git.
package git

import (
	"github.com/nacre-sh/nacre/builtins/internal/git"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists what the module serves.
func Commands() []command.Spec {
	return git.Commands()
}
