package diff_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/diff"
)

var rounds = flag.Int("rounds", 12, "random pairs of texts for each set of options")

// sourceLines makes n lines that look like a program: blocks, blank lines and common idioms.
func sourceLines(r *rand.Rand, n, vocabulary int) []string {
	lines := make([]string, 0, n)
	for depth := 0; len(lines) < n; {
		indent, word := strings.Repeat("\t", depth), r.IntN(vocabulary)
		switch kind := r.IntN(10); {
		case depth == 0:
			lines, depth = append(lines, "\n", fmt.Sprintf("func f%d() {\n", word)), 1
		case kind < 2:
			depth--
			lines = append(lines, indent[1:]+"}\n")
		case kind == 2 && depth < 4:
			lines, depth = append(lines, fmt.Sprintf("%sif x%d {\n", indent, word)), depth+1
		case kind == 3:
			lines = append(lines, "\n")
		case kind == 4:
			lines = append(lines, indent+"if err != nil {\n", indent+"\treturn err\n", indent+"}\n")
		default:
			lines = append(lines, fmt.Sprintf("%sv = call(%d)\n", indent, word))
		}
	}
	return lines
}

// editedPair makes a text of about size lines, and a copy with edits of the kinds that people make.
func editedPair(r *rand.Rand, size, edits int) (before, after []byte) {
	vocabulary := []int{3, 50, 1 << 20}[r.IntN(3)]
	old := sourceLines(r, size, vocabulary)
	lines := slices.Clone(old)
	for range edits {
		at := r.IntN(len(lines) + 1)
		end := min(at+r.IntN(1+r.IntN(40)), len(lines))
		block := slices.Clone(lines[at:end])
		switch r.IntN(7) {
		case 0:
			block = nil
		case 1:
			block = sourceLines(r, r.IntN(1+r.IntN(60)), vocabulary)
		case 2:
			block = append(block, block...)
		case 3:
			at = r.IntN(len(lines) + 1)
			end = at
		case 4:
			block = append(block, "\n")
		case 5:
			block = append(sourceLines(r, r.IntN(20), vocabulary), block...)
		default:
			change := [][2]string{{"\t", "        "}, {"\n", " \n"}, {"\n", "\r\n"}, {" = ", "="}, {"call", "CALL"}}[r.IntN(5)]
			for i := range block {
				block[i] = strings.Replace(block[i], change[0], change[1], 1)
			}
		}
		lines = slices.Replace(lines, at, end, block...)
	}
	return join(r, old), join(r, lines)
}

func join(r *rand.Rand, lines []string) []byte {
	text := strings.Join(lines, "")
	if r.IntN(8) == 0 {
		text = strings.TrimSuffix(text, "\n")
	}
	return []byte(text)
}

func isEmptyLine(line []byte) bool { return line[0] == '\n' }

type variant struct {
	flags   string
	options diff.Options
}

func TestSameHunksAsGNU(t *testing.T) {
	requireTool(t, "diff", "GNU diffutils")
	for _, v := range []variant{
		{"-U3", diff.Options{Context: 3}},
		{"-U0", diff.Options{}},
		{"-U1 --horizon-lines=30", diff.Options{Context: 1, Horizon: 30}},
		{"-U3 -d", diff.Options{Context: 3, Minimal: true}},
		{"-U3 -H", diff.Options{Context: 3, LargeFiles: true}},
		{"-U3 -B", diff.Options{Context: 3, Trivial: isEmptyLine}},
		{"-U3 -w", diff.Options{Context: 3, Ignore: diff.Ignore{AllSpace: true}}},
		{"-U3 -bi", diff.Options{Context: 3, Ignore: diff.Ignore{SpaceChange: true, Case: true}}},
		{"-U3 -Z", diff.Options{Context: 3, Ignore: diff.Ignore{TrailingSpace: true}}},
		{"-U3 -E", diff.Options{Context: 3, Ignore: diff.Ignore{TabSize: 8}}},
	} {
		t.Run(v.flags, func(t *testing.T) { compareWithTool(t, "diff "+v.flags, v.options, nil) })
	}
}

func TestSameHunksAsGit(t *testing.T) {
	requireTool(t, "git", "git version")
	for _, v := range []variant{
		{"-U3", diff.Options{Context: 3}},
		{"-U0", diff.Options{}},
		{"-U1 --inter-hunk-context=4", diff.Options{Context: 1, InterHunkContext: 4}},
		{"--no-indent-heuristic", diff.Options{Context: 3, NoIndentHeuristic: true}},
		{"--patience", diff.Options{Context: 3, Algorithm: diff.Patience}},
		{"--histogram", diff.Options{Context: 3, Algorithm: diff.Histogram}},
		{"--ignore-blank-lines", diff.Options{Context: 3, Trivial: func(line []byte) bool { return len(line) <= 1 }}},
		{"-w", diff.Options{Context: 3, Ignore: diff.Ignore{AllSpace: true}}},
		{"-b", diff.Options{Context: 3, Ignore: diff.Ignore{SpaceChange: true}}},
		{"--ignore-space-at-eol", diff.Options{Context: 3, Ignore: diff.Ignore{TrailingSpace: true}}},
		{"--ignore-cr-at-eol", diff.Options{Context: 3, Ignore: diff.Ignore{TrailingCR: true}}},
	} {
		v.options.Algorithm = max(v.options.Algorithm, diff.Git)
		t.Run(v.flags, func(t *testing.T) {
			compareWithTool(t, "git diff --no-index "+v.flags, v.options, diff.GitHeading)
		})
	}
}

// Only texts with thousands of edits reach GNU's cut-off, and git's shortcut needs longer ones still.
func TestSameHunksWhenTheSearchIsCutShort(t *testing.T) {
	requireTool(t, "diff", "GNU diffutils")
	requireTool(t, "git", "git version")
	before, after := editedPair(rand.New(rand.NewPCG(1, 1)), 45000, 2500)
	checkPair(t, "diff -U3", before, after, diff.Options{Context: 3}, nil)
	checkPair(t, "diff -U3 -H", before, after, diff.Options{Context: 3, LargeFiles: true}, nil)
	checkPair(t, "git diff --no-index", before, after, diff.Options{Context: 3, Algorithm: diff.Git}, diff.GitHeading)
}

func requireTool(t *testing.T, name, version string) {
	t.Helper()
	if out, _ := exec.CommandContext(t.Context(), name, "--version").Output(); !bytes.Contains(out, []byte(version)) {
		t.Skipf("%s is not installed", name)
	}
}

func compareWithTool(t *testing.T, command string, options diff.Options, heading diff.Heading) {
	t.Helper()
	for seed := range uint64(*rounds) {
		r := rand.New(rand.NewPCG(seed, uint64(len(command))))
		size := r.IntN([]int{20, 200, 600, 3000}[seed%4])
		before, after := editedPair(r, size, 1+r.IntN(2+size/15))
		if !checkPair(t, command, before, after, options, heading) {
			t.Fatalf("seed %d failed", seed)
		}
	}
}

func checkPair(t *testing.T, command string, before, after []byte, options diff.Options, heading diff.Heading) bool {
	t.Helper()
	words := append(strings.Fields(command), "a", "b")
	cmd := exec.CommandContext(t.Context(), words[0], words[1:]...)
	cmd.Dir, cmd.Env = t.TempDir(), []string{"LC_ALL=C", "GIT_CONFIG_NOSYSTEM=1"}
	err := errors.Join(os.WriteFile(filepath.Join(cmd.Dir, "a"), before, 0o600),
		os.WriteFile(filepath.Join(cmd.Dir, "b"), after, 0o600))
	if err != nil {
		t.Fatal(err)
	}
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		t.Fatal(err)
	}
	_, out, _ = bytes.Cut(out, []byte("\n+++ "))
	_, want, _ := bytes.Cut(out, []byte("\n"))
	got := diff.Compare(before, after, options).AppendUnified(nil, heading)
	if bytes.Equal(got, want) {
		return true
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	at = max(at-100, 0)
	t.Errorf("%s: from byte %d, got\n%.400s\nwant\n%.400s", command, at, got[at:], want[at:])
	return false
}

func FuzzEditsRebuildTheNewText(f *testing.F) {
	for seed := range uint64(40) {
		before, after := editedPair(rand.New(rand.NewPCG(seed, 0)), int(seed*5), 5)
		f.Add(before, after, uint8(seed))
	}
	f.Add([]byte(""), []byte("a"), uint8(0))
	f.Fuzz(func(t *testing.T, before, after []byte, choice uint8) {
		s := diff.Compare(before, after, diff.Options{Algorithm: diff.Algorithm(choice % 4), Context: int(choice / 4 % 3)})
		var got []byte
		done, growth := 0, 0
		for _, e := range s.Edits {
			got = append(append(got, s.Old.Lines(diff.Range{Start: done, End: e.Old.Start})...), s.New.Lines(e.New)...)
			done, growth = e.Old.End, growth+e.New.Len()-e.Old.Len()
		}
		got = append(got, s.Old.Lines(diff.Range{Start: done, End: s.Old.Len()})...)
		if !bytes.Equal(got, after) {
			t.Errorf("rebuilt %q, want %q", got, after)
		}
		if deleted, inserted := s.Count(); inserted-deleted != growth {
			t.Errorf("counted -%d +%d, want a growth of %d", deleted, inserted, growth)
		}
	})
}
