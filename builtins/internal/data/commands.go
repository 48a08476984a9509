// Package data holds jq and yq.
package data

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[jq]("jq"),
		command.Define[yq]("yq"),
	}
}
