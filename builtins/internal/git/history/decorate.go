package history

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
)

// decorations are the references to print beside commits.
type decorations struct {
	fullRefs         bool
	include, exclude []string
	byCommit         map[repo.ID][]repo.Ref
}

func covers(patterns []string, name string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		if pattern != "HEAD" && !strings.HasPrefix(pattern, "refs/") {
			pattern = "refs/" + pattern
		}
		return strings.HasPrefix(name+"/", strings.TrimSuffix(pattern, "/")+"/") || ignore.Wildmatch(pattern, name, 0)
	})
}

func (d *decorations) load(r *repo.Repo) {
	if d.include == nil {
		d.exclude = append(d.exclude, r.Config.All("log.excludedecoration")...)
	}
	if d.include == nil && d.exclude == nil && !strings.EqualFold(r.Config.String("log.initialdecorationset"), "all") {
		d.include = []string{"HEAD", "heads", "tags", "remotes", "stash", "replace"}
	}
	d.byCommit = map[repo.ID][]repo.Ref{}
	for _, ref := range slices.Backward(append(r.Refs("refs/"), r.Head())) {
		if covers(d.exclude, ref.Name) || d.include != nil && !covers(d.include, ref.Name) {
			continue
		}
		id := ref.ID
		if name, ok := strings.CutPrefix(ref.Name, "refs/replace/"); ok {
			if id, ok = repo.ParseID(name); !ok || !r.Replaced(id) {
				continue
			}
			ref.Name = "replaced"
		}
		if strings.HasPrefix(ref.Name, "refs/tags/") {
			id, _ = r.Peel(id, 0)
		}
		d.byCommit[id] = append(d.byCommit[id], ref)
	}
}

func (d *decorations) label(name string) string {
	for _, prefix := range [...]string{"refs/heads/", "refs/remotes/", "refs/tags/"} {
		if short, ok := strings.CutPrefix(name, prefix); ok {
			if d.fullRefs {
				short = name
			}
			if prefix == "refs/tags/" {
				return "tag: " + short
			}
			return short
		}
	}
	return name
}

// decorate lists the references at a commit.
func (v *view) decorate(id repo.ID) string {
	if v.byCommit == nil {
		v.load(v.repo)
	}
	var labels []string
	if v.repo.Grafted(id) {
		labels = append(labels, "grafted")
	}
	refs, first := v.byCommit[id], len(labels)
	for _, ref := range refs {
		if refs[0].Name == "HEAD" && refs[0].Target == ref.Name {
			labels[first] += " -> " + v.label(ref.Name)
		} else {
			labels = append(labels, v.label(ref.Name))
		}
	}
	return strings.Join(labels, ", ")
}
