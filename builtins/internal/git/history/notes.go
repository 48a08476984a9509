package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

const defaultNotes = "refs/notes/commits"

// notes are the references whose notes are shown, each with its tree for an ID.
type notes []repo.Ref

func loadNotes(r *repo.Repo) (shown notes) {
	add := func(name string) {
		if ref, ok := r.Ref(name); ok && !slices.ContainsFunc(shown, func(other repo.Ref) bool { return other.Name == name }) {
			ref.ID, _ = r.Peel(ref.ID, repo.TypeTree)
			shown = append(shown, ref)
		}
	}
	add(cmp.Or(r.Proc().Getenv("GIT_NOTES_REF"), r.Config.String("core.notesref"), defaultNotes))
	patterns := r.Config.All("notes.displayref")
	if list, ok := r.Proc().LookupEnv("GIT_NOTES_DISPLAY_REF"); ok {
		patterns = strings.Split(list, ":")
	}
	for _, pattern := range patterns {
		if !glob.HasMeta(pattern) {
			add(pattern)
			continue
		}
		for _, ref := range r.Refs("refs/") {
			if ignore.Wildmatch("refs/"+strings.TrimPrefix(pattern, "refs/"), ref.Name, 0) {
				add(ref.Name)
			}
		}
	}
	return shown
}

// findNote returns a commit's note in one tree of notes, or "".
func findNote(r *repo.Repo, root, commit repo.ID) string {
	// The notes may be spread over directories named for the first digits.
	for tree, rest := r.Tree(root), commit.String(); len(tree) > 0; {
		switch entry := tree.Next(); {
		case entry.Name == rest && entry.Mode.IsRegular():
			return strings.TrimSuffix(string(r.Blob(entry.ID)), "\n") + "\n"
		case entry.Mode == repo.ModeTree && len(rest) > 2 && entry.Name == rest[:2]:
			tree, rest = r.Tree(entry.ID), rest[2:]
		}
	}
	return ""
}

// note returns the text of a commit's notes, as far as they are shown.
func (v *view) note(id repo.ID) (text string) {
	for _, ref := range v.notes {
		text += findNote(v.repo, ref.ID, id)
	}
	return text
}

// appendNotes appends a commit's notes, each under its title.
func (v *view) appendNotes(b []byte, id repo.ID) []byte {
	for _, ref := range v.notes {
		note := findNote(v.repo, ref.ID, id)
		switch {
		case note == "":
		case ref.Name == defaultNotes:
			b = append(b, "\nNotes:\n"...)
		default:
			b = append(b, "\nNotes ("+strings.TrimPrefix(strings.TrimPrefix(ref.Name, "refs/"), "notes/")+"):\n"...)
		}
		for line := range strings.Lines(note) {
			b = append(b, "    "+line...)
		}
	}
	return b
}
