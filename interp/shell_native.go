//go:build native

package interp

import (
	"github.com/nacre-sh/nacre/internal/guest"
	"github.com/nacre-sh/nacre/interp/internal/shell"
)

func shellModule() *guest.Module {
	return &guest.Module{Name: "shell", Commands: []string{"bash", "sh"}, Native: shell.New}
}
