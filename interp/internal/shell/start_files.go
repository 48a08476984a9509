package shell

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// readStartFiles sources what bash would before its script, but for the files in /etc.
func (sh *shell) readStartFiles(how invocation) {
	if sh.options.Has(option.LoginShell) && !how.noProfile {
		_ = sh.readStartFile("~/.bash_profile") || sh.readStartFile("~/.bash_login") || sh.readStartFile("~/.profile")
	}
	switch {
	case how.asSh || sh.options.Has(option.POSIX):
	case !sh.interactiveFlag:
		if name, _ := sh.x.Value("BASH_ENV"); name != "" {
			sh.readStartFile(sh.x.String(new(words.CompileDocument(name))))
			sh.complain("")
		}
	case !how.noRC && !sh.options.Has(option.LoginShell):
		sh.readStartFile(cmp.Or(how.rcFile, "~/.bashrc"))
	}
}

// readStartFile sources a file, and reports whether there is one.
func (sh *shell) readStartFile(name string) bool {
	if rest, inHome := strings.CutPrefix(name, "~/"); inHome {
		name = sh.x.String(new(words.Compile("~/"))) + rest
	}
	text, err := sh.readFile(name)
	switch err {
	case nil:
		sh.source(name, text)
	case abi.EISDIR:
		sh.Warn(name + ": " + err.Error())
	}
	return err == nil
}
