package git

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// version is the release of git whose output this one gives.
const version = "git version 2.39.5\n"

// git reads the options before the subcommand, and runs that.
type git struct {
	dirs    []string
	options repo.Options
	version bool
}

func (c *git) Declare(d *command.Decl) {
	d.Usage("[OPTION]... COMMAND [ARG]...", "Read a git repository.")
	d.StopAtOperand()
	d.WholeNames()
	d.UsageStatus(cli.StatusUsage)
	d.Flag("-C DIR", "start in DIR").Strings(&c.dirs)
	d.Flag("-c NAME=VALUE", "override a setting").Strings(&c.options.Settings)
	d.Flag("--git-dir=DIR", "use the repository in DIR").String(&c.options.GitDir)
	d.Flag("--work-tree=DIR", "use the work tree in DIR").String(&c.options.WorkTree)
	d.Flag("--literal-pathspecs", "give wildcards and magic in paths no meaning").On(&c.options.LiteralPathspecs)
	d.Flag("--no-replace-objects", "disregard refs/replace").On(&c.options.NoReplace)
	d.Flag("-P, -p, --no-pager, --paginate, --no-optional-locks", "do nothing: there is never a pager or a lock")
	d.Flag("-v, --version", "print the version of git that this one follows").On(&c.version)
	d.Note("'git help' lists the commands, and 'git COMMAND --help' the options of one.")
	d.Note("No hook, filter, pager, textconv or external diff is ever run, and output has no colours. " +
		"A command that would change the repository exits 126: it needs a host rule for git in the policy.")
}

func (c *git) Run(p *command.Proc) (err error) {
	args := p.Args
	if c.version {
		args = []string{"version"}
	}
	fatal := repo.Catch(func() {
		for _, dir := range c.dirs {
			if err := p.Chdir(dir); err != nil && dir != "" {
				repo.Dief("cannot change to '%s': %v", dir, err)
			}
		}
		err = dispatch(&cli.Git{Proc: p, Options: c.options}, args)
	})
	if fatal == nil {
		return err
	}
	p.WriteStderr("fatal: " + fatal.Message + "\n")
	if fatal.Unsupported {
		p.ReportUnsupported("git: " + fatal.Message)
	}
	return command.Exit(cli.StatusFatal)
}

func dispatch(g *cli.Git, args []string) error {
	specs := subcommands()
	if len(args) == 0 {
		listCommands(g, specs)
		return command.Exit(1)
	}
	for seen := []string(nil); ; {
		name := args[0]
		if at := slices.IndexFunc(specs, func(s cli.Spec) bool { return s.Name == name }); at >= 0 {
			g.Name = "git " + name
			return g.Invoke(specs[at].New(), args[1:])
		}
		switch {
		case name == "version":
			g.Out.WriteString(version)
			return nil
		case name == "help" && len(args) > 1 && !strings.HasPrefix(args[1], "-"):
			args = []string{args[1], "--help"}
			continue
		case name == "help":
			listCommands(g, specs)
			return nil
		case strings.Contains(changing, " "+name+" "):
			return g.Refuse("git " + name)
		case name == "format-patch":
			repo.DieUnsupported("git format-patch", "'git log --reverse --pretty=email --stat -p RANGE' prints patches that git am takes")
		case strings.Contains(lacking, " "+name+" "):
			repo.DieUnsupported("git "+name, repo.UseHostGit)
		case slices.Contains(seen, name):
			repo.Dief("alias loop detected: expansion of '%s' does not terminate", seen[0])
		}
		words := alias(g, name)
		if len(words) == 0 {
			return command.Exitf(1, "'%s' is not a git command. See 'git --help'.", name)
		}
		seen, args = append(seen, name), append(words, args[1:]...)
	}
}

func listCommands(g *cli.Git, specs []cli.Spec) {
	names := make([]string, len(specs))
	for i, spec := range specs {
		names[i] = spec.Name
	}
	slices.Sort(names)
	g.Out.WriteString("usage: git [OPTION]... COMMAND [ARG]...\n\nThese commands read a repository:\n   " + strings.Join(names, "\n   ") + "\n")
}

// alias returns the words that name stands for in the configuration, if any.
func alias(g *cli.Git, name string) (words []string) {
	r, _ := g.OptionalRepo()
	text := r.Config.String("alias." + strings.ToLower(name))
	if strings.HasPrefix(text, "!") {
		repo.DieUnsupported("the alias '"+name+"', which runs a shell command,", "run that command yourself")
	}
	var word []byte
	var quote byte
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quote == 0 && (c == ' ' || c == '\t' || c == '\n'):
			if word != nil {
				words, word = append(words, string(word)), nil
			}
		case quote == 0 && (c == '"' || c == '\''):
			quote, word = c, append([]byte{}, word...)
		case c == quote:
			quote = 0
		case c == '\\' && quote != '\'' && i+1 < len(text):
			i++
			word = append(word, text[i])
		default:
			word = append(word, c)
		}
	}
	if word != nil {
		words = append(words, string(word))
	}
	return words
}
