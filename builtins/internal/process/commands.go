// Package process holds the commands that start, watch and stop other commands.
package process

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the everyday part of the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[env]("env"),
		command.Define[sleep]("sleep"),
		command.Define[timeout]("timeout"),
		command.Define[which]("which"),
		command.Define[xargs]("xargs"),
	}
}

// OccasionalCommands lists the rest.
func OccasionalCommands() []command.Spec {
	return []command.Spec{
		command.Define[kill]("kill"),
		command.Define[nice]("nice"),
		command.Define[nohup]("nohup"),
		command.Define[pgrep]("pgrep"),
		{Name: "pkill", New: func() command.Command { return &pgrep{kills: true} }},
		command.Define[ps]("ps"),
		command.Define[setsid]("setsid"),
		command.Define[stdbuf]("stdbuf"),
	}
}
