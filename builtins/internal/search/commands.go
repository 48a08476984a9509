// Package search holds grep and rg.
package search

import (
	"github.com/nacre-sh/nacre/builtins/internal/search/grep"
	"github.com/nacre-sh/nacre/builtins/internal/search/rg"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the family.
func Commands() []command.Spec {
	return append(grep.Commands(), rg.Command())
}
