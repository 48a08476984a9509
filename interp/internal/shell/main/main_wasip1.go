// Command main is the shell module, as WebAssembly.
package main

import (
	"github.com/nacre-sh/nacre/internal/guest/sys"
	"github.com/nacre-sh/nacre/interp/internal/shell"
)

func init() { sys.Serve(shell.New()) }

func main() {}
