// Package transcript reads and writes the test files in testdata: scripts, with the answers that
// bash and the GNU tools gave.
//
//	# A comment.
//	-- abc --
//	a
//	b
//	-- exact -- "any bytes\x00, in Go's quoting"
//
//	=== a missing file does not stop the rest
//	$ head -qn1 nope abc
//	> echo 'a further line of the script'
//	| a
//	|: "output that is not a plain line\r\n"
//	! head: cannot open 'nope' for reading: No such file or directory
//	? 1
//
// Each case runs in a new directory, in memory, that holds the files, which end before any blank lines. The
// name of a file may be quoted too, and one that ends in a slash is a directory. Beside that
// directory, ../odd holds awkward inputs: see [OddFiles]. "|" is standard output, "!" is standard
// error, and "?" is a status other than 0. Those three are written by "go test -record", which runs
// the real tools; the directory appears in them as /tmp/case/work.
//
// A line before the script can mark a case:
//
//	~ differs: REASON   nacre differs on purpose; the answer is typed, and never recorded
//	~ gap: REASON       nacre fails the recorded answer; the test fails once it passes
package transcript

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Transcript is one test file.
type Transcript struct {
	Files []File
	Cases []Case

	preamble string // the text before the first case
}

// File is an input of every case.
type File struct{ Name, Data string }

// Case is a script and its answer.
type Case struct {
	Name, Script string
	Answer       Answer
	// Differs and Gap hold the reasons of the marks.
	Differs, Gap string

	source  string // the lines up to the answer
	trailer string // the comments after it
}

// Answer is what a script gave.
type Answer struct {
	Stdout, Stderr string
	Status         int
}

// OddFiles are the inputs in ../odd.
var OddFiles = []File{
	{"empty", ""},
	{"nonl", "one two\nthree"},
	{"crlf", "one two\r\nthree\r\n"},
	{"bom", "\ufeffone two\nthree\n"},
	{"latin1", "caf\xe9 two\nna\xefve\n"},
	{"utf8", "café 日本\nnaïve 🦀\n"},
	{"nul", "one\x00two\nthree\x00\n"},
	{"with space", "spaced\n"},
	{"new\nline", "broken\n"},
	{"-dash", "dashed\n"},
}

// Parse reads a transcript.
func Parse(text string) (*Transcript, error) {
	t := new(Transcript)
	number := 0
	for line := range strings.Lines(text) {
		number++
		line = strings.TrimSuffix(line, "\n")
		var err error
		switch name, ok := strings.CutPrefix(line, "=== "); {
		case ok:
			t.Cases = append(t.Cases, Case{Name: name, source: line + "\n"})
		case len(t.Cases) > 0:
			err = t.Cases[len(t.Cases)-1].addLine(line)
		default:
			err = t.addPreambleLine(line)
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
	}
	for i := range t.Cases {
		c := &t.Cases[i]
		if c.Script = strings.TrimSuffix(c.Script, "\n"); c.Script == "" {
			return nil, fmt.Errorf("case %q has no script: add a line that starts with \"$ \"", c.Name)
		}
	}
	return t, nil
}

func (t *Transcript) addPreambleLine(line string) error {
	blanks := len(t.preamble) - len(strings.TrimRight(t.preamble, "\n")) - 1
	t.preamble += line + "\n"
	file, isHeader, err := parseFileHeader(line)
	switch {
	case isHeader:
		t.Files = append(t.Files, file)
	case line == "":
	case len(t.Files) > 0:
		t.Files[len(t.Files)-1].Data += strings.Repeat("\n", blanks) + line + "\n"
	case line[0] != '#':
		err = fmt.Errorf("%q is neither a comment nor in a file or a case", line)
	}
	return err
}

func parseFileHeader(line string) (file File, isHeader bool, err error) {
	rest, opens := strings.CutPrefix(line, "-- ")
	name, data, closes := strings.Cut(rest, " --")
	if !opens || !closes || data != "" && !strings.HasPrefix(data, ` "`) {
		return File{}, false, nil
	}
	if file.Name = name; strings.HasPrefix(name, `"`) {
		file.Name, err = strconv.Unquote(name)
	}
	if data != "" && err == nil {
		file.Data, err = strconv.Unquote(data[1:])
	}
	return file, true, err
}

func (c *Case) addLine(line string) (err error) {
	mark, text, _ := strings.Cut(line, " ")
	switch mark {
	case "$", ">":
		c.Script += text + "\n"
		c.source += line + "\n"
	case "~":
		c.source += line + "\n"
		err = c.addMark(text)
	case "|", "|:":
		err = appendOutput(&c.Answer.Stdout, mark, text)
	case "!", "!:":
		err = appendOutput(&c.Answer.Stderr, mark, text)
	case "?":
		c.Answer.Status, err = strconv.Atoi(text)
	case "#":
		if c.Script == "" {
			c.source += line + "\n"
		} else {
			c.trailer += line + "\n"
		}
	default:
		if line != "" {
			err = fmt.Errorf("%q does not start with one of $ > | ! ? ~ # and a space", line)
		}
	}
	return err
}

func (c *Case) addMark(text string) error {
	switch kind, reason, _ := strings.Cut(text, ": "); {
	case reason != "" && kind == "differs":
		c.Differs = reason
	case reason != "" && kind == "gap":
		c.Gap = reason
	default:
		return fmt.Errorf("mark %q is neither \"differs: REASON\" nor \"gap: REASON\"", text)
	}
	return nil
}

func appendOutput(stream *string, mark, text string) (err error) {
	if strings.HasSuffix(mark, ":") {
		text, err = strconv.Unquote(text)
	} else {
		text += "\n"
	}
	*stream += text
	return err
}

// String returns the transcript's text, with its present answers.
func (t *Transcript) String() string {
	var b strings.Builder
	b.WriteString(t.preamble)
	for i, c := range t.Cases {
		if i > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(c.source + c.Answer.String())
		if c.trailer != "" {
			b.WriteString("\n" + c.trailer)
		}
	}
	return b.String()
}

// String returns the answer's lines.
func (a Answer) String() string {
	text := formatOutput("|", a.Stdout) + formatOutput("!", a.Stderr)
	if a.Status != 0 {
		text += "? " + strconv.Itoa(a.Status) + "\n"
	}
	return text
}

func formatOutput(mark, stream string) string {
	var b strings.Builder
	for line := range strings.Lines(stream) {
		switch {
		case line == "\n":
			b.WriteString(mark + line)
		case isPlain(line):
			b.WriteString(mark + " " + line)
		default:
			b.WriteString(mark + ": " + strconv.Quote(line) + "\n")
		}
	}
	return b.String()
}

// isPlain reports whether line reads the same in any editor, and survives being saved by one.
func isPlain(line string) bool {
	text, ended := strings.CutSuffix(line, "\n")
	return ended && utf8.ValidString(text) && text == strings.TrimRight(text, " \t") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\t' && !unicode.IsPrint(r) })
}
