package settings

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

type action uint8

const (
	getOrSet action = iota
	getLast
	getAll
	getMatching
	list
	change
)

// config prints settings.
type config struct {
	action                                      action
	scope                                       repo.Scope
	file, kind                                  string
	fallback                                    *string
	nul, namesOnly, origin, showScope, includes bool
	fixedValue                                  bool
}

func (c *config) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [KEY [VALUE-PATTERN]]", "Print settings.")
	d.StopAtOperand()
	command.Set(d.Flag("--get", "print the last value of KEY"), &c.action, getLast)
	command.Set(d.Flag("--get-all", "print every value of KEY"), &c.action, getAll)
	command.Set(d.Flag("--get-regexp", "print the settings whose keys match KEY"), &c.action, getMatching)
	command.Set(d.Flag("-l, --list", "print all settings"), &c.action, list)
	command.Set(d.Flag("--system", "read only the machine's file"), &c.scope, repo.ScopeSystem)
	command.Set(d.Flag("--global", "read only the user's file"), &c.scope, repo.ScopeGlobal)
	command.Set(d.Flag("--local", "read only the repository's file"), &c.scope, repo.ScopeLocal)
	command.Set(d.Flag("--worktree", "read only the work tree's file"), &c.scope, repo.ScopeWorktree)
	d.Flag("-f, --file=FILE", "read only FILE").String(&c.file)
	d.Flag("--includes", "with a scope, follow its includes").On(&c.includes)
	d.Flag("-t, --type=TYPE", "convert values: bool, int, bool-or-int or path").String(&c.kind)
	command.Set(d.Flag("--bool", "as --type=bool"), &c.kind, "bool")
	command.Set(d.Flag("--int", "as --type=int"), &c.kind, "int")
	command.Set(d.Flag("--bool-or-int", "as --type=bool-or-int"), &c.kind, "bool-or-int")
	command.Set(d.Flag("--path", "as --type=path"), &c.kind, "path")
	d.Flag("--default=VALUE", "print VALUE if KEY is not set").Func(func(value string) error {
		c.fallback = &value
		return nil
	})
	d.Flag("--fixed-value", "compare VALUE-PATTERN as plain text").On(&c.fixedValue)
	d.Flag("-z, --null", "end each value with NUL, and each key with a newline").On(&c.nul)
	d.Flag("--name-only", "print only keys").On(&c.namesOnly)
	d.Flag("--show-origin", "print the file of each setting").On(&c.origin)
	d.Flag("--show-scope", "print the scope of each setting").On(&c.showScope)
	command.Set(d.Flag("-e, --edit, --add, --replace-all, --unset, --unset-all, --rename-section, --remove-section",
		"refused: it would change the configuration"), &c.action, change)
}

func (c *config) Run(g *cli.Git) error {
	if c.file == "" && c.scope == "" {
		c.file = g.Getenv("GIT_CONFIG")
	}
	switch n := len(g.Args); {
	case c.action == change || c.action == getOrSet && n > 1:
		return g.Refuse("this form of git config")
	case c.action == list && n > 0 || c.action != list && (n == 0 || n > 2):
		return command.Usagef("wrong number of arguments")
	case c.includes && c.file != "":
		return command.Unsupported("--includes with --file", "read each included file by itself")
	}
	found := c.read(g)
	if c.action != list {
		var err error
		if found, err = c.choose(g, found); err != nil {
			return err
		}
	}
	for _, s := range found {
		c.print(g, s)
	}
	return nil
}

// read returns the settings of the chosen files.
func (c *config) read(g *cli.Git) []repo.Setting {
	r, inside := g.OptionalRepo()
	if c.file != "" {
		data, err := repo.ReadFile(g, c.file)
		if err != nil && c.action == list {
			repo.Dief("unable to read config file '%s': %v", c.file, err)
		}
		all, badLine := repo.ParseConfig(data)
		if badLine > 0 {
			repo.Dief("bad config line %d in file %s", badLine, c.file)
		}
		for i := range all {
			all[i].Scope, all[i].File = repo.ScopeCommand, c.file
		}
		return all
	}
	if !inside && (c.scope == repo.ScopeLocal || c.scope == repo.ScopeWorktree) {
		repo.Dief("--%s can only be used inside a git repository", c.scope)
	}
	if c.scope == repo.ScopeWorktree && !r.Config.Bool("extensions.worktreeconfig", false) {
		c.scope = repo.ScopeLocal
	}
	all := slices.DeleteFunc(slices.Clone(r.Config.Settings), func(s repo.Setting) bool {
		return c.scope != "" && (s.Scope != c.scope || s.Included && !c.includes)
	})
	if len(all) == 0 && c.action == list && (c.scope == repo.ScopeGlobal || c.scope == repo.ScopeSystem) {
		name := "/etc/gitconfig"
		if c.scope == repo.ScopeGlobal {
			name = r.Config.ExpandHome("~/.gitconfig")
		}
		if _, err := g.Stat(name); err != nil {
			repo.Dief("unable to read config file '%s': %v", name, err)
		}
	}
	return all
}

// choose keeps the settings that the operands ask for.
func (c *config) choose(g *cli.Git, all []repo.Setting) ([]repo.Setting, error) {
	key := repo.CanonicalKey(g.Args[0])
	keyFits, valueFits := func(k string) bool { return k == key }, func(string) bool { return true }
	var err error
	if c.action == getMatching {
		keyFits, err = matcher(g, key, "invalid key pattern: ")
	} else if fault := keyFault(key); fault != "" {
		g.Error(fault + ": " + g.Args[0])
		err = command.Exit(1)
	}
	negated := false
	switch {
	case len(g.Args) < 2 || err != nil:
	case c.fixedValue:
		valueFits = func(value string) bool { return value == g.Args[1] }
	default:
		negated = strings.HasPrefix(g.Args[1], "!")
		valueFits, err = matcher(g, strings.TrimPrefix(g.Args[1], "!"), "invalid pattern: ")
	}
	if err != nil {
		return nil, err
	}
	switch all = slices.DeleteFunc(all, func(s repo.Setting) bool { return !keyFits(s.Key) || valueFits(s.Value) == negated }); {
	case len(all) == 0 && c.fallback != nil:
		return []repo.Setting{{Key: key, Value: *c.fallback}}, nil
	case len(all) == 0:
		return nil, command.Exit(1)
	case c.action <= getLast:
		return all[len(all)-1:], nil
	}
	return all, nil
}

func matcher(g *cli.Git, pattern, fault string) (func(string) bool, error) {
	const statusBadPattern = 6
	re, err := regex.Compile(pattern, regex.Options{Syntax: regex.Extended})
	if err != nil {
		g.Error(fault + pattern)
		return nil, command.Exit(statusBadPattern)
	}
	return re.MatchString, nil
}

// keyFault says what is wrong with a key in canonical form, if anything.
func keyFault(key string) string {
	const letters = "abcdefghijklmnopqrstuvwxyz"
	switch first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.'); {
	case last <= 0:
		return "key does not contain a section"
	case last == len(key)-1:
		return "key does not contain variable name"
	case strings.Trim(key[:first]+key[last+1:], letters+"0123456789-") != "" || strings.IndexByte(letters, key[last+1]) < 0:
		return "invalid key"
	}
	return ""
}

func (c *config) print(g *cli.Git, s repo.Setting) {
	r, _ := g.OptionalRepo()
	afterField, afterKey, end := "\t", " ", "\n"
	if c.nul {
		afterField, afterKey, end = "\x00", "\n", "\x00"
	} else if c.action == list {
		afterKey = "="
	}
	line := ""
	if c.showScope {
		line = string(s.Scope) + afterField
	}
	switch {
	case c.origin && s.File == "":
		line += "command line:" + afterField
	case c.origin && r.GitDir == r.WorkTree+"/.git" && strings.HasPrefix(s.File, r.GitDir+"/") && c.file == "":
		line += "file:" + s.File[len(r.WorkTree)+1:] + afterField
	case c.origin:
		line += "file:" + s.File + afterField
	}
	switch {
	case c.action < getMatching:
		line += c.convert(r, s)
	case c.namesOnly || s.Bare && (c.kind == "" || c.action == list):
		line += s.Key
	case c.action == list:
		line += s.Key + afterKey + s.Value
	default:
		line += s.Key + afterKey + c.convert(r, s)
	}
	g.Out.WriteString(line + end)
}

func (c *config) convert(r *repo.Repo, s repo.Setting) string {
	n, isNumber := repo.ParseInt(s.Value)
	truth, isTruth := repo.ParseBool(s.Value)
	switch c.kind {
	case "":
		return s.Value
	case "path":
		return r.Config.ExpandHome(s.Value)
	case "int", "bool-or-int":
		if isNumber {
			return strconv.Itoa(n)
		}
		if c.kind == "int" || !isTruth && !s.Bare {
			repo.Dief("bad numeric config value '%s' for '%s': invalid unit", s.Value, s.Key)
		}
	case "bool":
		if !isTruth && !s.Bare {
			repo.Dief("bad boolean config value '%s' for '%s'", s.Value, s.Key)
		}
	default:
		repo.DieUnsupported("--type="+c.kind, "read the value as it is")
	}
	return strconv.FormatBool(truth || s.Bare)
}
