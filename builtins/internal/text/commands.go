// Package text holds the everyday filters of lines and characters.
package text

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[head]("head"),
	}
}
