package diff

import "iter"

// Hunk is edits that lie close together, with the lines of context around them.
type Hunk struct {
	Old, New Range
	Edits    []Edit
}

// Hunks groups the edits. It leaves out trivial ones that are not near any other.
func (s *Script) Hunks() []Hunk {
	var hunks []Hunk
	group := s.groupGit
	if s.options.Algorithm == GNU {
		group = s.groupGNU
	}
	for rest := s.Edits; len(rest) > 0; {
		n, shown := group(rest)
		if shown {
			hunks = append(hunks, s.surround(rest[:n]))
		}
		rest = rest[n:]
	}
	return hunks
}

func (s *Script) surround(edits []Edit) Hunk {
	first, last, context := edits[0], edits[len(edits)-1], s.options.Context
	return Hunk{
		Old:   Range{max(first.Old.Start-context, 0), min(last.Old.End+context, s.Old.Len())},
		New:   Range{max(first.New.Start-context, 0), min(last.New.End+context, s.New.Len())},
		Edits: edits,
	}
}

// groupGNU returns how many of edits belong with the first, and whether they make a hunk.
func (s *Script) groupGNU(edits []Edit) (n int, shown bool) {
	shown = !edits[0].Trivial
	for n = 1; n < len(edits); n++ {
		gap := edits[n].Old.Start - edits[n-1].Old.End
		if gap > 2*s.options.Context || edits[n].Trivial && gap >= s.options.Context {
			break
		}
		shown = shown || !edits[n].Trivial
	}
	return n, shown
}

// groupGit is groupGNU by git's rules, which differ for trivial edits.
func (s *Script) groupGit(edits []Edit) (n int, shown bool) {
	near, far := s.options.Context, 2*s.options.Context+s.options.InterHunkContext
	for i := 0; edits[i].Trivial; i++ {
		if i+1 == len(edits) || edits[i+1].Old.Start-edits[i].Old.End >= near {
			return i + 1, false
		}
	}
	n = 1
	for i, skipped := 1, 0; i < len(edits); i++ {
		e := edits[i]
		gap := e.Old.Start - edits[i-1].Old.End
		if gap > far || gap >= near && n < i && e.Old.Start+skipped-edits[n-1].Old.End > far {
			break
		}
		if !e.Trivial || gap < near && n == i {
			n, skipped = i+1, 0
		} else {
			skipped += e.New.Len()
		}
	}
	return n, true
}

// Op is what a hunk does with a line. Its value is the line's mark in a unified diff.
type Op byte

// The operations.
const (
	Keep   Op = ' '
	Delete Op = '-'
	Insert Op = '+'
)

// Lines yields the lines of h in the order of a unified diff. Where a difference was ignored,
// a kept line is the old text's for GNU, and the new text's for git.
func (s *Script) Lines(h Hunk) iter.Seq2[Op, []byte] {
	return func(yield func(Op, []byte) bool) {
		each := func(op Op, t *Text, r Range) bool {
			for i := r.Start; i < r.End; i++ {
				if !yield(op, t.Line(i)) {
					return false
				}
			}
			return true
		}
		x, y := h.Old.Start, h.New.Start
		keepUntil := func(endX, endY int) bool {
			if s.options.Algorithm == GNU {
				return each(Keep, &s.Old, Range{x, endX})
			}
			return each(Keep, &s.New, Range{y, endY})
		}
		for _, e := range h.Edits {
			if !keepUntil(e.Old.Start, e.New.Start) || !each(Delete, &s.Old, e.Old) || !each(Insert, &s.New, e.New) {
				return
			}
			x, y = e.Old.End, e.New.End
		}
		keepUntil(h.Old.End, h.New.End)
	}
}

// Count returns how many lines the hunks delete and insert.
func (s *Script) Count() (deleted, inserted int) {
	for _, h := range s.Hunks() {
		for _, e := range h.Edits {
			deleted, inserted = deleted+e.Old.Len(), inserted+e.New.Len()
		}
	}
	return deleted, inserted
}
