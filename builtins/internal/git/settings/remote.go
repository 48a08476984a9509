// Package settings holds the subcommands that print the configuration.
package settings

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Commands lists the subcommands.
func Commands() []cli.Spec {
	return []cli.Spec{cli.Define[config]("config"), cli.Define[remote]("remote")}
}

// remote lists remotes.
type remote struct{ verbose, push, all bool }

func (c *remote) Declare(d *command.Decl) {
	d.Usage("[-v] | get-url [--push] [--all] NAME", "List the remotes, or print the address of one.")
	d.Rewrite(cli.KeepVerb("get-url", "show"))
	d.Flag("-v, --verbose", "list their addresses too").On(&c.verbose)
	d.Flag("-n", "with show, do not reach the remote").Unsupported("use git remote -v and git branch -avv")
	d.Flag("--push", "print the address for pushing").On(&c.push)
	d.Flag("--all", "print every address").On(&c.all)
}

func (c *remote) Run(g *cli.Git) error {
	settings := g.Repo().Config
	switch {
	case len(g.Args) == 0 || len(g.Args) == 1 && g.Args[0] == "show":
		c.list(g, settings)
		return nil
	case g.Args[0] == "show":
		repo.DieUnsupported("git remote show", "use git remote -v and git branch -avv")
	case g.Args[0] != "get-url":
		return g.Refuse("git remote " + g.Args[0])
	case len(g.Args) != 2:
		return command.Usagef("get-url takes one name")
	}
	urls := addresses(settings, g.Args[1], c.push)
	if len(urls) == 0 {
		g.Error("No such remote '" + g.Args[1] + "'")
		return command.Exit(2)
	}
	if !c.all {
		urls = urls[:1]
	}
	g.Out.WriteString(strings.Join(urls, "\n") + "\n")
	return nil
}

// subsection returns the middle of a key of the given section, and its name.
func subsection(key, section string) (middle, name string, ok bool) {
	rest, ok := strings.CutPrefix(key, section+".")
	dot := strings.LastIndexByte(rest, '.')
	return rest[:max(dot, 0)], rest[dot+1:], ok && dot >= 0
}

func (c *remote) list(g *cli.Git, settings *repo.Config) {
	var names []string
	for _, s := range settings.Settings {
		if name, _, ok := subsection(s.Key, "remote"); ok {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if !c.verbose {
			g.Out.WriteString(name + "\n")
			continue
		}
		g.Out.WriteString(name + "\t")
		if urls := addresses(settings, name, false); len(urls) > 0 {
			if g.Out.WriteString(urls[0] + " (fetch)"); settings.Lookup("remote."+name+".partialclonefilter") != nil {
				g.Out.WriteString(" [" + settings.String("remote."+name+".partialclonefilter") + "]")
			}
		}
		g.Out.WriteByte('\n')
		for _, url := range addresses(settings, name, true) {
			g.Out.WriteString(name + "\t" + url + " (push)\n")
		}
	}
}

// addresses returns a remote's URLs, after the rewriting that url.BASE.insteadOf asks for.
func addresses(settings *repo.Config, name string, push bool) (urls []string) {
	plain := settings.All("remote." + name + ".url")
	if pushURLs := settings.All("remote." + name + ".pushurl"); push && pushURLs != nil {
		plain = pushURLs
	} else if push {
		for _, url := range plain {
			if rewritten := rewrite(settings, url, "pushinsteadof"); rewritten != url {
				urls = append(urls, rewritten)
			}
		}
	}
	if urls != nil {
		return urls
	}
	for _, url := range plain {
		urls = append(urls, rewrite(settings, url, "insteadof"))
	}
	return urls
}

func rewrite(settings *repo.Config, url, rule string) string {
	result, longest := url, 0
	for _, s := range settings.Settings {
		if base, name, ok := subsection(s.Key, "url"); ok && name == rule && len(s.Value) > longest && strings.HasPrefix(url, s.Value) {
			result, longest = base+url[len(s.Value):], len(s.Value)
		}
	}
	return result
}
