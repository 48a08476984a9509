// Command main is the data module, as WebAssembly.
package main

import (
	"github.com/nacre-sh/nacre/builtins/internal/modules/data"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/sys"
)

func init() {
	specs := data.Commands()
	sys.Serve(command.Main(specs), command.Names(specs)...)
}

func main() {}
