package files

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// rmdir removes empty directories.
type rmdir struct{ parents, ignoreFull, verbose bool }

func (c *rmdir) Declare(d *command.Decl) {
	d.Usage("[OPTION]... DIRECTORY...", "Remove each DIRECTORY, which must be empty.")
	d.Flag("--ignore-fail-on-non-empty", "pass over a directory that is not empty").On(&c.ignoreFull)
	d.Flag("-p, --parents", "then remove each parent that DIRECTORY names").On(&c.parents)
	d.Flag("-v, --verbose", "name each directory").On(&c.verbose)
}

func (c *rmdir) Run(p *command.Proc) error {
	for _, path := range p.Args {
		doing := "failed to remove"
		for c.remove(p, path, doing) && c.parents && strings.Contains(pathname.TrimSlashes(path), "/") {
			path, doing = pathname.Dir(path), "failed to remove directory"
		}
	}
	return needOperands(p, 1)
}

func (c *rmdir) remove(p *command.Proc, path, doing string) bool {
	if c.verbose {
		p.Out.WriteString("rmdir: removing directory, " + quote(path) + "\n")
	}
	err := p.Rmdir(path)
	if err == abi.ENOTEMPTY && c.ignoreFull {
		return false
	}
	if err == abi.ENOTDIR && strings.HasSuffix(path, "/") && checkDir(p, path) == nil {
		p.Errorf("%s %s: Symbolic link not followed", doing, quote(path))
		return false
	}
	return succeeded(p, err, doing, path)
}
