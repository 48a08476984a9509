package compare

import (
	"bytes"
	"math"
	"time"

	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// verdict is the outcome of comparing two files.
type verdict uint8

const (
	same verdict = iota
	different
	differentBinary
)

func (w *walker) compareFiles(files operands) {
	var in [2]*command.Reader
	for i, f := range files {
		name := f.path
		if f.absent {
			name = "/dev/null"
		}
		var err error
		if in[i], err = w.p.OpenInput(name); err != nil {
			w.p.Errorf("%s: %v", name, err)
			continue
		}
		defer in[i].Close()
	}
	if in[0] == nil || in[1] == nil {
		return
	}
	result := w.compareContents(files, in)
	switch {
	case w.readFailed(in):
		return
	case result == same:
		if w.reportSame {
			w.say(files, "Files %s and %s are identical\n")
		}
		return
	case w.brief:
		w.say(files, "Files %s and %s differ\n")
	case result == differentBinary:
		w.say(files, "Binary files %s and %s differ\n")
	}
	w.differ()
}

func (w *walker) readFailed(in [2]*command.Reader) bool {
	for _, r := range in {
		if r.Err() != nil {
			w.p.Errorf("%s: %v", r.Name, r.Err())
			return true
		}
	}
	return false
}

func (w *walker) compareContents(files operands, in [2]*command.Reader) verdict {
	exact := w.options.Ignore == diff.Ignore{} && w.options.Trivial == nil && !w.stripCR
	switch {
	case in[0] == in[1]:
		return same
	case w.brief && exact || !w.text && (isBinary(in[0]) || isBinary(in[1])):
		return compareBytes(in)
	}
	before, after := w.readText(in[0]), w.readText(in[1])
	if in[0].Err() != nil || in[1].Err() != nil || w.layout.silentIfSame() && bytes.Equal(before, after) {
		return same
	}
	script := diff.Compare(before, after, w.options)
	hunks := script.Hunks()
	if !w.brief && (len(hunks) > 0 || !w.layout.silentIfSame()) {
		w.print(files, script, hunks)
	}
	if len(hunks) == 0 {
		return same
	}
	return different
}

// isBinary looks for a NUL in the first block of a file, as GNU diff does.
func isBinary(in *command.Reader) bool {
	const block = 4096
	start := in.Peek(block)
	return bytes.IndexByte(start[:min(len(start), block)], 0) >= 0
}

func compareBytes(in [2]*command.Reader) verdict {
	for {
		a, b := nextPair(in, math.MaxInt64)
		switch {
		case len(a) == 0 && len(in[0].Peek(1))+len(in[1].Peek(1)) == 0:
			return same
		case len(a) == 0 || !bytes.Equal(a, b):
			return differentBinary
		}
	}
}

// readText reads all of an input, which keeps any error.
func (w *walker) readText(in *command.Reader) []byte {
	text, _ := in.ReadAll()
	if w.stripCR {
		return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	return text
}

func (w *walker) print(files operands, script *diff.Script, hunks []diff.Hunk) {
	out := printer{layout: &w.layout, Script: script, out: w.p.Out, utf8: w.p.UTF8()}
	names := [2]string{headerName(files[0].path), headerName(files[1].path)}
	copy(names[:], w.labels)
	if len(w.parents) > 0 {
		w.p.Out.WriteString(w.commandLine(names))
	}
	if w.layout.style == styleContext || w.layout.style == styleUnified {
		for i := len(w.labels); i < len(names); i++ {
			names[i] += "\t" + w.timestamp(files[i])
		}
	}
	out.print(names, hunks)
	for i, text := range [...]*diff.Text{&script.Old, &script.New} {
		if n := text.Len(); w.layout.needsFinalNewline() && n > 0 && !hasNewline(text.Line(n-1)) {
			w.p.WriteStderr("diff: " + w.label(files, i) + ": No newline at end of file\n\n")
			w.p.Status = statusTrouble
		}
	}
}

func (w *walker) timestamp(f operand) string {
	t := time.Unix(0, f.stat.Mtime)
	if f.path == "-" {
		t = time.Now()
	}
	// The stamp gives its offset, so it is still right where TZ cannot be followed.
	zone, err := timefmt.Zone(w.p.Getenv("TZ"))
	if err != nil {
		zone = time.UTC
	}
	if w.layout.style == styleContext && !w.p.UTF8() {
		return timefmt.Format("%a %b %e %T %Y", t.In(zone))
	}
	return timefmt.Format("%Y-%m-%d %H:%M:%S.%N %z", t.In(zone))
}
