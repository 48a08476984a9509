package objects

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// catFile prints an object, or facts about it.
type catFile struct {
	mode   byte // the letter of the flag; b for --batch and c for --batch-check
	format string
}

func (c *catFile) Declare(d *command.Decl) {
	d.Usage("(-t | -s | -e | -p | TYPE) OBJECT", "Print an object, or its type or size.")
	command.Set(d.Flag("-t", "print its type"), &c.mode, 't')
	command.Set(d.Flag("-s", "print its size"), &c.mode, 's')
	command.Set(d.Flag("-e", "only check that it exists"), &c.mode, 'e')
	command.Set(d.Flag("-p", "print its contents"), &c.mode, 'p')
	command.Set(d.Flag("--batch[=FORMAT]", "describe and print the objects that standard input names").String(&c.format), &c.mode, 'b')
	command.Set(d.Flag("--batch-check[=FORMAT]", "only describe them").String(&c.format), &c.mode, 'c')
	d.Flag("--textconv, --filters, --batch-all-objects", "").Unsupported(repo.UseHostGit)
}

func (c *catFile) Run(g *cli.Git) error {
	r := g.Repo()
	switch {
	case c.mode == 'b' || c.mode == 'c':
		c.batch(g)
		return nil
	case c.mode == 0 && len(g.Args) == 2:
		want := repo.ParseType(g.Args[0])
		if want == 0 {
			repo.Dief("invalid object type \"%s\"", g.Args[0])
		}
		id, ok := r.Peel(mustResolve(r, g.Args[1]), want)
		if !ok {
			repo.Dief("git cat-file %s: bad file", g.Args[1])
		}
		g.Out.Write(visible(r, id))
		return nil
	case c.mode == 0 || len(g.Args) != 1:
		return command.Usagef("a type or an option is needed, and one object")
	}
	if id, ok := repo.ParseID(g.Args[0]); ok && c.mode == 'e' && r.Lacks(id) {
		return command.Exit(1)
	}
	id := mustResolve(r, g.Args[0])
	switch t, data := r.Object(id); {
	case c.mode == 't':
		g.Out.WriteString(t.String() + "\n")
	case c.mode == 's':
		g.Out.WriteString(strconv.Itoa(len(data)) + "\n")
	case c.mode == 'p' && t == repo.TypeTree:
		(&lsTree{abbrev: repo.HexSize}).list(g, id, "", nil)
	case c.mode == 'p':
		g.Out.Write(data)
	}
	return nil
}

// visible returns the contents of an object, and of a tree without its hidden entries.
func visible(r *repo.Repo, id repo.ID) []byte {
	t, data := r.Object(id)
	if t != repo.TypeTree {
		return data
	}
	var kept []byte
	for tree := repo.Tree(data); len(tree) > 0; {
		if before := tree; !r.HiddenIn(id, tree.Next().Name) {
			kept = append(kept, before[:len(before)-len(tree)]...)
		}
	}
	return kept
}

func (c *catFile) batch(g *cli.Git) {
	r, format := g.Repo(), cmp.Or(c.format, "%(objectname) %(objecttype) %(objectsize)")
	for line, ok := g.Stdin().BareLine('\n'); ok; line, ok = g.Stdin().BareLine('\n') {
		name, rest := string(line), ""
		if strings.Contains(format, "%(rest)") {
			name, rest, _ = strings.Cut(name, " ")
		}
		id, ok := r.Resolve(name)
		if !ok || r.Lacks(id) {
			g.Out.WriteString(name + " missing\n")
			continue
		}
		data := visible(r, id)
		text := strings.NewReplacer("%(objectname)", id.String(), "%(objecttype)", r.TypeOf(id).String(), "%(objectsize)", strconv.Itoa(len(data))).Replace(format)
		if strings.Count(text, "%(") != strings.Count(text, "%(rest)") {
			repo.DieUnsupported("the format '"+format+"'", "use objectname, objecttype, objectsize and rest")
		}
		if g.Out.WriteString(strings.ReplaceAll(text, "%(rest)", rest) + "\n"); c.mode == 'b' {
			g.Out.Write(data)
			g.Out.WriteByte('\n')
		}
		g.Out.Flush()
	}
}
