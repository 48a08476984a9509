// Package tools is the module of the utilities that scripts use now and then.
package tools

import (
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/archive"
	"github.com/nacre-sh/nacre/builtins/internal/awk"
	"github.com/nacre-sh/nacre/builtins/internal/calc"
	"github.com/nacre-sh/nacre/builtins/internal/compare"
	"github.com/nacre-sh/nacre/builtins/internal/dump"
	"github.com/nacre-sh/nacre/builtins/internal/ed"
	"github.com/nacre-sh/nacre/builtins/internal/files"
	"github.com/nacre-sh/nacre/builtins/internal/layout"
	"github.com/nacre-sh/nacre/builtins/internal/process"
	"github.com/nacre-sh/nacre/builtins/internal/system"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists what the module serves.
func Commands() []command.Spec {
	return slices.Concat(
		archive.Commands(),
		awk.Commands(),
		calc.Commands(),
		compare.Commands(),
		dump.Commands(),
		ed.Commands(),
		files.OccasionalCommands(),
		layout.Commands(),
		process.OccasionalCommands(),
		system.Commands(),
	)
}
