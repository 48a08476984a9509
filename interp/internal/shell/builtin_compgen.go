package shell

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// builtinCompgen is compgen, which scripts use to list names and to test a pattern.
func builtinCompgen(c *call) int {
	f, ok := c.parseFlags("abcdefgjksuvo:A:G:W:F:C:X:P:S:")
	if !ok {
		return 2
	}
	word := append(c.args, "")[0]
	var found []string
	for i, letter := range []byte(f.letters) {
		names, known := c.candidates(letter, f.valueAt(i), word)
		if !known {
			return c.unsupported(strings.TrimSpace("compgen -"+string(letter)+" "+f.valueAt(i)), "list the names with another command")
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
		switch value {
		case "function":
			return sortedKeys(c.functions), true
		case "setopt":
			return optionNames(option.OfSet()), true
		case "shopt":
			return optionNames(option.OfShopt()), true
		}
		i := slices.Index([]string{"alias", "builtin", "command", "directory", "export", "file", "keyword", "variable"}, value)
		letter = "?abcdefkv"[i+1]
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
		return slices.DeleteFunc(c.x.Names(), func(name string) bool {
			return !c.x.Lookup(name).Set || letter == 'e' && !c.x.Lookup(name).Has(vars.Exported)
		}), true
	case 'k':
		return strings.Fields("if then else elif fi case esac for select while until do done in function time { } ! [[ ]] coproc"), true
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

func optionNames(family option.Family) (names []string) {
	for o := range family.All {
		names = append(names, o.String())
	}
	return names
}
