package patchfile_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/diff"
)

func TestADiffAppliesInBothDirections(t *testing.T) {
	lines := rapid.SliceOf(rapid.SampledFrom([]string{"a\n", "b\n", "\n", "c\r\n", "-- x\n", "++ y\n", "@@ -1 +1 @@\n", "\\\n", "z"}))
	rapid.Check(t, func(t *rapid.T) {
		before, after := []byte(strings.Join(lines.Draw(t, "before"), "")), []byte(strings.Join(lines.Draw(t, "after"), ""))
		script := diff.Compare(before, after, diff.Options{Context: rapid.IntRange(0, 3).Draw(t, "context")})
		patch, err := patchfile.Parse(script.AppendUnified([]byte("--- a\n+++ b\n"), nil), patchfile.Options{Mailed: true})
		if err != nil {
			t.Fatal(err)
		}
		forward, backward := patchfile.NewTarget(before), patchfile.NewTarget(after)
		for _, f := range patch.Files {
			for _, h := range f.Hunks {
				if !apply(forward, h, 0) || !apply(backward, h.Reversed(), 0) {
					t.Fatalf("hunk %v does not fit", h)
				}
			}
		}
		if !bytes.Equal(forward.Result(), after) || !bytes.Equal(backward.Result(), before) {
			t.Fatalf("got %q forward and %q backward", forward.Result(), backward.Result())
		}
	})
}

func apply(target *patchfile.Target, h patchfile.Hunk, fuzz int) bool {
	at, found := target.Locate(h, fuzz)
	return found && target.Apply(h, at)
}

// side returns the text that h has without the lines marked foreign. It is not whole if a line
// before the last lacks its newline, or one is empty.
func side(h patchfile.Hunk, foreign diff.Op) (text []byte, lines int, whole bool) {
	for _, line := range h.Lines {
		if line.Op != foreign {
			text, lines = append(text, line.Text...), lines+1
		}
	}
	split := diff.Split(text)
	return text, lines, split.Len() == lines
}

// FuzzParse holds that any hunk which is read fills its ranges, turns its own old side into its
// new one, and does bounded harm to any other text.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		"--- a\t1970-01-01\n+++ \"b\\303\"\n@@ -1,3 +1,3 @@ f\n a\n-b\n+c\n\\ No newline\n\n@@ -9,0 +10 @@\n+x\n",
		"*** a\n--- b\n***************\n*** 1,2 ****\n  a\n! b\n--- 1,3 ----\n  a\n! c\n+ d\n***************\n*** 3 ****\n--- 5 ----\n+ e\n",
		"Index: a\n1c1\n< a\n---\n> b\n2a3,4\n> c\n> d\n3d4\n< c\n",
		"diff --git a/a b b/c\nrename from a b\nrename to c\ndiff --git a/d b/d\nnew file mode 100755\nindex 000..e69de\nGIT binary patch\n",
		"diff --git \"a/\\t\" \"b/\\t\"\nold mode 100644\nnew mode 100755\ndiff --git a/e b/f\ncopy from e\ndeleted file mode 120000\n",
		"Prereq: 1.0\n--- /dev/null\n+++ b\tThu Jan  1 00:00:00 1970\n@@ -0,0 +1,2 @@\n+a\n+b\n@@ -2,2 +4,3 @@\n b\n+\tx\n c\n\\ No newline",
		"  --- a\r\n  +++ b\r\n  @@ -2147483647,2 +1,2 @@\r\n  -a\r\n  +b\r\n",
	} {
		f.Add([]byte(seed), []byte("a\nb\nc"))
	}
	f.Fuzz(func(t *testing.T, data, text []byte) {
		patch, err := patchfile.Parse(data, patchfile.Options{Mailed: len(text)%2 == 1, Nameless: true})
		if _, ok := errors.AsType[*patchfile.SyntaxError](err); err != nil && (!ok || len(patch.Files) == 0) {
			t.Fatalf("got %v with %d files", err, len(patch.Files))
		}
		for _, file := range patch.Files {
			target := patchfile.NewTarget(text)
			target.Loose = file.Git
			for i, h := range file.Hunks {
				before, oldLines, oldWhole := side(h, diff.Insert)
				after, newLines, newWhole := side(h, diff.Delete)
				if oldLines != h.Old.Len() || newLines != h.New.Len() {
					t.Fatalf("the lines of %v do not fill its ranges", h)
				}
				if own := patchfile.NewTarget(before); oldWhole && newWhole && (!apply(own, h, 0) || !bytes.Equal(own.Result(), after)) {
					t.Fatalf("%v makes %q of %q, want %q", h, own.Result(), before, after)
				}
				if len(text)%4 > 1 {
					h = h.Reversed()
				}
				apply(target, h, (i+len(data))%4)
			}
			if len(target.Result()) > len(text)+2*len(data) {
				t.Fatalf("the result has %d bytes", len(target.Result()))
			}
		}
	})
}
