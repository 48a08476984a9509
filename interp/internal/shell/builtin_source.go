package shell

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// builtinSource is source and ".". The Runner's searches the host, and would not rewrite the file.
func builtinSource(c *call) int {
	if _, ok := c.parseFlags(""); !ok {
		return 2
	}
	if len(c.args) == 0 {
		return c.usage("filename argument required")
	}
	name := c.args[0]
	if c.options.Has(option.SourcePath) {
		name = c.findScript(name)
	}
	text, err := c.readFile(name)
	if err == abi.EISDIR {
		return c.fail(name + ": is a directory")
	} else if err != nil {
		c.Warn(name + ": " + err.Error())
		c.misused = true
		return 1
	}
	outer, given := c.params, c.args[1:]
	if len(given) > 0 {
		c.params = given
	}
	c.source(name, text)
	if len(given) > 0 && (c.inFunction() || len(c.params) == 0 || &c.params[len(c.params)-1] == &given[len(given)-1]) {
		c.params = outer // unless the file has called set, outside any function
	}
	return c.status
}

func (sh *shell) source(name, text string) {
	sh.noteHowSaved(name, text)
	sh.frames = append(sh.frames, frame{function: "source", source: name, callLine: max(sh.line, 1)})
	sh.evaluate(sh.parse(text, 1), "")
	sh.endCall()
}

// findScript returns the first file of that name in $PATH, or else the name. A builtin's entry is
// no script, and so does not hide a file such as ./env.
func (sh *shell) findScript(name string) string {
	if strings.Contains(name, "/") {
		return name
	}
	for dir := range strings.SplitSeq(sh.searchPath(), ":") {
		file := cmp.Or(dir, ".") + "/" + name
		if info, err := sh.k.Stat(file); err == nil && info.Mode.IsRegular() && dir != abi.BinDir && dir != "/bin" {
			return file
		}
	}
	return name
}
