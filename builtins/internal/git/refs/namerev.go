package refs

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// nameRev names a commit by the way to it from a reference.
type nameRev struct {
	tags, nameOnly, always, strict bool
	match, exclude                 []string

	repo   *repo.Repo
	routes map[repo.ID]route
	exact  map[repo.ID]string
}

// route is a way to a commit: a name, and some steps to first parents.
type route struct {
	from     string
	steps    int
	distance int
	isTag    bool
	date     int64
}

// mergeCost is the distance that a step to another parent than the first counts for.
const mergeCost = 1<<16 - 1

func (r route) String() string {
	if r.steps == 0 {
		return r.from
	}
	return strings.TrimSuffix(r.from, "^0") + "~" + strconv.Itoa(r.steps)
}

func (r route) cost() int { return r.distance + min(r.steps, 1)*mergeCost }

// beats prefers the oldest tag, and without a tag the shortest way.
func (r route) beats(other route) bool {
	byCost, byDate := cmp.Compare(r.cost(), other.cost()), cmp.Compare(r.date, other.date)
	switch {
	case r.isTag != other.isTag:
		return r.isTag
	case r.isTag:
		return cmp.Or(byDate, byCost) < 0
	}
	return cmp.Or(byCost, byDate) < 0
}

func (c *nameRev) Declare(d *command.Decl) {
	d.Usage("[OPTION]... COMMIT...", "Name each COMMIT by a reference that reaches it.")
	d.Flag("--name-only", "print only the names").On(&c.nameOnly)
	d.Flag("--tags", "use only tags").On(&c.tags)
	d.Flag("--refs=PATTERN", "use only references that match").Strings(&c.match)
	d.Flag("--exclude=PATTERN", "use no references that match").Strings(&c.exclude)
	d.Flag("--no-undefined", "fail on a commit without a name").On(&c.strict)
	d.Flag("--always", "with --no-undefined, fall back on the abbreviated commit").On(&c.always)
}

func (c *nameRev) Run(g *cli.Git) error {
	r, oldest := g.Repo(), int64(math.MaxInt64)
	for _, name := range g.Args {
		if id, ok := r.ResolveAs(name, repo.TypeCommit); ok {
			oldest = min(oldest, r.Commit(id).Time)
		}
	}
	c.load(r, oldest)
	for _, name := range g.Args {
		switch id, ok := r.Resolve(name); {
		case !ok:
			g.WriteStderr("Could not get sha1 for " + name + ". Skipping.\n")
		case c.nameOnly:
			g.Out.WriteString(c.name(id) + "\n")
		default:
			g.Out.WriteString(name + " " + c.name(id) + "\n")
		}
	}
	return nil
}

func (c *nameRev) name(id repo.ID) string {
	switch way, ok := c.routes[id]; {
	case ok:
		return way.String()
	case c.exact[id] != "":
		return c.exact[id]
	case !c.strict:
		return "undefined"
	case !c.always:
		repo.Dief("cannot describe '%s'", id)
	}
	return c.repo.Abbrev(id, 0)
}

// matchesTail returns whether a pattern matches name or its last components, and which of the two.
func matchesTail(patterns []string, name string) (matches, tail bool) {
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if matchesAny(patterns, rest, 0) {
			return true, rest != name
		}
	}
	return false, false
}

// load finds routes to the commits that are not much older than oldest.
func (c *nameRev) load(r *repo.Repo, oldest int64) {
	const clockSkew = 24 * 60 * 60
	type tip struct {
		route
		id repo.ID
	}
	var tips []tip
	c.repo, c.routes, c.exact = r, map[repo.ID]route{}, map[repo.ID]string{}
	for _, ref := range r.Refs("refs/") {
		t := tip{route: route{isTag: strings.HasPrefix(ref.Name, tagsPrefix)}}
		excluded, _ := matchesTail(c.exclude, ref.Name)
		matches, shorten := matchesTail(c.match, ref.Name)
		if c.tags && !t.isTag || excluded || c.match != nil && !matches {
			continue
		}
		if t.from = strings.TrimPrefix(strings.TrimPrefix(ref.Name, headsPrefix), "refs/"); shorten || c.tags && c.nameOnly {
			t.from = r.ShortRef(ref.Name)
		}
		id, ok := r.Peel(ref.ID, repo.TypeCommit)
		if c.exact[ref.ID] = t.from; !ok {
			continue
		}
		if t.id, t.date = id, r.Commit(id).Time; id != ref.ID {
			tagger, _ := r.Tag(ref.ID).Tagger()
			t.from, t.date = t.from+"^0", tagger.Time
		}
		tips = append(tips, t)
	}
	slices.SortStableFunc(tips, func(a, b tip) int {
		if a.beats(b.route) {
			return -1
		}
		return 0
	})
	for _, t := range tips {
		c.spread(t.id, t.route, oldest-clockSkew)
	}
}

// spread offers routes to the ancestors of a commit, depth first.
func (c *nameRev) spread(start repo.ID, way route, cutoff int64) {
	var stack []repo.ID
	offer := func(id repo.ID, way route) {
		if old, ok := c.routes[id]; c.repo.Commit(id).Time >= cutoff && (!ok || way.beats(old)) {
			c.routes[id], stack = way, append(stack, id)
		}
	}
	for offer(start, way); len(stack) > 0; {
		id := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		here := c.routes[id]
		for i, parent := range slices.Backward(c.repo.Commit(id).Parents) {
			next := here
			if next.steps, next.distance = here.steps+1, here.distance+1; i > 0 {
				next.from = strings.TrimSuffix(here.String(), "^0") + "^" + strconv.Itoa(i+1)
				next.steps, next.distance = 0, here.distance+mergeCost
			}
			offer(parent, next)
		}
	}
}
