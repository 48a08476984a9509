package objects

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// revParse resolves revisions, and answers questions about the repository, in the order asked.
type revParse struct {
	g *cli.Git
	r *repo.Repo

	verify, quiet, not, absolute bool
	naming                       string // the option that asks for names rather than IDs
	abbrev                       int
	verified                     []repo.Tip
}

func (c *revParse) Declare(d *command.Decl) {
	d.Usage("[OPTION | REVISION]...", "Resolve revisions, and locate the repository.")
	d.Raw()
	d.Flag("--verify, -q, --quiet", "want exactly one object, and with -q fail in silence")
	d.Flag("--short[=N], --abbrev-ref, --symbolic, --symbolic-full-name, --not", "choose how revisions are printed")
	d.Flag("--all, --branches, --tags, --remotes", "stand for those references")
	d.Flag("--show-toplevel, --show-prefix, --show-cdup", "locate the work tree")
	d.Flag("--git-dir, --absolute-git-dir, --git-common-dir, --git-path=PATH", "locate the git directory")
	d.Flag("--is-inside-work-tree, --is-inside-git-dir, --is-bare-repository, --is-shallow-repository", "print true or false")
}

func (c *revParse) Run(g *cli.Git) error {
	c.g, c.r, c.abbrev = g, g.Repo(), repo.HexSize
	for args := g.Args; len(args) > 0; args = args[1:] {
		switch arg := args[0]; {
		case arg == "--git-path" && len(args) > 1:
			args = args[1:]
			c.line(c.fromCwd(c.r.GitPath(args[0])))
		case len(arg) > 1 && arg[0] == '-' && arg != "--":
			if !c.option(arg) && !c.answer(arg) {
				return command.Unsupported("the option "+arg, "see 'git rev-parse --help'")
			}
		case arg != "--" && c.revision(arg):
		case c.verify && arg != "--":
			return c.needSingle()
		default:
			c.echo(args)
			args = args[len(args)-1:]
		}
	}
	if c.verify && len(c.verified) != 1 {
		return c.needSingle()
	} else if c.verify {
		c.print(c.verified[0])
	}
	return nil
}

// echo prints the arguments that follow the revisions.
func (c *revParse) echo(args []string) {
	separated := slices.Index(args, "--")
	if separated > 0 {
		repo.Dief("bad revision '%s'", args[0])
	}
	for i, arg := range args {
		if !c.verify {
			c.line(arg)
		}
		if separated < 0 {
			c.g.VerifyPath(arg, i == 0)
		}
	}
}

func (c *revParse) needSingle() error {
	if !c.quiet {
		repo.Dief("Needed a single revision")
	}
	return command.Exit(1)
}

func (c *revParse) line(text string) { c.g.Out.WriteString(text + "\n") }

func (c *revParse) option(arg string) bool {
	switch name, value, _ := strings.Cut(arg, "="); name {
	case "--verify":
		c.verify = true
	case "-q", "--quiet":
		c.quiet = true
	case "--not":
		c.not = !c.not
	case "--short":
		c.abbrev, _ = strconv.Atoi(value)
		c.verify = true
	case "--abbrev-ref", "--symbolic", "--symbolic-full-name":
		if c.naming != "--abbrev-ref" {
			c.naming = name
		}
	case "--path-format":
		c.absolute = value == "absolute"
		return c.absolute
	case "--all", "--branches", "--tags", "--remotes":
		prefix := "refs/" + map[string]string{"--branches": "heads/", "--tags": "tags/", "--remotes": "remotes/"}[name]
		for _, ref := range c.r.Refs(prefix) {
			if name != "--all" {
				ref.Name = strings.TrimPrefix(ref.Name, prefix)
			}
			c.print(repo.Tip{Named: repo.Named{ID: ref.ID}, Name: ref.Name})
		}
		return value == ""
	case "--end-of-options":
	default:
		return false
	}
	return true
}

func (c *revParse) answer(question string) bool {
	r, cwd := c.r, c.g.Getwd()
	up := strings.Repeat("../", strings.Count(r.Prefix, "/"))
	switch question {
	case "--show-toplevel":
		r.NeedWorkTree()
		c.line(r.WorkTree)
	case "--show-prefix":
		c.line(r.Prefix)
	case "--show-cdup":
		c.line(up)
	case "--git-dir", "--absolute-git-dir":
		if question == "--git-dir" && r.Prefix == "" {
			c.line(c.fromCwd(r.GitDir))
		} else {
			c.line(r.GitDir)
		}
	case "--git-common-dir":
		c.line(c.fromCwd(r.CommonDir))
	case "--is-inside-work-tree":
		c.line(strconv.FormatBool(r.WorkTree != "" && strings.HasPrefix(cwd+"/", r.Abs(""))))
	case "--is-inside-git-dir":
		c.line(strconv.FormatBool(strings.HasPrefix(cwd+"/", r.GitDir+"/")))
	case "--is-bare-repository":
		c.line(strconv.FormatBool(r.WorkTree == "" && r.Config.Bool("core.bare", true)))
	case "--is-shallow-repository":
		c.line(strconv.FormatBool(r.IsShallow()))
	case "--show-object-format":
		c.line("sha1")
	default:
		return false
	}
	return true
}

// fromCwd makes a path in an ordinary git directory relative.
func (c *revParse) fromCwd(path string) string {
	if c.absolute {
		return path
	}
	if c.r.GitDir == c.r.Abs(".git") {
		return c.r.Relative(strings.TrimPrefix(path, c.r.Abs("")))
	}
	if rest, ok := strings.CutPrefix(path+"/", c.r.GitDir+"/"); ok && c.g.Getwd() == c.r.GitDir {
		return cmp.Or(strings.TrimSuffix(rest, "/"), ".")
	}
	return path
}

func (c *revParse) revision(arg string) bool {
	tips, ok := c.r.ResolveRange(arg)
	if !ok {
		return false
	}
	if last := len(tips) - 1; strings.Contains(arg, "..") && last > 0 {
		tips = slices.Concat([]repo.Tip{tips[last], tips[last-1]}, tips[:last-1])
	} else if last > 0 && !strings.HasSuffix(arg, "^@") {
		tips = slices.Concat(tips[last:], tips[:last])
	}
	if c.verify {
		c.verified = append(c.verified, tips...)
		return true
	}
	for _, tip := range tips {
		c.print(tip)
	}
	return true
}

func (c *revParse) print(tip repo.Tip) {
	text := tip.Name
	switch c.naming {
	case "":
		text = c.r.Abbrev(tip.ID, c.abbrev)
	case "--abbrev-ref", "--symbolic-full-name":
		refs := c.r.FindRefs(c.r.ExpandBranch(tip.Name))
		if len(refs) > 1 {
			c.g.Error("refname '" + tip.Name + "' is ambiguous")
		}
		if len(refs) != 1 {
			return
		}
		if text = cmp.Or(refs[0].Target, refs[0].Name); c.naming == "--abbrev-ref" {
			text = c.r.ShortRef(text)
		}
	}
	if tip.Excluded != c.not {
		text = "^" + text
	}
	c.line(text)
}
