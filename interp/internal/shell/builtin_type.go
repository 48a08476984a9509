package shell

import (
	"cmp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// meaningKind is a thing that a command's name can be, as type -t prints it.
type meaningKind string

const (
	aliasMeaning    meaningKind = "alias"
	keywordMeaning  meaningKind = "keyword"
	functionMeaning meaningKind = "function"
	builtinMeaning  meaningKind = "builtin"
	fileMeaning     meaningKind = "file"
)

type meaning struct {
	kind meaningKind
	path string // of a file
}

// builtinType is type. The Runner's answers for the host.
func builtinType(c *call) int {
	f, ok := c.parseFlags("afptP")
	if !ok {
		return 2
	}
	status, brief := 0, strings.ContainsAny(f.letters, "ptP")
	for _, name := range c.args {
		found := slices.DeleteFunc(c.meanings(name, f.has('a')), func(m meaning) bool {
			return f.has('P') && m.kind != fileMeaning || f.has('f') && m.kind == functionMeaning
		})
		if len(found) == 0 {
			if status = 1; !brief {
				c.fail(name + ": not found")
			}
		} else if !f.has('a') {
			found = found[:1]
		}
		for _, m := range found {
			switch {
			case f.has('t'):
				c.print(string(m.kind), "\n")
			case !brief:
				c.describe(name, m)
			case m.kind == fileMeaning:
				c.print(m.path, "\n")
			}
		}
	}
	return status
}

// meanings lists what name can be, in order of precedence. With everyFile it lists each match in
// $PATH.
func (sh *shell) meanings(name string, everyFile bool) (found []meaning) {
	if _, known := sh.aliases[name]; known && sh.options.Has(option.ExpandAliases) {
		found = append(found, meaning{kind: aliasMeaning})
	}
	if syntax.IsKeyword(name) {
		found = append(found, meaning{kind: keywordMeaning})
	}
	if sh.functions[name] != nil {
		found = append(found, meaning{kind: functionMeaning})
	}
	if builtinFor(name) != nil {
		found = append(found, meaning{kind: builtinMeaning})
	}
	paths := []string{sh.searchPath()}
	if everyFile && !strings.Contains(name, "/") {
		paths = strings.Split(paths[0], ":")
	}
	for _, searchPath := range paths {
		if file, err := sh.k.LookPath(name, cmp.Or(searchPath, ".")); err == nil {
			found = append(found, meaning{fileMeaning, file})
		} else if err == abi.EACCES && !everyFile && sh.findScript(name) != name { // bash falls back on a file that it cannot run
			found = append(found, meaning{fileMeaning, sh.findScript(name)})
		}
	}
	return found
}

func (c *call) describe(name string, m meaning) {
	switch m.kind {
	case aliasMeaning:
		c.print(name, " is aliased to `", c.aliases[name], "'\n")
	case functionMeaning:
		c.print(name, " is a function\n")
		c.printFunction(name)
	case fileMeaning:
		c.print(name, " is ", m.path, "\n")
	default:
		c.print(name, " is a shell ", string(m.kind), "\n")
	}
}
