package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinCompgen is compgen, which scripts use to list names and to test a pattern.
func builtinCompgen(c *call) int {
	f, ok := c.parseFlags("abcdefgjksuvo:A:G:W:F:C:X:P:S:",
		"[-abcdefgjksuv] [-o option] [-A action] [-G globpat] [-W wordlist] [-F function] [-C command] [-X filterpat] [-P prefix] [-S suffix] [word]")
	if !ok {
		return 2
	}
	word := append(c.args, "")[0]
	var found []string
	for i, letter := range []byte(f.letters) {
		names, known := c.candidates(letter, f.values[i], word)
		if !known {
			return c.unsupported(strings.TrimSpace("compgen -"+string(letter)+" "+f.values[i]), "list the names with another command")
		}
		for _, name := range names {
			if letter == 'G' || strings.HasPrefix(name, word) {
				found = append(found, name)
			}
		}
	}
	if filter, given := f.value('X'); given {
		filter, keep := strings.CutPrefix(filter, "!")
		found = slices.DeleteFunc(found, func(name string) bool { return c.x.MatchPattern(filter, name, false) != keep })
	}
	prefix, _ := f.value('P')
	suffix, _ := f.value('S')
	for _, name := range found {
		c.print(prefix, name, suffix, "\n")
	}
	return statusOf(!c.complain("") && (len(found) > 0 || f.letters == ""))
}

func (c *call) candidates(letter byte, value, word string) (names []string, known bool) {
	if letter == 'A' {
		if value == "function" {
			return sortedKeys(c.functions), true
		}
		i := slices.Index([]string{"alias", "builtin", "command", "directory", "export", "file", "variable"}, value)
		letter = "?abcdefv"[i+1]
	}
	switch letter {
	case 'a':
		return sortedKeys(c.aliases), true
	case 'b':
		return strings.Fields(builtinNames), true
	case 'c':
		names = slices.Concat(sortedKeys(c.aliases), sortedKeys(c.functions), strings.Fields(builtinNames))
		for dir := range strings.SplitSeq(c.searchPath(), ":") {
			for _, file := range c.filesIn(dir+"/", false) {
				names = append(names, path.Base(file))
			}
		}
		return names, true
	case 'd', 'f':
		dir, _ := path.Split(word)
		return c.filesIn(dir, letter == 'd'), true
	case 'e', 'v':
		return slices.DeleteFunc(c.vars.Names(), func(name string) bool {
			return !c.vars.Get(name).Set || letter == 'e' && !c.vars.Get(name).Has(vars.Exported)
		}), true
	case 'G':
		return c.x.Glob(value), true
	case 'W':
		return strings.Fields(strings.Join(c.x.Fields(nil, new(words.Compile(value))), " ")), true
	}
	return nil, strings.IndexByte("XPS", letter) >= 0
}

func (sh *shell) filesIn(dir string, onlyDirs bool) (paths []string) {
	entries, _ := sh.k.ReadDir(cmp.Or(dir, "."), false)
	for _, entry := range entries {
		if !onlyDirs || sh.isDir(dir+entry.Name) {
			paths = append(paths, dir+entry.Name)
		}
	}
	return paths
}
