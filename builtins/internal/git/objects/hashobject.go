package objects

import (
	"cmp"
	"path"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// hashObject prints the names that files would have as objects.
type hashObject struct {
	kind, path        string
	stdin, raw, write bool
}

func (c *hashObject) Declare(d *command.Decl) {
	c.kind = "blob"
	d.Usage("[OPTION]... [FILE]...", "Print the object name of each FILE.")
	d.Flag("-t TYPE", "the type of object").String(&c.kind)
	d.Flag("--stdin", "read standard input first").On(&c.stdin)
	d.Flag("--path=FILE", "convert as for this path").String(&c.path)
	d.Flag("--no-filters", "convert no line endings").On(&c.raw)
	d.Flag("-w", "store the object, which needs a host rule").On(&c.write)
}

func (c *hashObject) Run(g *cli.Git) error {
	if c.write {
		return g.Refuse("git hash-object -w")
	}
	kind := repo.ParseType(c.kind)
	if kind == 0 {
		repo.Dief("invalid object type \"%s\"", c.kind)
	}
	r, _ := g.OptionalRepo()
	hash := func(name string, data []byte, err error) {
		if err != nil {
			repo.Dief("could not open '%s' for reading: %v", name, err)
		}
		if name = cmp.Or(c.path, name); name != "" && !c.raw && kind == repo.TypeBlob {
			data = r.ToGit(path.Join(r.Prefix, name), data)
		}
		g.Out.WriteString(repo.Hash(kind, data).String() + "\n")
	}
	if c.stdin {
		data, err := g.Stdin().ReadAll()
		hash("", data, err)
	}
	for _, name := range g.Args {
		data, err := g.ReadFile(name)
		hash(name, data, err)
	}
	return nil
}
