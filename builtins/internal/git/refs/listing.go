package refs

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// listing is the options that branch, tag and for-each-ref share.
type listing struct {
	contains, lacks, merged, unmerged, pointsAt []string
	sortKeys                                    []string
	format                                      string
	formatted, ignoreCase                       bool
}

func (l *listing) declare(d *command.Decl) {
	d.Rewrite(func(args []string) []string {
		optional := []string{"--contains", "--no-contains", "--merged", "--no-merged", "--points-at"}
		if len(args) > 0 && slices.Contains(optional, args[len(args)-1]) {
			return append(slices.Clip(args), "HEAD")
		}
		return args
	})
	d.Flag("--contains=COMMIT", "list only those that reach COMMIT, by default HEAD").Strings(&l.contains)
	d.Flag("--no-contains=COMMIT", "list only those that do not reach COMMIT").Strings(&l.lacks)
	d.Flag("--merged=COMMIT", "list only those that COMMIT reaches, by default HEAD").Strings(&l.merged)
	d.Flag("--no-merged=COMMIT", "list only those that COMMIT does not reach").Strings(&l.unmerged)
	d.Flag("--points-at=OBJECT", "list only those that name OBJECT").Strings(&l.pointsAt)
	d.Flag("--sort=KEY", "sort by a field; -KEY reverses, and version:KEY compares versions").Strings(&l.sortKeys)
	d.Flag("--format=FORMAT", "print fields such as %(refname:short)").String(&l.format).On(&l.formatted)
	d.Flag("-i, --ignore-case", "match and sort without regard to case").On(&l.ignoreCase)
	cli.DeclareColor(d)
}

func (l *listing) filters() bool {
	return len(l.contains)+len(l.lacks)+len(l.merged)+len(l.unmerged)+len(l.pointsAt) > 0
}

func (l *listing) fold() ignore.Flags {
	if l.ignoreCase {
		return ignore.CaseFold
	}
	return 0
}

func matchesAny(patterns []string, name string, flags ignore.Flags) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return ignore.Wildmatch(pattern, name, flags) })
}

// shortName is a branch's or tag's name within its namespace.
func shortName(name string) string { return stripComponents(name, 2, true) }

// named keeps the references whose short names match one of the patterns, if there are any.
func (l *listing) named(refs []repo.Ref, patterns []string) []repo.Ref {
	return slices.DeleteFunc(refs, func(ref repo.Ref) bool {
		return len(patterns) > 0 && !matchesAny(patterns, shortName(ref.Name), l.fold())
	})
}

// filter applies the options that choose by commit.
func (l *listing) filter(g *cli.Git, refs []repo.Ref) ([]repo.Ref, error) {
	r := g.Repo()
	var ids [5][]repo.ID
	for i, names := range [...][]string{l.contains, l.lacks, l.pointsAt, l.merged, l.unmerged} {
		for _, name := range names {
			id, ok := r.Resolve(name)
			if ok && i != 2 {
				id, ok = r.Peel(id, repo.TypeCommit)
			}
			if !ok && i > 2 {
				repo.Dief("malformed object name %s", name)
			} else if !ok {
				g.Error("malformed object name " + name)
				return nil, command.Exit(cli.StatusUsage)
			}
			ids[i] = append(ids[i], id)
		}
	}
	pointsAt, merged, unmerged := ids[2], ancestors(r, ids[3]), ancestors(r, ids[4])
	contains, lacks := newDescendants(r, ids[0]), newDescendants(r, ids[1])
	return slices.DeleteFunc(refs, func(ref repo.Ref) bool {
		if pointsAt != nil && !slices.Contains(pointsAt, ref.ID) &&
			(r.TypeOf(ref.ID) != repo.TypeTag || !slices.Contains(pointsAt, r.Tag(ref.ID).Target)) {
			return true
		}
		if len(l.contains)+len(l.lacks)+len(l.merged)+len(l.unmerged) == 0 {
			return false
		}
		id, ok := r.Peel(ref.ID, repo.TypeCommit)
		return !ok || l.merged != nil && !merged[id] || unmerged[id] ||
			l.contains != nil && !contains.has(id) || l.lacks != nil && lacks.has(id)
	}), nil
}

// ancestors returns the commits that tips reach.
func ancestors(r *repo.Repo, tips []repo.ID) map[repo.ID]bool {
	found := map[repo.ID]bool{}
	for stack := slices.Clone(tips); len(stack) > 0; {
		id := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; !found[id] {
			found[id], stack = true, append(stack, r.Commit(id).Parents...)
		}
	}
	return found
}

// descendants tells which commits reach some others. It reads no commit twice.
type descendants struct {
	repo  *repo.Repo
	known map[repo.ID]bool
}

func newDescendants(r *repo.Repo, of []repo.ID) descendants {
	d := descendants{r, map[repo.ID]bool{}}
	for _, id := range of {
		d.known[id] = true
	}
	return d
}

func (d descendants) has(tip repo.ID) bool {
	if answer, ok := d.known[tip]; ok {
		return answer
	}
	d.known[tip] = false
	for path := []repo.ID{tip}; len(path) > 0; {
		parents := d.repo.Commit(path[len(path)-1]).Parents
		if slices.ContainsFunc(parents, func(id repo.ID) bool { return d.known[id] }) {
			for _, id := range path {
				d.known[id] = true
			}
			break
		}
		if i := slices.IndexFunc(parents, func(id repo.ID) bool { _, ok := d.known[id]; return !ok }); i >= 0 {
			d.known[parents[i]], path = false, append(path, parents[i])
		} else {
			path = path[:len(path)-1]
		}
	}
	return d.known[tip]
}

// arrange filters and sorts. Setting names the configuration's keys, which --sort outweighs.
func (l *listing) arrange(f *fields, refs []repo.Ref, setting string) ([]repo.Ref, error) {
	refs, err := l.filter(f.git, refs)
	for _, key := range slices.Concat([]string{"refname"}, f.repo.Config.All(setting), l.sortKeys) {
		l.sortBy(f, refs, key)
	}
	return refs, err
}

func (l *listing) sortBy(f *fields, refs []repo.Ref, key string) {
	key, reverse := strings.CutPrefix(key, "-")
	name := strings.TrimPrefix(strings.TrimPrefix(key, "version:"), "v:")
	a, values := parseAtom(name), make(map[string]value, len(refs))
	for _, ref := range refs {
		v := f.value(ref, a)
		if l.ignoreCase {
			v.text = strings.ToLower(v.text)
		}
		values[ref.Name] = v
	}
	suffixes := f.repo.Config.All("versionsort.suffix")
	if suffixes == nil {
		suffixes = f.repo.Config.All("versionsort.prereleasesuffix")
	}
	slices.SortStableFunc(refs, func(x, y repo.Ref) int {
		if x.Name == "HEAD" || y.Name == "HEAD" {
			return strings.Compare(x.Name, y.Name) // A detached HEAD stays first.
		}
		v, w := values[x.Name], values[y.Name]
		if reverse {
			v, w = w, v
		}
		switch {
		case name != key:
			return compareVersions(v.text, w.text, suffixes)
		case v.numeric || w.numeric:
			return cmp.Compare(v.number, w.number)
		}
		return strings.Compare(v.text, w.text)
	})
}

// print lists references in a format.
func (f *fields) print(refs []repo.Ref, format string) {
	parts := parseFormat(format)
	var line []byte
	for _, ref := range refs {
		line = append(f.expand(line[:0], ref, parts), '\n')
		f.git.Out.Write(line)
	}
}
