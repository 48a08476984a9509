package apply

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
)

// layout checks that each hunk stands where git wants it. The parser, like GNU patch, skips what it
// cannot place, which would drop the hunks after a miscounted one without a word.
type layout struct {
	lines []string
	at    int
	// hunks has the number of lines in each hunk that was read whole, by the index of its first.
	hunks map[int]int
}

func checkLayout(data []byte, patch *patchfile.Patch) error {
	l := layout{lines: slices.Collect(strings.Lines(string(data))), hunks: map[int]int{}}
	for _, f := range patch.Files {
		at := f.Line - 1
		for _, h := range f.Hunks {
			l.hunks[at] = lineCount(h)
			at += l.hunks[at]
		}
	}
	for l.at < len(l.lines) {
		switch {
		case patchfile.IsUnifiedHeader(l.lines[l.at]):
			return fmt.Errorf("patch fragment without header at line %d: %s", l.at+1, strings.TrimSuffix(l.lines[l.at], "\n"))
		case l.has(0, "diff --git ") && l.has(1, gitHeaders...):
			if err := l.skipGitHeader(); err != nil {
				return err
			}
		case l.has(0, "--- ") && l.has(1, "+++ ") && l.has(2, "@@ -"):
			l.at += 2
		default:
			l.at++
			continue
		}
		for l.hunks[l.at] > 0 {
			l.at += l.hunks[l.at]
		}
		if l.has(0, "@@ -") {
			return nil // the parser has found fault with this one
		}
	}
	return nil
}

func lineCount(h patchfile.Hunk) int {
	return bytes.Count(bytes.TrimSuffix(h.Source, []byte("\n")), []byte("\n")) + 1
}

var (
	// changingHeaders say that something changes even without a hunk.
	changingHeaders = []string{"old mode ", "new mode ", "deleted file mode ", "new file mode ", "copy ", "rename "}
	gitHeaders      = slices.Concat(changingHeaders, []string{"--- ", "+++ ", "index ", "similarity index ", "dissimilarity index "})
)

// has reports whether a line ahead starts with any of the prefixes.
func (l *layout) has(ahead int, prefixes ...string) bool {
	return l.at+ahead < len(l.lines) &&
		slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(l.lines[l.at+ahead], prefix) })
}

func (l *layout) skipGitHeader() error {
	changes := false
	for l.at++; l.has(0, gitHeaders...); l.at++ {
		changes = changes || l.has(0, changingHeaders...)
	}
	if !changes && !l.has(0, "@@ -", "GIT binary patch", "Binary files ", "Files ") {
		return fmt.Errorf("patch with only garbage at line %d", l.at+1)
	}
	return nil
}

// heedModeLines takes back what the parser inferred of a file in git's format: only a line that says
// so creates or deletes it. Without one, git takes /dev/null for a name like any other.
func heedModeLines(f *patchfile.File) {
	header := f.Preamble[max(bytes.LastIndex(f.Preamble, []byte("\ndiff --git ")), 0):]
	heed := func(side *patchfile.Side, mark, modeLine string) {
		if bytes.Contains(header, []byte(modeLine)) {
			return
		}
		if side.Presence = patchfile.Filled; side.Name == "" && bytes.Contains(header, []byte(mark+"/dev/null")) {
			side.Name = "/dev/null"
		}
	}
	heed(&f.Old, "\n--- ", "\nnew file mode ")
	heed(&f.New, "\n+++ ", "\ndeleted file mode ")
}
