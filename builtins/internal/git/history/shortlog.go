package history

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// shortlog groups commits by author.
type shortlog struct {
	selection selection
	view
	numbered, summary, email bool
	groups                   []string
	wrapping                 *message.Wrapping

	subjects map[string][]string
}

func (c *shortlog) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [REVISION]... [[--] PATH...]", "List commits by author. Without a revision, read git log's output.")
	d.Flag("-n, --numbered", "sort by the number of commits").On(&c.numbered)
	d.Flag("-s, --summary", "print only the numbers").On(&c.summary)
	d.Flag("-e, --email", "print addresses").On(&c.email)
	d.Flag("-c, --committer", "group by committer").Do(func() { c.groups = append(c.groups, "committer") })
	d.Flag("--group=FIELD", "group by author, committer, trailer:KEY or format:FORMAT").Strings(&c.groups)
	d.Flag("-w[WIDTH[,FIRST[,REST]]]", "wrap the subjects").Func(func(text string) (err error) {
		c.wrapping = &message.Wrapping{Width: 76, First: 6, Rest: 9}
		for _, field := range [...]*int{&c.wrapping.Width, &c.wrapping.First, &c.wrapping.Rest} {
			var number string
			if number, text, _ = strings.Cut(text, ","); number != "" && err == nil {
				*field, err = cli.Count(number)
			}
		}
		return err
	})
	c.selection.declare(d)
	c.declare(d)
	c.abbrev.Declare(d)
	d.UsageStatus(cli.StatusUsage)
}

func (c *shortlog) Run(g *cli.Git) error {
	s := &c.selection
	s.resolve(g)
	c.open(g, s)
	if c.subjects = map[string][]string{}; c.groups == nil {
		c.groups = []string{"author"}
	}
	if len(s.tips) == 0 {
		c.readLog(readInput(g))
	}
	w := s.newWalk(&c.view, c.repo.Pathspec(s.paths))
	start(c.repo, w, s.tips)
	for n := w.Next(); n != nil; n = w.Next() {
		e := c.enter(w, s, n)
		subject, _ := message.Split(e.Message)
		if c.Style == pretty.Custom {
			subject = string(c.Append(nil, e))
		}
		for _, key := range c.keys(e) {
			c.add(key, cmp.Or(subject, "<none>"))
		}
	}
	c.print()
	return nil
}

func (c *shortlog) person(who repo.Signature) string {
	name, email := c.Mailmap().Lookup(who.Name, who.Email)
	if c.email {
		return name + " <" + email + ">"
	}
	return name
}

// keys returns the groups that a commit counts for.
func (c *shortlog) keys(e *pretty.Entry) (keys []string) {
	for _, group := range c.groups {
		switch kind, detail, _ := strings.Cut(group, ":"); {
		case group == "author" || group == "committer":
			keys = append(keys, c.person(repo.ParseSignature(e.Header(group))))
		case kind == "trailer":
			cli.NeedPlainTrailers(c.git.Repo().Config)
			format := message.TrailerFormat{Keys: []string{detail}, Only: true, Unfold: true, ValueOnly: true}
			for value := range strings.Lines(string(format.Append(nil, e.Message))) {
				if value = strings.TrimSuffix(value, "\n"); strings.Contains(value, "<") {
					value = c.person(repo.ParseSignature(value))
				}
				keys = append(keys, value)
			}
		case strings.Contains(group, "%") || kind == "format":
			keys = append(keys, string(c.Expand(nil, strings.TrimPrefix(group, "format:"), e)))
		default:
			repo.Dief("unknown group type: %s", group)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (c *shortlog) readLog(text string) {
	label, rawLabel := "Author: ", "author "
	if c.groups[0] == "committer" {
		label, rawLabel = "Commit: ", "committer "
	}
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		if strings.HasPrefix(line, label) || strings.HasPrefix(line, rawLabel) {
			_, ident, _ := strings.Cut(line, " ")
			_, text, _ = strings.Cut("\n"+text, "\n\n")
			line, text, _ = strings.Cut(strings.TrimLeft(text, "\n"), "\n")
			c.add(c.person(repo.ParseSignature(ident)), line)
		}
	}
}

func (c *shortlog) add(key, subject string) {
	if subject = strings.TrimLeft(subject, message.Space); strings.HasPrefix(subject, "[PATCH") {
		subject = subject[strings.IndexByte(subject, ']')+1:]
	}
	subject, _ = message.Split(strings.TrimLeft(subject, message.Space))
	c.subjects[key] = append(c.subjects[key], subject)
}

func (c *shortlog) print() {
	out, keys := c.git.Out, slices.Sorted(maps.Keys(c.subjects))
	if c.numbered {
		slices.SortStableFunc(keys, func(a, b string) int { return len(c.subjects[b]) - len(c.subjects[a]) })
	}
	for _, key := range keys {
		if c.summary {
			out.Printf("%6d\t%s\n", len(c.subjects[key]), key)
			continue
		}
		out.Printf("%s (%d):\n", key, len(c.subjects[key]))
		for _, subject := range slices.Backward(c.subjects[key]) {
			if c.wrapping != nil {
				out.Write(append(c.wrapping.Append(nil, subject), '\n'))
			} else {
				out.WriteString("      " + subject + "\n")
			}
		}
		out.WriteByte('\n')
	}
}
