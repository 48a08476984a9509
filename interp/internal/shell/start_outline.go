package shell

import (
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/outline"
)

// serveOutline is abi.OutlineProgram.
func serveOutline(k abi.Kernel, text string) int {
	found := outline.Of(text, func(name string) bool { return builtinFor(name) != nil })
	if err := k.SaveState(found.Encode()); err != nil {
		return refuse(k, "the script's outline cannot be saved: "+err.Error())
	}
	return 0
}
