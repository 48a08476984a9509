// Command main is the core module, as WebAssembly.
package main

import (
	"github.com/nacre-sh/nacre/builtins/internal/modules/core"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/sys"
)

func init() {
	specs := core.Commands()
	sys.Serve(command.Main(specs), command.Names(specs)...)
}

func main() {}
