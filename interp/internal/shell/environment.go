package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// Bash exports a function as a variable with such a name.
const functionPrefix, functionSuffix = "BASH_FUNC_", "%%"

func (sh *shell) importEnvironment(env []string) {
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		switch {
		case name == "_":
		case vars.IsName(name):
			sh.importVariable(name, value)
		case strings.HasPrefix(name, functionPrefix) && strings.HasSuffix(name, functionSuffix):
			sh.importFunction(name[len(functionPrefix):len(name)-len(functionSuffix)], value)
		default:
			sh.foreign = append(sh.foreign, entry)
		}
	}
	sh.dir = sh.k.Getwd()
	if named, _ := sh.x.Value("PWD"); named != sh.dir && path.IsAbs(named) && path.Clean(named) == named {
		if resolved, _ := sh.k.Realpath(named); resolved == sh.dir {
			sh.dir = named
		}
	}
	sh.importVariable("PWD", sh.dir)
	level, _ := sh.x.Value("SHLVL")
	n, _ := strconv.Atoi(level)
	sh.importVariable("SHLVL", strconv.Itoa(max(n+1, 0)))
	sh.vars.SetAttrs(sh.vars.Edit("OLDPWD"), vars.Exported)
	sh.vars.Restore("IFS", vars.Scalar(" \t\n"))
	sh.vars.Restore("OPTIND", &vars.Var{Attrs: vars.Integer, Set: true, Value: "1"})
	if sh.vars.Get("PATH") == nil {
		sh.vars.Restore("PATH", vars.Scalar(abi.DefaultPath))
	}
}

func (sh *shell) importVariable(name, value string) {
	sh.vars.Restore(name, &vars.Var{Attrs: vars.Exported, Set: true, Value: value})
}

// importFunction takes only text that is one definition and nothing more.
func (sh *shell) importFunction(name, value string) {
	source := script.Parse(name+" "+value, 1)
	if source.Fault != nil || len(source.Lines) != 1 || len(source.Lines[0]) != 1 {
		return
	}
	if decl, ok := source.Lines[0][0].Cmd.(*syntax.FuncDecl); ok {
		sh.setFunction(name, &function{text: source.Standalone(decl.Body), line: 1, source: "environment", exported: true})
	}
}

// environment returns the environment of a command.
func (sh *shell) environment() []string {
	env := sh.vars.Environ()
	if len(sh.foreign) > 0 {
		env = append(env, sh.foreign...)
	}
	if len(sh.functions) == 0 {
		return env
	}
	own := len(env)
	for name, f := range sh.functions {
		if f.exported {
			env = append(env, functionPrefix+name+functionSuffix+"=() "+strings.TrimRight(f.text, "\n"))
		}
	}
	slices.Sort(env[own:])
	return env
}

// searchPath returns $PATH in a form that the kernel does not take for its default.
func (sh *shell) searchPath() string {
	if value, _ := sh.x.Value("PATH"); value != "" {
		return value
	}
	return "."
}
