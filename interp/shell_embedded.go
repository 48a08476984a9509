//go:build !native

package interp

import (
	_ "embed"

	"github.com/nacre-sh/nacre/internal/guest"
)

//go:embed wasm/shell.wasm
var shellBinary []byte

func shellModule() *guest.Module {
	return &guest.Module{Name: "shell", Commands: []string{"bash", "sh"}, Binary: shellBinary}
}
