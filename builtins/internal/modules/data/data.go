// Package data is the module of jq and yq, whose libraries are large.
package data

import (
	"github.com/nacre-sh/nacre/builtins/internal/data"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists what the module serves.
func Commands() []command.Spec {
	return data.Commands()
}
