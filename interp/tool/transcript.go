package tool

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/plain"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
	"github.com/nacre-sh/nacre/interp/tool/internal/minimize"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
)

const maxMinimized = 4 << 20

// layout is how much of a merged output a dialect shows.
type layout struct{ head, tail, columns int }

// layout applies the Config and the policy to a dialect's own.
func (s *Set) layout(l layout) layout {
	if s.config.HeadBytes > 0 {
		l.head = s.config.HeadBytes
	}
	if s.config.TailBytes > 0 {
		l.tail = s.config.TailBytes
	}
	return l.within(s.outputLimit(l.head + l.tail))
}

// within shrinks both ends in proportion, to at most limit bytes together.
func (l layout) within(limit int) layout {
	if total := l.head + l.tail; total > limit {
		l.head = int(float64(l.head) / float64(total) * float64(limit))
		l.tail = limit - l.head
	}
	return l
}

// transcript takes a command's merged output. It keeps the ends as text, and the start as it is.
type transcript struct {
	layout layout
	text   shape.Text
	window *shape.Window
	raw    []byte
	size   int64
}

func newTranscript(l layout) *transcript {
	window := shape.NewWindow(l.head, l.tail)
	return &transcript{layout: l, window: window, text: shape.Text{To: window, Columns: l.columns}}
}

func (t *transcript) Write(b []byte) (int, error) {
	t.raw = append(t.raw, b[:min(len(b), maxArtifact-len(t.raw))]...)
	t.size += int64(len(b))
	return t.text.Write(b)
}

// excerpt is what is shown of a transcript.
type excerpt struct {
	shape.Cut
	limit int // in bytes

	totalLines, headLines, tailLines int
	totalBytes                       int64
	// linesCut says that some lines were too long.
	linesCut bool
	// whole is where to read it all, if it is cut.
	whole reference
}

func (e *excerpt) isCut() bool { return e.Omitted > 0 || e.linesCut }

// firstTailLine is the number of the line in which Tail begins.
func (e *excerpt) firstTailLine() int { return e.totalLines - e.tailLines + 1 }

// excerpt ends a transcript. It shows no more than limit bytes, and stores the output if that is not all.
func (s *Set) excerpt(t *transcript, limit int) excerpt {
	t.text.Flush()
	l := t.layout.within(limit)
	e := excerpt{
		Cut: t.window.WholeLines(l.head, l.tail), limit: l.head + l.tail,
		totalLines: t.window.Lines(), totalBytes: t.size, linesCut: t.text.LinesCut > 0,
	}
	e.headLines, e.tailLines = shape.CountLines(e.Head), shape.CountLines(e.Tail)
	if e.isCut() {
		e.whole = s.store(t.raw, t.size)
	}
	return e
}

// minimized returns the shorter transcript of a command that the minimizer knows, with a line that
// says so, and else t. With tidy, any simple command also loses its ANSI codes and repeated lines.
func (s *Set) minimized(script string, t *transcript, tidy bool) (_ *transcript, footer string) {
	words := simpleCommand(script)
	if s.config.NoMinimizer || t.size > maxMinimized || len(words) == 0 {
		return t, ""
	}
	text, changed := minimize.Minimize(words, t.raw)
	if !changed && tidy {
		text, changed = minimize.Tidy(t.raw)
	}
	if !changed {
		return t, ""
	}
	switch raw := s.store(t.raw, t.size); {
	case raw.id != "":
		footer = "[raw output: " + raw.uri() + "]"
	case raw.failure != "":
		return t, "" // shortened, the output would be lost for good
	default:
		footer = "[output minimized; pipe the command into cat for the raw output]"
	}
	short := newTranscript(t.layout)
	_, _ = short.Write(text) // cannot fail
	return short, footer
}

// simpleCommand returns the words of a script that is one simple command, without its assignments.
// Globs and variables leave a command simple, and come back as underscores.
func simpleCommand(script string) []string {
	script = strings.TrimSuffix(strings.TrimSpace(script), " 2>&1")
	words, _ := plain.Words(strings.Map(func(r rune) rune {
		if strings.ContainsRune(`*?[]{}~$\`, r) {
			return '_'
		}
		return r
	}, script))
	for len(words) > 0 {
		if name, _, assigns := strings.Cut(words[0], "="); !assigns || !hostprog.IsIdentifier(name) {
			break
		}
		words = words[1:]
	}
	return words
}

// formatSize words a count of bytes briefly: 512B, 1.0KB, 4.8MB.
func formatSize(bytes int64) string {
	switch {
	case bytes < 1<<10:
		return strconv.FormatInt(bytes, 10) + "B"
	case bytes < 1<<20:
		return strconv.FormatFloat(float64(bytes)/(1<<10), 'f', 1, 64) + "KB"
	}
	return strconv.FormatFloat(float64(bytes)/(1<<20), 'f', 1, 64) + "MB"
}
