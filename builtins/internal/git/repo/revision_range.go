package repo

import (
	"strconv"
	"strings"
)

// Tip is one end of a range of revisions.
type Tip struct {
	Named
	// Name is how it was written, less any operator.
	Name string
	// Excluded says that it and its ancestors are left out, as for ^A and the A of A..B.
	Excluded bool
	// Left marks the A of A...B, and Base its merge bases.
	Left, Base bool
}

// ResolveRange resolves one argument of log or diff: a revision, ^A, A..B, A...B, A^@, A^! or A^-N.
// The tips come in the order in which git queues them, and tags among them are not peeled.
func (r *Repo) ResolveRange(text string) ([]Tip, bool) {
	if tips, ok := r.dotted(text); ok {
		return tips, true
	}
	text, excluded := strings.CutPrefix(text, "^")
	if at := strings.LastIndexByte(text, '^'); at > 0 && at+1 < len(text) && strings.IndexByte("@!-", text[at+1]) >= 0 && pathColon(text) < 0 {
		return r.withParents(text[:at], text[at+1:], excluded)
	}
	named, ok := r.ResolveNamed(text)
	return []Tip{{Named: named, Name: text, Excluded: excluded}}, ok
}

func (r *Repo) dotted(text string) ([]Tip, bool) {
	from, to, ok := strings.Cut(text, "..")
	if !ok || text == ".." {
		return nil, false
	}
	to, symmetric := strings.CutPrefix(to, ".")
	left, right := Tip{Name: firstOf(from, "HEAD"), Excluded: !symmetric, Left: symmetric}, Tip{Name: firstOf(to, "HEAD")}
	if left.Named, ok = r.ResolveNamed(left.Name); !ok {
		return nil, false
	}
	if right.Named, ok = r.ResolveNamed(right.Name); !ok {
		return nil, false
	}
	var tips []Tip
	if symmetric {
		a, okA := r.Peel(left.ID, TypeCommit)
		b, okB := r.Peel(right.ID, TypeCommit)
		if !okA || !okB {
			Dief("Invalid symmetric difference expression %s", text)
		}
		for _, id := range r.MergeBases(a, b) {
			tips = append(tips, Tip{Named: Named{ID: id}, Name: id.String(), Excluded: true, Base: true})
		}
	}
	return append(tips, left, right), true
}

func (r *Repo) withParents(name, operator string, excluded bool) (tips []Tip, ok bool) {
	id, ok := r.peeled(name, TypeCommit)
	if !ok {
		return nil, false
	}
	parents := r.Commit(id).Parents
	if operator != "@" && operator != "!" {
		n, err := strconv.Atoi(firstOf(operator[1:], "1"))
		if operator[0] != '-' || err != nil || n < 1 || n > len(parents) {
			return nil, false
		}
		parents = parents[n-1 : n]
	}
	for _, parent := range parents {
		tips = append(tips, Tip{Named: Named{ID: parent}, Name: name, Excluded: excluded == (operator == "@")})
	}
	if operator != "@" {
		tips = append(tips, Tip{Named: Named{ID: id}, Name: name, Excluded: excluded})
	}
	return tips, true
}
