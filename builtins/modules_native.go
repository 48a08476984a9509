//go:build native

package builtins

import (
	"github.com/nacre-sh/nacre/builtins/internal/modules"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

func load() []*guest.Module {
	var list []*guest.Module
	for _, m := range modules.All() {
		list = append(list, &guest.Module{
			Name:     m.Name,
			Commands: m.CommandNames(),
			Native:   func() abi.Main { return command.Main(m.Commands) },
		})
	}
	return list
}
