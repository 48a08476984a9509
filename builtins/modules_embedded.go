//go:build !native

package builtins

import (
	_ "embed"

	"github.com/nacre-sh/nacre/internal/bundle"
	"github.com/nacre-sh/nacre/internal/guest"
)

// An embed.FS would copy a module to read it.
var (
	//go:embed wasm/core.wasm
	coreBinary []byte
	//go:embed wasm/tools.wasm
	toolsBinary []byte
	//go:embed wasm/data.wasm
	dataBinary []byte
	//go:embed wasm/git.wasm
	gitBinary []byte
)

func load() []*guest.Module {
	modules := []*guest.Module{
		{Name: "core", Binary: coreBinary},
		{Name: "tools", Binary: toolsBinary},
		{Name: "data", Binary: dataBinary},
		{Name: "git", Binary: gitBinary},
	}
	for _, m := range modules {
		m.Commands = bundle.Commands(m.Binary)
	}
	return modules
}
