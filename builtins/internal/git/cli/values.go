package cli

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/mailmap"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Abbrev is the fewest digits to print of an object's name. Zero is the repository's default.
type Abbrev int

// Declare declares --abbrev and --no-abbrev.
func (a *Abbrev) Declare(d *command.Decl) {
	d.Flag("--abbrev[=NUM]", "print at least NUM digits of an object's name").Func(a.Set)
	command.Set(d.Flag("--no-abbrev", "print all the digits"), a, repo.HexSize)
}

// Set reads a value of --abbrev.
func (a *Abbrev) Set(text string) error {
	if *a = 0; text == "" {
		return nil
	}
	n, err := Count(text)
	*a = Abbrev(min(max(n, repo.MinAbbrev), repo.HexSize))
	return err
}

// Of abbreviates an object's name.
func (a Abbrev) Of(r *repo.Repo, id repo.ID) string { return r.Abbrev(id, int(a)) }

// Count reads the number that an option takes.
func Count(text string) (int, error) {
	n, err := strconv.Atoi(text)
	if err != nil {
		return 0, command.Usagef("'%s' is not a number", text)
	}
	return n, nil
}

// DateFormat reads a value of --date.
func DateFormat(text string) gitdate.Format {
	format, err := gitdate.ParseFormat(text)
	if err != nil {
		repo.Dief("%v", err)
	}
	return format
}

// Now returns the present in the user's zone.
func (g *Git) Now() time.Time {
	now, err := dates.Now(g.Proc)
	if err != nil {
		repo.Dief("%v", err)
	}
	return now
}

// Mailmap reads the project's preferred names and addresses.
func (g *Git) Mailmap() *mailmap.Map {
	r, m := g.Repo(), new(mailmap.Map)
	addFile := func(name string) {
		data, _ := repo.ReadFile(g, name) // Git too goes on without a file that it cannot read.
		m.Add(string(data))
	}
	blob := r.Config.String("mailmap.blob")
	if r.WorkTree != "" {
		data, _ := r.ReadRules(".mailmap")
		m.Add(string(data))
	} else if blob == "" {
		blob = "HEAD:.mailmap"
	}
	if id, ok := r.ResolveAs(blob, repo.TypeBlob); ok {
		m.Add(string(r.Blob(id)))
	}
	if name := r.Config.String("mailmap.file"); name != "" {
		addFile(r.Config.ExpandHome(name))
	}
	return m
}

// KeepVerb is a rewrite for a command of which only some verbs read. It drops the arguments of any
// other verb, so that the command gets to refuse it whatever options it has.
func KeepVerb(verbs ...string) func(args []string) []string {
	return func(args []string) []string {
		at := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") })
		if at >= 0 && !slices.Contains(verbs, args[at]) {
			return args[at : at+1]
		}
		return args
	}
}
