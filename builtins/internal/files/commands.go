// Package files holds the commands that list, find and change files.
package files

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the everyday part of the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[chmod]("chmod"),
		command.Define[ln]("ln"),
		command.Define[mkdir]("mkdir"),
		command.Define[mktemp]("mktemp"),
		command.Define[pwd]("pwd"),
		command.Define[readlink]("readlink"),
		command.Define[realpath]("realpath"),
		command.Define[rm]("rm"),
		command.Define[rmdir]("rmdir"),
		command.Define[touch]("touch"),
	}
}

// OccasionalCommands lists the rest.
func OccasionalCommands() []command.Spec {
	return []command.Spec{
		{Name: "chgrp", New: func() command.Command { return &chown{groupOnly: true} }},
		command.Define[chown]("chown"),
		command.Define[link]("link"),
		command.Define[unlink]("unlink"),
	}
}
