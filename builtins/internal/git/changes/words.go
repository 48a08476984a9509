package changes

import (
	"bytes"
	"cmp"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// wordStyle is the mode of --word-diff.
type wordStyle uint8

const (
	noWords wordStyle = iota
	plainWords
	porcelainWords
)

func (o *Options) setWordStyle(mode string) error {
	if mode == "color" {
		return command.Unsupported("--word-diff=color", "use --word-diff=plain")
	}
	at, err := command.Choose("--word-diff", cmp.Or(mode, "plain"), "none", "plain", "porcelain")
	o.words = wordStyle(at)
	return err
}

// wordOf returns what a word is in a file.
func (d *Differ) wordOf(c *Change) *regex.Regexp {
	path, driver := d.driverPath(c), repo.AttrUnspecified
	if c.Old.Mode.IsRegular() || c.New.Mode.IsRegular() {
		driver = d.r.Attrs(path).Get("diff")
	}
	pattern := cmp.Or(d.wordPattern, d.r.Config.String("diff."+string(driver)+".wordregex"))
	if _, inGit := builtinHeadings(driver); pattern == "" && inGit {
		repo.DieUnsupported("finding the words of "+path+" as the diff driver '"+string(driver)+"' does", `add --word-diff-regex='\w+|\S'`)
	}
	return compile(cmp.Or(pattern, d.r.Config.String("diff.wordregex"), "[^ \t\r]+"), regex.Options{Syntax: regex.Extended, Multiline: true})
}

func (d *Differ) appendWords(b []byte, word *regex.Regexp, script *diff.Script, h diff.Hunk) []byte {
	var before, after []byte
	for op, line := range script.Lines(h) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		switch op {
		case diff.Delete:
			before = append(append(before, line...), '\n')
		case diff.Insert:
			after = append(append(after, line...), '\n')
		default:
			b, before, after = d.appendWordEdits(b, word, before, after), nil, nil
			if d.words == porcelainWords {
				b = append(append(append(b, ' '), line...), "\n~\n"...)
			} else {
				b = append(append(b, line...), '\n')
			}
		}
	}
	return d.appendWordEdits(b, word, before, after)
}

// splitWords returns the words of text, one a line, and where each lies.
func splitWords(word *regex.Regexp, text []byte) (lines []byte, places []diff.Range) {
	for at := 0; at < len(text); {
		start, end := word.Find(text, at)
		if start < 0 {
			break
		}
		found, _, _ := bytes.Cut(text[start:end], []byte("\n"))
		if at = start + max(len(found), 1); len(found) > 0 {
			lines, places = append(append(lines, found...), '\n'), append(places, diff.Range{Start: start, End: at})
		}
	}
	return lines, places
}

func (d *Differ) appendWordEdits(b []byte, word *regex.Regexp, before, after []byte) []byte {
	if len(after) == 0 {
		return d.appendMarked(b, diff.Delete, before)
	}
	extent := func(places []diff.Range, words diff.Range) (r diff.Range) {
		if words.End > 0 {
			r.Start, r.End = places[words.End-1].End, places[words.End-1].End
		}
		if words.Len() > 0 {
			r.Start = places[words.Start].Start
		}
		return r
	}
	oldWords, oldPlaces := splitWords(word, before)
	newWords, newPlaces := splitWords(word, after)
	done := 0
	for _, edit := range diff.Compare(oldWords, newWords, diff.Options{Algorithm: diff.Git, NoIndentHeuristic: true}).Edits {
		gone, come := extent(oldPlaces, edit.Old), extent(newPlaces, edit.New)
		b = d.appendMarked(b, diff.Keep, after[done:come.Start])
		b = d.appendMarked(b, diff.Delete, before[gone.Start:gone.End])
		b, done = d.appendMarked(b, diff.Insert, after[come.Start:come.End]), come.End
	}
	return d.appendMarked(b, diff.Keep, after[done:])
}

func (d *Differ) appendMarked(b []byte, op diff.Op, text []byte) []byte {
	open, shut, newline := "", "", "\n"
	switch {
	case d.words == porcelainWords:
		open, shut, newline = string(rune(op)), "\n", "~\n"
	case op == diff.Delete:
		open, shut = "[-", "-]"
	case op == diff.Insert:
		open, shut = "{+", "+}"
	}
	for line := range bytes.Lines(text) {
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		if len(line) > 0 {
			b = append(append(append(b, open...), line...), shut...)
		}
		if ended {
			b = append(b, newline...)
		}
	}
	return b
}
