// Package files holds the commands that list, find and change files.
package files

import (
	"github.com/nacre-sh/nacre/builtins/internal/files/dd"
	"github.com/nacre-sh/nacre/builtins/internal/files/find"
	"github.com/nacre-sh/nacre/builtins/internal/files/ls"
	"github.com/nacre-sh/nacre/builtins/internal/files/split"
	"github.com/nacre-sh/nacre/builtins/internal/files/tree"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the everyday part of the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[chmod]("chmod"),
		command.Define[cp]("cp"),
		{Name: "find", New: find.New},
		command.Define[ln]("ln"),
		{Name: "ls", New: ls.New},
		command.Define[mkdir]("mkdir"),
		command.Define[mktemp]("mktemp"),
		command.Define[mv]("mv"),
		command.Define[pwd]("pwd"),
		command.Define[readlink]("readlink"),
		command.Define[realpath]("realpath"),
		command.Define[rm]("rm"),
		command.Define[rmdir]("rmdir"),
		command.Define[stat]("stat"),
		command.Define[touch]("touch"),
	}
}

// OccasionalCommands lists the rest.
func OccasionalCommands() []command.Spec {
	return []command.Spec{
		{Name: "chgrp", New: func() command.Command { return &chown{groupOnly: true} }},
		command.Define[chown]("chown"),
		{Name: "dd", New: dd.New},
		command.Define[df]("df"),
		command.Define[du]("du"),
		command.Define[install]("install"),
		command.Define[link]("link"),
		{Name: "split", New: split.New},
		{Name: "tree", New: tree.New},
		command.Define[truncate]("truncate"),
		command.Define[unlink]("unlink"),
	}
}
