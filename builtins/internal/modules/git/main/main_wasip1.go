// Command main is the git module, as WebAssembly.
package main

import (
	"github.com/nacre-sh/nacre/builtins/internal/modules/git"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/sys"
)

func init() {
	specs := git.Commands()
	sys.Serve(command.Main(specs), command.Names(specs)...)
}

func main() {}
