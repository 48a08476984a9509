package refs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// describe names a commit by the nearest tag below it.
type describe struct {
	all, tags, contains, long, always, firstParent, markDirty bool
	candidates                                                int
	digits, dirty                                             string
	match, exclude                                            []string

	repo   *repo.Repo
	labels map[repo.ID]label
}

const defaultCandidates = 10

// label is the best reference at a commit.
type label struct {
	name string
	rank rank
	date int64
}

type rank uint8

const (
	otherRef rank = iota
	lightweightTag
	annotatedTag
)

func (c *describe) Declare(d *command.Decl) {
	c.candidates = defaultCandidates
	d.Usage("[OPTION]... [COMMIT]...", "Name each COMMIT by the nearest annotated tag that it reaches.")
	d.Flag("--tags", "use any tag").On(&c.tags)
	d.Flag("--all", "use any reference").On(&c.all)
	d.Flag("--contains", "use a tag that reaches the commit").On(&c.contains)
	d.Flag("--long", "give the distance and the commit even at a tag").On(&c.long)
	d.Flag("--always", "fall back on the abbreviated commit").On(&c.always)
	d.Flag("--first-parent", "follow only first parents").On(&c.firstParent)
	d.Flag("--abbrev[=NUM]", "use NUM digits; with 0, print only the tag").String(&c.digits)
	d.Flag("--candidates=NUM", "weigh the NUM most recent tags").Int(&c.candidates, 0, "number of candidates")
	command.Set(d.Flag("--exact-match", "fail unless a tag is at the commit"), &c.candidates, 0)
	d.Flag("--match=PATTERN", "use only tags that match").Strings(&c.match)
	d.Flag("--exclude=PATTERN", "use no tags that match").Strings(&c.exclude)
	d.Flag("--dirty[=MARK]", "append MARK, or -dirty, if the work tree has changes").String(&c.dirty).On(&c.markDirty)
}

func (c *describe) Run(g *cli.Git) error {
	r, names, suffix := g.Repo(), g.Args, ""
	var abbrev cli.Abbrev
	if err := abbrev.Set(c.digits); err != nil {
		return err
	}
	switch {
	case c.long && c.digits == "0":
		repo.Dief("options '--long' and '--abbrev=0' cannot be used together")
	case len(names) == 0:
		names = []string{"HEAD"}
	case c.markDirty:
		repo.Dief("option '--dirty' and commit-ishes cannot be used together")
	}
	if c.load(r); len(c.labels) == 0 && !c.always && !c.contains {
		repo.Dief("No names found, cannot describe anything.")
	}
	if c.markDirty && isDirty(r) {
		suffix = cmp.Or(c.dirty, "-dirty")
	}
	for _, name := range names {
		id, ok := r.ResolveAs(name, repo.TypeCommit)
		if !ok {
			repo.Dief("Not a valid object name %s", name)
		}
		g.Out.WriteString(c.describe(id, abbrev) + suffix + "\n")
	}
	return nil
}

func isDirty(r *repo.Repo) bool {
	r.NeedWorkTree()
	head, ok := r.ResolveAs("HEAD", repo.TypeTree)
	if !ok {
		repo.Dief("bad revision 'HEAD'")
	}
	return len(changes.New(r, changes.Options{Plumbing: true}, nil).Uncommitted(head)) > 0
}

// load finds the label of each commit that has one.
func (c *describe) load(r *repo.Repo) {
	c.repo, c.labels = r, map[repo.ID]label{}
	for _, ref := range r.Refs("refs/") {
		short, isTag := strings.CutPrefix(ref.Name, tagsPrefix)
		if !isTag {
			short = shortName(ref.Name)
		}
		if !isTag && !c.all || matchesAny(c.exclude, short, 0) || c.match != nil && !matchesAny(c.match, short, 0) {
			continue
		}
		l := label{name: short}
		if c.all {
			l.name = strings.TrimPrefix(ref.Name, "refs/")
		}
		id, _ := r.Peel(ref.ID, 0)
		if id != ref.ID {
			tagger, _ := r.Tag(ref.ID).Tagger()
			l.rank, l.date = annotatedTag, tagger.Time
		} else if isTag {
			l.rank = lightweightTag
		}
		if old, ok := c.labels[id]; !ok || l.rank > old.rank || l.rank == old.rank && l.date > old.date {
			c.labels[id] = l
		}
	}
}

func (c *describe) usable(l label) bool { return c.tags || c.all || l.rank == annotatedTag }

func (c *describe) describe(id repo.ID, abbrev cli.Abbrev) string {
	if c.contains {
		return c.byDescendant(id)
	}
	l, exact := c.labels[id]
	best := &candidate{name: l.name}
	if exact = exact && c.usable(l); !exact {
		if c.candidates == 0 {
			repo.Dief("no tag exactly matches '%s'", id)
		}
		best = c.nearest(id)
	}
	switch {
	case best == nil && c.digits == "0":
		return id.String()
	case best == nil:
		return abbrev.Of(c.repo, id)
	case exact && !c.long || c.digits == "0":
		return best.name
	}
	return best.name + "-" + strconv.Itoa(best.depth) + "-g" + abbrev.Of(c.repo, id)
}

func (c *describe) byDescendant(id repo.ID) string {
	n := nameRev{tags: !c.all, nameOnly: true, always: c.always, strict: true}
	for _, pattern := range c.match {
		n.match = append(n.match, tagsPrefix+pattern)
	}
	for _, pattern := range c.exclude {
		n.exclude = append(n.exclude, tagsPrefix+pattern)
	}
	n.load(c.repo, c.repo.Commit(id).Time)
	return n.name(id)
}

// candidate is a label below the commit, and how many commits lie above it.
type candidate struct {
	name  string
	depth int
	bit   uint64
}

// descent walks down from a commit, and keeps for each the candidates that reach it.
type descent struct {
	repo   *repo.Repo
	queue  walk.Queue[repo.ID]
	within map[repo.ID]uint64
}

func (d *descent) passOn(id repo.ID, firstOnly bool) {
	for _, parent := range d.repo.Commit(id).Parents {
		if _, seen := d.within[parent]; !seen {
			d.queue.Push(parent, d.repo.Commit(parent).Time)
		}
		if d.within[parent] |= d.within[id]; firstOnly {
			break
		}
	}
}

// nearest returns the best candidate, or nil if there is none and --always allows that.
func (c *describe) nearest(start repo.ID) *candidate {
	d := descent{repo: c.repo, within: map[repo.ID]uint64{start: 0}}
	d.queue.Push(start, 0)
	found, skipped := c.gather(&d)
	switch {
	case found != nil:
	case c.always:
		return nil
	case skipped:
		repo.Dief("No annotated tags can describe '%s'.\nHowever, there were unannotated tags: try --tags.", start)
	default:
		repo.Dief("No tags can describe '%s'.\nTry --always, or create some tags.", start)
	}
	best := slices.MinFunc(found, func(a, b candidate) int { return a.depth - b.depth })
	outside := func(id repo.ID) bool { return d.within[id]&best.bit == 0 }
	for d.queue.Any(outside) {
		id := d.queue.Pop()
		if outside(id) {
			best.depth++
		}
		d.passOn(id, false)
	}
	return &best
}

// gather walks until it has met enough labels. Skipped says that it passed over a lightweight tag.
func (c *describe) gather(d *descent) (found []candidate, skipped bool) {
	const mostCandidates = 27
	annotated := false
	for passed := 0; d.queue.Len() > 0; passed++ {
		id := d.queue.Pop()
		switch l, ok := c.labels[id]; {
		case !ok:
		case !c.usable(l):
			skipped = true
		case len(found) == min(c.candidates, mostCandidates):
			d.queue.Push(id, c.repo.Commit(id).Time)
			return found, skipped
		default:
			d.within[id] |= 1 << len(found)
			found, annotated = append(found, candidate{l.name, passed, 1 << len(found)}), annotated || l.rank == annotatedTag
		}
		for i := range found {
			if d.within[id]&found[i].bit == 0 {
				found[i].depth++
			}
		}
		if annotated && d.queue.Len() == 0 && d.within[id] == 1<<len(found)-1 {
			break
		}
		d.passOn(id, c.firstParent)
	}
	return found, skipped
}
