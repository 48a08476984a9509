package compare

import (
	"cmp"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/diff"
)

// formatRejects writes the failed hunks as a patch.
func (j *fileJob) formatRejects() []byte {
	marks, appendHunk := [2]string{"*** ", "--- "}, j.appendContextHunk
	if cmp.Or(j.rejectFormat, j.file.Format) == patchfile.Unified {
		marks, appendHunk = [2]string{"--- ", "+++ "}, appendUnifiedHunk
	}
	var b []byte
	for i, mark := range marks {
		side := j.side(i)
		b = append(b, mark+cmp.Or(side.Name, "/dev/null")+side.Stamp+"\n"...)
	}
	for _, h := range j.rejects {
		b = appendHunk(b, h)
	}
	return b
}

// eachRun visits each unchanged line of h, and each run of changed ones with its deletions first.
func eachRun(h patchfile.Hunk, visit func(run []patchfile.Line)) {
	for lines := slices.Clone(h.Lines); len(lines) > 0; {
		n := 1
		for lines[0].Op != diff.Keep && n < len(lines) && lines[n].Op != diff.Keep {
			n++
		}
		slices.SortStableFunc(lines[:n], func(a, b patchfile.Line) int { return cmp.Compare(b.Op, a.Op) })
		visit(lines[:n])
		lines = lines[n:]
	}
}

// appendRejectedLine, like GNU patch, does not remark on a missing newline.
func appendRejectedLine(b []byte, mark string, text []byte) []byte {
	return append(append(b, mark...), text...)
}

func appendUnifiedHunk(b []byte, h patchfile.Hunk) []byte {
	b = append(diff.Hunk{Old: h.Old, New: h.New}.AppendHeader(b), h.Heading+"\n"...)
	eachRun(h, func(run []patchfile.Line) {
		for _, line := range run {
			b = appendRejectedLine(b, string(line.Op), line.Text)
		}
	})
	return b
}

// appendContextHunk gives the hunk of a normal diff an older form.
func (j *fileJob) appendContextHunk(b []byte, h patchfile.Hunk) []byte {
	oldEnd, newEnd, normal := " ****\n", " ----\n", j.file.Format == patchfile.Normal
	if normal {
		oldEnd, newEnd = "\n", " -----\n"
	}
	numbers := func(r diff.Range) string {
		if r.Len() == 0 {
			return "0"
		}
		return span(r, ",")
	}
	b = append(b, "***************"+h.Heading+"\n*** "+numbers(h.Old)+oldEnd...)
	after := []byte("--- " + numbers(h.New) + newEnd)
	eachRun(h, func(run []patchfile.Line) {
		for _, line := range run {
			mark := string(line.Op) + " "
			if run[0].Op != run[len(run)-1].Op && !normal {
				mark = "! "
			}
			if line.Op != diff.Insert {
				b = appendRejectedLine(b, mark, line.Text)
			}
			if line.Op != diff.Delete {
				after = appendRejectedLine(after, mark, line.Text)
			}
		}
	})
	return append(b, after...)
}
