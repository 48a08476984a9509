// Package awk holds the awk language, in gawk's dialect.
//
// Package syntax parses a program and resolves its names. A compiler then turns each node into a Go
// closure, chosen by the types that are known beforehand, and a machine runs those. In a guest,
// closures take about half the time of a bytecode loop, whose every jump is dear.
//
// Records and fields are slices of one string for each block of input, and short-lived strings
// share an arena, so a typical record allocates nothing.
package awk

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{command.Define[awk]("awk"), command.Define[awk]("gawk")}
}
