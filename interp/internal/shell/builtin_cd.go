package shell

import (
	"cmp"
	"path"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinCd is cd. The Runner's does not move the process, and lacks --, -P and CDPATH.
func builtinCd(c *call) int {
	f, ok := c.parseFlags("LPe")
	if !ok {
		return 2
	}
	if len(c.args) > 1 {
		return c.fail("too many arguments")
	}
	var target, variable string
	switch {
	case len(c.args) == 0:
		variable = "HOME"
	case c.args[0] == "-":
		variable = "OLDPWD"
	default:
		target = c.args[0]
	}
	if variable != "" {
		if target, ok = c.x.Value(variable); !ok {
			return c.fail(variable + " not set")
		}
	}
	found, announce := c.searchCDPath(target)
	if err := c.changeDir(found, c.isPhysical(f)); err != nil {
		return c.fail(quoteUnprintable(target) + ": " + err.Error())
	}
	if announce || variable == "OLDPWD" {
		c.print(c.dir, "\n")
	}
	return statusOf(!c.complain(""))
}

func (sh *shell) isPhysical(f flags) bool {
	if i := strings.LastIndexAny(f.letters, "LP"); i >= 0 {
		return f.letters[i] == 'P'
	}
	return sh.options.Has(option.Physical)
}

func (sh *shell) searchCDPath(target string) (found string, announce bool) {
	list, _ := sh.x.Value("CDPATH")
	if first, _, _ := strings.Cut(target, "/"); list == "" || first == "" || first == "." || first == ".." {
		return target, false
	}
	for dir := range strings.SplitSeq(list, ":") {
		if found = cmp.Or(dir, ".") + "/" + target; sh.isDir(found) {
			return found, dir != ""
		}
	}
	return target, false
}

func (sh *shell) isDir(name string) bool {
	info, err := sh.k.Stat(name)
	return err == nil && info.Mode.IsDir()
}

// changeDir moves to target. Unless physical, ".." undoes the name before it, even a link's.
func (sh *shell) changeDir(target string, physical bool) error {
	if !physical {
		if logical, ok := sh.logicalPath(target); ok && sh.k.Chdir(logical) == nil {
			sh.setDir(logical)
			return nil
		}
	}
	if err := sh.k.Chdir(target); err != nil {
		return err
	}
	sh.setDir(sh.k.Getwd())
	return nil
}

// logicalPath resolves target by its text, if each name that a ".." undoes is a directory's.
func (sh *shell) logicalPath(target string) (string, bool) {
	dir, unchecked := sh.dir, false
	if path.IsAbs(target) {
		dir = "/"
	}
	for name := range strings.SplitSeq(target, "/") {
		if name == ".." && unchecked && !sh.isDir(dir) {
			return "", false
		}
		dir, unchecked = path.Join(dir, name), unchecked || name != ".." && name != "."
	}
	return dir, true
}

func (sh *shell) setDir(dir string) {
	previous, _ := sh.x.Value("PWD")
	if before, _ := sh.x.Value("OLDPWD"); [...]string{sh.dir, previous, before} == [...]string{dir, dir, dir} {
		return // agents often start every call with the same cd, which need not be saved again
	}
	sh.dir, sh.changed = dir, true
	sh.x.Set(words.Ref{Name: "OLDPWD"}, previous)
	sh.x.Set(words.Ref{Name: "PWD"}, dir)
}
