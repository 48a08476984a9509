package shell

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// hashTable remembers where commands were found. It lasts until the process ends or $PATH changes.
type hashTable struct {
	searchPath string
	entries    []hashEntry
}

type hashEntry struct {
	name string
	file string // empty under the default $PATH, where looking again finds the same
	hits int
}

func (sh *shell) hashIndex(name string) int {
	if current := sh.searchPath(); current != sh.hashed.searchPath {
		sh.hashed = hashTable{searchPath: current}
	}
	return slices.IndexFunc(sh.hashed.entries, func(e hashEntry) bool { return e.name == name })
}

// hashedDirectory counts a use of a command, and returns where to look for it, or "" for $PATH.
func (sh *shell) hashedDirectory(name string) string {
	const maxEntries = 256
	if strings.Contains(name, "/") || !sh.options.Has(option.HashAll) {
		return ""
	}
	if i := sh.hashIndex(name); i >= 0 {
		e := &sh.hashed.entries[i]
		e.hits++
		dir, _ := path.Split(e.file)
		return strings.TrimSuffix(dir, "/")
	}
	e := hashEntry{name: name, hits: 1}
	var err error
	if sh.hashed.searchPath != abi.DefaultPath {
		e.file, err = sh.k.LookPath(name, sh.hashed.searchPath)
	}
	if err == nil && len(sh.hashed.entries) < maxEntries {
		sh.hashed.entries = append(sh.hashed.entries, e)
	}
	return ""
}

// builtinHash is hash, which in the Runner finds any name.
func builtinHash(c *call) int {
	f, ok := c.parseFlags("dlp:rt")
	switch {
	case !ok:
		return 2
	case f.has('p'):
		return c.unsupported("hash -p", "define a function of that name")
	case f.has('r'):
		c.hashed.entries = nil
	}
	c.settleHashes()
	if len(c.args) == 0 && !f.has('r') {
		c.listHashes(f.has('l'))
	}
	status := 0
	for _, name := range c.args {
		if !c.hashName(name, f) {
			status = c.fail(name + ": not found")
		}
	}
	return status
}

// settleHashes gives the shell a table of its own, in which every entry has its file.
func (sh *shell) settleHashes() {
	sh.hashIndex("")
	var settled []hashEntry
	for _, e := range sh.hashed.entries {
		if e.file == "" {
			e.file, _ = sh.k.LookPath(e.name, sh.hashed.searchPath)
		}
		if e.file != "" {
			settled = append(settled, e)
		}
	}
	sh.hashed.entries = settled
}

func (c *call) hashName(name string, f flags) (found bool) {
	i := c.hashIndex(name)
	switch {
	case i < 0:
	case f.has('t') && len(c.args) > 1:
		c.print(name, "\t", c.hashed.entries[i].file, "\n")
	case f.has('t'):
		c.print(c.hashed.entries[i].file, "\n")
	default:
		c.hashed.entries = slices.Delete(c.hashed.entries, i, i+1)
	}
	if f.has('t') || f.has('d') {
		return i >= 0
	}
	if strings.Contains(name, "/") || c.functions[name] != nil || builtinFor(name) != nil {
		return true
	}
	file, err := c.k.LookPath(name, c.hashed.searchPath)
	if err == nil {
		c.hashed.entries = append(c.hashed.entries, hashEntry{name: name, file: file})
	}
	return err == nil
}

func (c *call) listHashes(asCommands bool) {
	switch {
	case asCommands:
	case len(c.hashed.entries) == 0:
		c.print("hash: hash table empty\n")
	default:
		c.print("hits\tcommand\n")
	}
	for _, e := range c.hashed.entries {
		if asCommands {
			c.print("builtin hash -p ", e.file, " ", e.name, "\n")
		} else {
			c.print(padLeft(strconv.Itoa(e.hits), 4), "\t", e.file, "\n")
		}
	}
}
