package tool

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/plain"
)

func (r *Restriction) prefixes() []string {
	if len(r.Prefixes) == 0 {
		return strings.Fields("grep rg tree ls pwd wc du file stat")
	}
	return r.Prefixes
}

// check returns why the form refuses a command, or nil.
func (r *Restriction) check(c *command) error {
	words, err := plain.Words(c.script)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(r.prefixes(), func(prefix string) bool { return hasPrefix(words, strings.Fields(prefix)) }) {
		return errors.New("this tool runs only commands that start with: " + strings.Join(r.prefixes(), ", "))
	}
	for _, name := range sortedKeys(c.env) {
		switch args, permitted := r.Vars[name]; {
		case !permitted:
			return fmt.Errorf("this tool may not set %s; leave it out of env", name)
		case !hasRun(words, args):
			return fmt.Errorf("%s may be set only together with the arguments: %s", name, strings.Join(args, " "))
		}
	}
	if !r.ReadOnly {
		return nil
	}
	if c.terminal {
		return errors.New("this tool is read-only, and has no terminal; leave pty out")
	}
	if flag := activeFlag(words); flag != "" {
		return fmt.Errorf("this tool is read-only, and %s %s writes a file or starts a program; leave it out", words[0], flag)
	}
	return nil
}

func hasPrefix(words, prefix []string) bool {
	return len(prefix) <= len(words) && slices.Equal(words[:len(prefix)], prefix)
}

func hasRun(words, run []string) bool {
	for i := range words {
		if hasPrefix(words[i:], run) {
			return true
		}
	}
	return false
}

// activeFlags lists, for the commands that otherwise only read, the flags that do more.
var activeFlags = []struct {
	command string
	letters string
	long    []string
	// takesValue are the letters after which the rest of a cluster is a value.
	takesValue string
	// abbreviates says that the command accepts the start of a long flag.
	abbreviates bool
}{
	{command: "rg", letters: "z", long: []string{"--pre", "--search-zip", "--hostname-bin"}, takesValue: "ABCEMTdefgjmrt"},
	{command: "tree", letters: "oR"},
	{command: "file", letters: "CzZ", long: []string{"--compile", "--uncompress", "--uncompress-noreport"}, takesValue: "eFfmP", abbreviates: true},
	// An operator's own list may have these.
	{command: "find", long: strings.Fields("-delete -exec -execdir -ok -okdir -fls -fprint -fprint0 -fprintf")},
	{command: "sort", letters: "o", long: []string{"--output", "--compress-program"}, takesValue: "kStT", abbreviates: true},
	{command: "sed", letters: "i", long: []string{"--in-place"}, takesValue: "efl", abbreviates: true},
	{command: "git", long: []string{"--output", "--ext-diff", "--open-files-in-pager"}},
}

// activeFlag returns the first argument that is such a flag. It looks past "--", which may be a value.
func activeFlag(words []string) string {
	for _, f := range activeFlags {
		if f.command != words[0] {
			continue
		}
		for _, arg := range words[1:] {
			name, _, _ := strings.Cut(arg, "=")
			isLong := func(long string) bool {
				return name == long || f.abbreviates && len(name) > 2 && strings.HasPrefix(long, name)
			}
			at := strings.IndexAny(arg, f.letters+f.takesValue)
			isShort := at > 0 && arg[0] == '-' && arg[1] != '-' && strings.IndexByte(f.letters, arg[at]) >= 0
			if isShort || slices.ContainsFunc(f.long, isLong) {
				return arg
			}
		}
	}
	return ""
}
