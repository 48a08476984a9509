package changes

import (
	"io"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/combined"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
)

// Heading returns what tells the lines of a file that start a function.
func (d *Differ) Heading(path string) diff.Heading { return d.heading(path) }

// mergeChange is what happened to one file, as seen from each parent of a merge.
type mergeChange []Change

// WriteMerge prints the files of a merge's tree that differ from all its parents' trees, as -c
// does, or with dense --cc. Counts of lines are those against the first parent.
func (d *Differ) WriteMerge(w io.Writer, parents []repo.ID, tree repo.ID, dense bool) {
	if len(parents) > combined.MaxParents {
		repo.DieUnsupported("a combined diff of so many parents", "use -m")
	}
	first := d.Refine(d.Trees(parents[0], tree))
	files := d.inAllParents(first, parents[1:], tree)
	counts := *d
	counts.Format &= Stat | ShortStat | NumStat | Summary
	b := counts.appendOverview(nil, first)
	if d.Format&(Raw|NameOnly|NameStatus) != 0 {
		for _, file := range files {
			b = d.appendMergeRaw(b, file)
		}
	}
	if d.Format&Patch != 0 && len(files) > 0 {
		if d.Format != Patch {
			b = append(b, d.terminator())
		}
		for _, file := range files {
			b = d.appendMergePatch(b, file, dense)
		}
	}
	_, _ = w.Write(b) // A command's writer keeps its own errors.
}

func (d *Differ) inAllParents(first []Change, others []repo.ID, tree repo.ID) []mergeChange {
	files := make([]mergeChange, len(first))
	for i, c := range first {
		files[i] = mergeChange{c}
	}
	for n, parent := range others {
		byPath := map[string]Change{}
		for _, c := range d.Refine(d.Trees(parent, tree)) {
			byPath[c.New.Path] = c
		}
		for i, file := range files {
			if c, ok := byPath[file[0].New.Path]; ok {
				files[i] = append(file, c)
			}
		}
		files = slices.DeleteFunc(files, func(file mergeChange) bool { return len(file) < n+2 })
	}
	return files
}

// join lists something of each parent.
func (m mergeChange) join(separator string, of func(Change) string) string {
	parts := make([]string, len(m))
	for i, c := range m {
		parts[i] = of(c)
	}
	return strings.Join(parts, separator)
}

func oldMode(c Change) string { return c.Old.Mode.String() }

func (d *Differ) appendMergeRaw(b []byte, m mergeChange) []byte {
	result := &m[0].New
	if d.Format&Raw != 0 {
		b = append(b, strings.Repeat(":", len(m))+m.join(" ", oldMode)+" "+result.Mode.String()+" "...)
		b = append(b, m.join(" ", func(c Change) string { return d.rawID(c.Old.ID) })+" "+d.rawID(result.ID)+" "...)
	}
	if d.Format&NameOnly == 0 {
		b = d.appendField(b, m.join("", func(c Change) string { return string(rune(c.Status)) }), '\t')
	}
	return d.appendField(b, d.name(result), '\n')
}

func (d *Differ) appendMergePatch(b []byte, m mergeChange, dense bool) []byte {
	result := &m[0].New
	after, before := d.content(result), make([][]byte, len(m))
	binary := d.isBinary(result, after)
	for i := range m {
		before[i] = d.content(&m[i].Old)
		binary = binary || d.isBinary(&m[i].Old, before[i])
	}
	var hunks []byte
	if !binary && result.Mode != 0 {
		hunks = combined.AppendHunks(nil, before, after, d.lines, dense)
	}
	modeChanged := slices.ContainsFunc(m, func(c Change) bool { return c.Old.Mode != result.Mode })
	if !binary && !modeChanged && hunks == nil {
		return b
	}
	kind, name := "combined", d.name(result)
	if dense {
		kind = "cc"
	}
	b = append(b, "diff --"+kind+" "+d.r.Quote(name)+"\nindex "...)
	b = append(b, m.join(",", func(c Change) string { return d.patchID(c.Old.ID) })+".."+d.patchID(result.ID)+"\n"...)
	from, to := d.r.Quote(d.prefixes[0]+name), d.r.Quote(d.prefixes[1]+name)
	switch modes := "mode " + m.join(",", oldMode); {
	case result.Mode == 0:
		b, to = append(b, "deleted file "+modes+"\n"...), "/dev/null"
	case !slices.ContainsFunc(m, func(c Change) bool { return c.Status != Added }):
		b, from = append(b, "new file mode "+result.Mode.String()+"\n"...), "/dev/null"
	case modeChanged:
		b = append(b, modes+".."+result.Mode.String()+"\n"...)
	}
	if binary {
		return append(b, "Binary files differ\n"...)
	}
	return append(append(b, "--- "+from+"\n+++ "+to+"\n"...), hunks...)
}
