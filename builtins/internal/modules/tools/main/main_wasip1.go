// Command main is the tools module, as WebAssembly.
package main

import (
	"github.com/nacre-sh/nacre/builtins/internal/modules/tools"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/sys"
)

func init() {
	specs := tools.Commands()
	sys.Serve(command.Main(specs), command.Names(specs)...)
}

func main() {}
