// Package core is the module of the utilities that nearly every script uses. It loads at start, so it stays small.
package core

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/files"
	"github.com/nacre-sh/nacre/builtins/internal/process"
	"github.com/nacre-sh/nacre/builtins/internal/search"
	"github.com/nacre-sh/nacre/builtins/internal/sed"
	"github.com/nacre-sh/nacre/builtins/internal/text"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists what the module serves.
func Commands() []command.Spec {
	return slices.Concat(
		files.Commands(),
		process.Commands(),
		search.Commands(),
		sed.Commands(),
		text.Commands(),
	)
}
