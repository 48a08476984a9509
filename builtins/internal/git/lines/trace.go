package lines

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/git/walk"
	"github.com/nacre-sh/nacre/internal/diff"
)

// Tracer follows ranges of lines from a commit to its ancestors.
type Tracer struct {
	Repo        *repo.Repo
	FirstParent bool

	tracked map[repo.ID][]tracked
	patches map[repo.ID][]byte
}

// tracked is the lines of one file that are of interest.
type tracked struct {
	path   string
	ranges []diff.Range
}

// Track adds lines of a commit to those that are followed.
func (t *Tracer) Track(id repo.ID, path string, ranges ...diff.Range) {
	if t.tracked == nil {
		t.tracked, t.patches = map[repo.ID][]tracked{}, map[repo.ID][]byte{}
	}
	files := t.tracked[id]
	at, found := slices.BinarySearchFunc(files, path, func(f tracked, path string) int { return strings.Compare(f.path, path) })
	if !found {
		files = slices.Insert(files, at, tracked{path: path})
	}
	files[at].ranges = Union(append(files[at].ranges, ranges...))
	t.tracked[id] = files
}

// Patch returns the hunks of a commit that Trace has passed. A merge has none.
func (t *Tracer) Patch(id repo.ID) []byte { return t.patches[id] }

// Trace hands a commit's lines to its parents, and reports whether it changed any. Children must
// come first.
func (t *Tracer) Trace(n *walk.Node) bool {
	files, parents := t.tracked[n.ID], n.Parents
	switch {
	case files == nil:
		return false
	case len(parents) == 0:
		_, t.patches[n.ID] = t.compare(files, &repo.Commit{}, n.Commit)
		return t.patches[n.ID] != nil
	case t.FirstParent:
		parents = parents[:1]
	}
	before := make([][]tracked, len(parents))
	for i, id := range parents {
		var patch []byte
		if before[i], patch = t.compare(files, t.Repo.Commit(id), n.Commit); patch == nil {
			t.hand(id, before[i])
			return false
		}
		if len(parents) == 1 {
			t.patches[n.ID] = patch
		}
	}
	for i, id := range parents {
		t.hand(id, before[i])
	}
	return true
}

func (t *Tracer) hand(parent repo.ID, files []tracked) {
	for _, f := range files {
		if len(f.ranges) > 0 {
			t.Track(parent, f.path, f.ranges...)
		}
	}
}

// compare returns where the lines were in parent, and the patch if any of them changed.
func (t *Tracer) compare(files []tracked, parent, child *repo.Commit) (before []tracked, patch []byte) {
	for _, f := range files {
		oldPath, now, old := f.path, t.Repo.Find(child.Tree, f.path), t.Repo.Find(parent.Tree, f.path)
		if old.ID == now.ID {
			before = append(before, f)
			continue
		}
		if old.Mode == 0 && !parent.Tree.IsZero() {
			if source := RenameSource(t.Repo, parent, child, f.path); source != "" {
				oldPath, old = source, t.Repo.Find(parent.Tree, source)
			}
		}
		oldName, oldText := "/dev/null", []byte(nil)
		if old.Mode != 0 && old.Mode.Type() == repo.TypeBlob {
			oldName, oldText = "a/"+oldPath, t.Repo.Blob(old.ID)
		}
		script := diff.Compare(oldText, t.Repo.Blob(now.ID), diff.Options{Algorithm: diff.Git, NoIndentHeuristic: true})
		ranges, touched := mapBack(f.ranges, script.Edits)
		if before = append(before, tracked{oldPath, ranges}); touched != nil {
			patch = fmt.Appendf(patch, "diff --git a/%s b/%s\n--- %s\n+++ b/%[2]s\n", oldPath, f.path, oldName)
			for _, r := range f.ranges {
				patch = appendHunk(patch, script, r, touched)
			}
		}
	}
	return before, patch
}

func overlap(a, b diff.Range) bool { return a.Start < b.End && b.Start < a.End }

// mapBack returns the old lines that ranges come from, and the edits that touch them.
func mapBack(ranges []diff.Range, edits []diff.Edit) (old []diff.Range, touched []diff.Edit) {
	for _, e := range edits {
		if slices.ContainsFunc(ranges, func(r diff.Range) bool { return overlap(r, e.New) }) {
			old, touched = append(old, e.Old), append(touched, e)
		}
	}
	for _, r := range ranges {
		kept, _ := Split(r, edits)
		for _, k := range kept {
			old = append(old, diff.Range{Start: k.Old, End: k.Old + k.New.Len()})
		}
	}
	return Union(old), touched
}

// appendHunk shows all of a range, with the edits in it.
func appendHunk(b []byte, script *diff.Script, r diff.Range, edits []diff.Edit) []byte {
	edits = slices.DeleteFunc(slices.Clone(edits), func(e diff.Edit) bool { return !overlap(r, e.New) })
	if len(edits) == 0 {
		return b
	}
	first, last := edits[0], edits[len(edits)-1]
	old := diff.Range{Start: first.Old.Start - max(first.New.Start-r.Start, 0), End: last.Old.End + max(r.End-last.New.End, 0)}
	if old.End > 0 {
		old.Start, old.End = old.Start+1, old.End+1
	}
	b = fmt.Appendf(b, "@@ -%d,%d +%d,%d @@\n", old.Start, old.Len(), r.Start+1, r.Len())
	for _, e := range edits {
		b = appendLines(b, diff.Keep, &script.New, r.Start, e.New.Start)
		b = appendLines(b, diff.Delete, &script.Old, e.Old.Start, e.Old.End)
		b = appendLines(b, diff.Insert, &script.New, max(r.Start, e.New.Start), min(e.New.End, r.End))
		r.Start = e.New.End
	}
	return appendLines(b, diff.Keep, &script.New, r.Start, r.End)
}

func appendLines(b []byte, op diff.Op, text *diff.Text, start, end int) []byte {
	for i := start; i < end; i++ {
		if b = append(append(b, byte(op)), text.Line(i)...); b[len(b)-1] != '\n' {
			b = append(b, "\n"+diff.NoNewline...)
		}
	}
	return b
}
