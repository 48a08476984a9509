package patchfile

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/diff"
)

// Options say what Parse accepts.
type Options struct {
	// Format is the only format to look for, unless it is AnyFormat.
	Format Format
	// Nameless accepts hunks that follow no file name.
	Nameless bool
	// Mailed undoes the damage that mail does: indentation, carriage returns at the end of every
	// line, the loss of a space before a tab, and that of a few blank lines at the very end.
	Mailed bool
	// KeepCR leaves the carriage returns even so.
	KeepCR bool
	// Recount takes the length of each unified hunk from its lines, and not from its header.
	Recount bool
}

// Patch is the result of Parse.
type Patch struct {
	Files []*File
	// Trailer is the text after the last file.
	Trailer []byte
	// Unterminated says that the last line had no newline, and so was left out.
	Unterminated bool
	// Uncounted holds each line that stopped Recount, whose hunk kept the lengths in its header.
	Uncounted [][]byte
}

// Parse reads all the files of a patch, and skips any other text. The result points into data.
// The error is a [*SyntaxError], and the last file is then the one at fault, as far as it was read.
func Parse(data []byte, options Options) (*Patch, error) {
	whole := bytes.LastIndexByte(data, '\n') + 1
	patch := &Patch{Unterminated: whole < len(data) && data[whole] != '\\'}
	if patch.Unterminated {
		data = data[:whole]
	}
	p := parser{Options: options, text: diff.Split(data), patch: patch}
	for {
		start := p.at
		p.file = new(File)
		if !p.readHeader() {
			patch.Trailer = p.text.Lines(diff.Range{Start: start, End: p.text.Len()})
			return patch, nil
		}
		p.file.Preamble, p.file.Line = p.text.Lines(diff.Range{Start: start, End: p.at}), p.at+1
		patch.Files = append(patch.Files, p.file)
		if err := p.readHunks(); err != nil {
			return patch, err
		}
	}
}

type parser struct {
	Options
	text  diff.Text
	at    int // the next line
	file  *File
	patch *Patch
}

// peek returns a line ahead, without the damage that the file's lines have. It is empty past the end.
func (p *parser) peek(ahead int) []byte {
	if p.at+ahead >= p.text.Len() {
		return nil
	}
	line, _ := unindent(p.text.Line(p.at+ahead), p.file.Indent)
	if p.file.StrippedCR && hasCR(line) {
		return append(line[:len(line)-2:len(line)-2], '\n')
	}
	return line
}

func hasCR(line []byte) bool { return bytes.HasSuffix(line, []byte("\r\n")) }

func hasPrefix(line []byte, prefix string) bool {
	return len(line) >= len(prefix) && string(line[:len(prefix)]) == prefix
}

// unindent takes up to limit columns of indentation off line, and returns how many it took.
func unindent(line []byte, limit int) (rest []byte, columns int) {
	for ; columns < limit && len(line) > 0; line = line[1:] {
		switch line[0] {
		case ' ', 'X':
			columns++
		case '\t':
			columns += 8 - columns%8
		default:
			return line, columns
		}
	}
	return line, columns
}

// readHeader reads up to the first hunk of the next file, and reports whether there is a file.
func (p *parser) readHeader() bool {
	f := p.file
	named, extended := p.Nameless, false
	for ; p.at < p.text.Len(); p.at++ {
		raw := p.text.Line(p.at)
		if f.Indent = 0; p.Mailed {
			_, f.Indent = unindent(raw, 8*len(raw))
		}
		if format := p.hunkFormat(); named && format != AnyFormat && (p.Format == AnyFormat || p.Format == format) {
			f.Format = format
			f.StrippedCR = f.StrippedCR || format != Unified && p.stripsCR(raw)
			return true
		}
		switch line := strings.TrimRight(string(p.peek(0)), "\r\n"); {
		case strings.HasPrefix(line, "diff --git "):
			if extended {
				return f.hunkless()
			}
			*f = File{Git: true}
			f.Old.Name, f.New.Name = splitGitNames(line[len("diff --git "):])
			named = true
		case f.Git && line == "GIT binary patch":
			f.Binary = true
			return f.hunkless()
		case f.Git && f.readGitHeader(line):
			extended = true
		case p.readName(line):
			named = true
			f.StrippedCR = strings.HasPrefix(line, "+++ ") && p.stripsCR(raw)
		}
	}
	return extended && f.hunkless()
}

func (p *parser) stripsCR(line []byte) bool { return p.Mailed && !p.KeepCR && hasCR(line) }

// hunkless completes a file that has git's headers alone.
func (f *File) hunkless() bool {
	f.Format, f.Indent = Unified, 0
	return true
}

// hunkFormat returns the format of the hunk that starts on the next line, if one does.
func (p *parser) hunkFormat() Format {
	switch line := p.peek(0); {
	case hasPrefix(line, "@@ -"):
		return Unified
	case hasPrefix(line, "********") && hasPrefix(p.peek(1), "*** "):
		return Context
	case hasPrefix(p.peek(1), "< ") || hasPrefix(p.peek(1), "> "):
		if _, ok := parseCommand(line); ok {
			return Normal
		}
	}
	return AnyFormat
}

// readName reads a line that names a file, and reports whether line is one.
func (p *parser) readName(line string) bool {
	f := p.file
	mark, rest, spaced := strings.Cut(line, " ")
	if !spaced {
		return false
	}
	switch mark {
	case "***":
		f.Old.setName(rest)
	case "+++":
		f.New.setName(rest)
	case "---":
		if hasPrefix(p.peek(1), "********") {
			f.New.setName(rest)
		} else {
			f.Old.setName(rest)
		}
	case "Index:":
		f.Index = strings.TrimSpace(rest)
	case "Prereq:":
		f.Prerequisite, _, _ = strings.Cut(strings.TrimSpace(rest), " ")
		return false
	default:
		return false
	}
	return true
}

func (s *Side) setName(text string) {
	text = strings.TrimLeft(text, " \t")
	if name, rest, ok := cutQuoted(text); ok {
		s.Name, s.Stamp = name, rest
	} else {
		// Only a tab after it shows that a name has spaces.
		name, _, tab := strings.Cut(text, "\t")
		if !tab {
			name, _, _ = strings.Cut(text, " ")
		}
		s.Name = strings.TrimRight(name, " ")
		s.Stamp = text[len(s.Name):]
	}
	if s.Name == "/dev/null" {
		s.Name, s.Stamp = "", ""
	}
}

// cutQuoted reads a name in C's quotes from the start of text.
func cutQuoted(text string) (name, rest string, ok bool) {
	rest, ok = strings.CutPrefix(text, `"`)
	var b []byte
	for ok && rest != "" {
		switch rest[0] {
		case '"':
			return string(b), rest[1:], true
		case '\\':
			c, _, tail, err := strconv.UnquoteChar(rest, '"')
			b, rest, ok = append(b, byte(c)), tail, err == nil
		default:
			b, rest = append(b, rest[0]), rest[1:]
		}
	}
	return "", "", false
}

// splitGitNames reads the two names of a "diff --git" line. Names with spaces are not quoted, but
// they are then equal but for their first directory, or a later header gives them.
func splitGitNames(text string) (before, after string) {
	if name, rest, ok := cutQuoted(text); ok {
		return name, unquote(strings.TrimLeft(rest, " "))
	}
	middle := len(text) / 2
	if text != "" && text[middle] == ' ' && Strip(text[:middle], 1) == Strip(text[middle+1:], 1) {
		return text[:middle], text[middle+1:]
	}
	for _, separator := range [...]string{` "`, " b/", " "} {
		if i := strings.Index(text, separator); i >= 0 {
			return text[:i], unquote(text[i+1:])
		}
	}
	return "", ""
}

func unquote(text string) string {
	if name, _, ok := cutQuoted(text); ok {
		return name
	}
	return text
}

// readGitHeader reads one of git's extended headers, and reports whether line is one.
func (f *File) readGitHeader(line string) bool {
	last := line[strings.LastIndexByte(line, ' ')+1:]
	bits, _ := strconv.ParseUint(last, 8, 16)
	mode := abi.Mode(bits)
	switch {
	case strings.HasPrefix(line, "old mode "):
		f.Old.Mode = mode
	case strings.HasPrefix(line, "new mode "):
		f.New.Mode = mode
	case strings.HasPrefix(line, "deleted file mode "):
		f.Old.Mode, f.New.Presence = mode, Absent
	case strings.HasPrefix(line, "new file mode "):
		f.New.Mode, f.Old.Presence = mode, Absent
	case strings.HasPrefix(line, "rename from "), strings.HasPrefix(line, "rename to "):
		f.Rename = true
	case strings.HasPrefix(line, "copy from "), strings.HasPrefix(line, "copy to "):
		f.Copy = true
	case strings.HasPrefix(line, "index ") && strings.Contains(line, ".."):
		blobs, _, hasMode := strings.Cut(line[len("index "):], " ")
		before, after, _ := strings.Cut(blobs, "..")
		f.Old.setBlob(before)
		f.New.setBlob(after)
		if hasMode {
			f.Old.Mode, f.New.Mode = mode, mode
		}
	default:
		return false
	}
	return true
}

func (s *Side) setBlob(id string) {
	const emptyBlob = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
	switch {
	case id == "":
	case strings.Trim(id, "0") == "":
		s.Presence = Absent
	case strings.HasPrefix(emptyBlob, id):
		s.Presence = Empty
	}
}

// setEmpty records that the first hunk starts at line 0. diff -N dates an absent file to the epoch.
func (s *Side) setEmpty(named bool) {
	stamp := strings.TrimSpace(s.Stamp)
	epoch := strings.HasPrefix(stamp, "1970-01-01") || strings.HasPrefix(stamp, "1969-12-31") ||
		strings.HasPrefix(stamp, "Thu Jan  1") && strings.HasSuffix(stamp, " 1970") ||
		strings.HasPrefix(stamp, "Wed Dec 31") && strings.HasSuffix(stamp, " 1969")
	if s.Presence = Empty; epoch || named && s.Name == "" {
		s.Presence = Absent
	}
}
