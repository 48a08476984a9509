// Package modules groups the utilities into WebAssembly modules, by weight and by how often they
// are needed. It links them all, so only generators and the native build import it.
package modules

import (
	"github.com/nacre-sh/nacre/builtins/internal/modules/core"
	"github.com/nacre-sh/nacre/builtins/internal/modules/data"
	"github.com/nacre-sh/nacre/builtins/internal/modules/git"
	"github.com/nacre-sh/nacre/builtins/internal/modules/tools"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Module is a group of utilities. Its name is that of its package.
type Module struct {
	Name     string
	Commands []command.Spec
}

// All lists the modules, the everyday one first.
func All() []Module {
	return []Module{
		{"core", core.Commands()},
		{"tools", tools.Commands()},
		{"data", data.Commands()},
		{"git", git.Commands()},
	}
}

// CommandNames lists the module's commands.
func (m Module) CommandNames() []string { return command.Names(m.Commands) }
