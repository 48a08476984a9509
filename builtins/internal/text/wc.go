package text

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// The things that wc counts, in the order that it prints them.
const (
	countLines = iota
	countWords
	countCharacters
	countBytes
	countLongest
	countKinds
)

type counts [countKinds]int64

// wc counts lines, words and bytes.
type wc struct {
	wanted   [countKinds]bool
	listFile string
	listed   bool
	width    int
}

func (c *wc) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Print how many newlines, words and bytes each FILE holds.")
	d.Flag("-l, --lines", "count newlines").On(&c.wanted[countLines])
	d.Flag("-w, --words", "count runs of printable characters between white space").On(&c.wanted[countWords])
	d.Flag("-m, --chars", "count characters").On(&c.wanted[countCharacters])
	d.Flag("-c, --bytes", "count bytes").On(&c.wanted[countBytes])
	d.Flag("-L, --max-line-length", "give the width of the widest line").On(&c.wanted[countLongest])
	d.Flag("--files0-from=LIST", "take the names from LIST, where each ends with NUL").String(&c.listFile).On(&c.listed)
}

func (c *wc) Run(p *command.Proc) error {
	if c.wanted == [countKinds]bool{} {
		c.wanted[countLines], c.wanted[countWords], c.wanted[countBytes] = true, true, true
	}
	names, err := c.names(p)
	if err != nil {
		return err
	}
	c.width = c.columnWidth(p, names)
	var total counts
	for i, name := range names {
		if fault := badListedName(c.listFile, name, i); fault != "" {
			if !c.listed {
				fault = "invalid zero-length file name"
			}
			p.Errorf("%s", fault)
			continue
		}
		found := c.report(p, name)
		for kind, n := range found[:countLongest] {
			total[kind] += n
		}
		total[countLongest] = max(total[countLongest], found[countLongest])
	}
	if len(names) > 1 {
		c.print(p.Out, &total, "total")
	}
	return nil
}

func (c *wc) names(p *command.Proc) ([]string, error) {
	switch {
	case c.listed:
		names, err := readNames(p, c.listFile)
		if errno, ok := errors.AsType[abi.Errno](err); ok {
			err = errors.New("cannot open " + command.Quote(c.listFile) + " for reading: " + errno.Error())
		}
		return names, err
	case len(p.Args) == 0:
		return []string{"-"}, nil
	}
	return p.Args, nil
}

// columnWidth leaves room for the total size of the inputs, as far as that can be known.
func (c *wc) columnWidth(p *command.Proc, names []string) int {
	columns := 0
	for _, wanted := range c.wanted {
		if wanted {
			columns++
		}
	}
	if columns == 1 && len(names) == 1 {
		return 1
	}
	if c.listed {
		if stat, err := statOperand(p, c.listFile); err != nil || !stat.Mode.IsRegular() {
			return 1
		}
	}
	least, size := 1, int64(0)
	for _, name := range names {
		switch stat, err := statOperand(p, name); {
		case err != nil:
		case stat.Mode.IsRegular():
			size += stat.Size
		default:
			least = 7
		}
	}
	return max(least, len(strconv.FormatInt(size, 10)))
}

func statOperand(p *command.Proc, name string) (abi.Stat, error) {
	if name == "-" {
		return p.Fstat(abi.Stdin)
	}
	return p.Stat(name)
}

// report counts one input and prints its line.
func (c *wc) report(p *command.Proc, name string) (found counts) {
	in, err := p.OpenInput(name)
	if err != nil {
		p.Errorf("%s: %v", command.QuoteIfNeeded(name), err)
		return found
	}
	defer in.Close()
	found = c.count(p, in)
	subject := name
	if len(p.Args) == 0 && !c.listed {
		name, subject = "", "standard input"
	}
	if in.Err() != nil {
		p.Errorf("%s: %v", command.QuoteIfNeeded(subject), in.Err())
	}
	c.print(p.Out, &found, name)
	return found
}

func (c *wc) count(p *command.Proc, in *command.Reader) (found counts) {
	if c.wanted == [countKinds]bool{countBytes: true} {
		found[countBytes] = skipToEnd(p, in)
	}
	closely := c.wanted[countWords] || c.wanted[countCharacters] || c.wanted[countLongest]
	scan := wordScanner{utf8: closely && p.UTF8(), measure: c.wanted[countLongest]}
	for chunk := wholeCharacters(in); len(chunk) > 0; chunk = wholeCharacters(in) {
		found[countBytes] += int64(len(chunk))
		if c.wanted[countLines] {
			found[countLines] += int64(bulk.Count(chunk, '\n'))
		}
		if closely {
			scan.add(chunk)
		}
	}
	found[countWords], found[countLongest] = scan.words, max(scan.longest, scan.column)
	found[countCharacters] = found[countBytes] - scan.uncounted
	return found
}

// skipToEnd seeks over the rest of a regular file, and returns how far that was.
func skipToEnd(p *command.Proc, in *command.Reader) int64 {
	start, size, ok := extent(p, in)
	if !ok {
		return 0
	}
	if _, err := p.SeekTo(in.FD(), size, io.SeekStart); err != nil {
		return 0
	}
	return size - start
}

func (c *wc) print(out *command.Writer, found *counts, name string) {
	first := true
	for kind, wanted := range c.wanted {
		if wanted {
			if !first {
				out.WriteByte(' ')
			}
			out.WriteInt(found[kind], c.width)
			first = false
		}
	}
	if strings.Contains(name, "\n") {
		name = command.Quote(name)
	}
	if name != "" {
		out.WriteByte(' ')
		out.WriteString(name)
	}
	out.WriteByte('\n')
}

// wholeCharacters is Chunk, but cuts no character in two.
func wholeCharacters(in *command.Reader) []byte {
	more := len(in.Peek(utf8.UTFMax)) >= utf8.UTFMax
	chunk := in.Chunk()
	if !more {
		return chunk
	}
	partial := partialCharacter(chunk)
	in.Unread(partial)
	return chunk[:len(chunk)-partial]
}

// partialCharacter returns how many bytes at the end of b begin a character and do not finish it.
func partialCharacter(b []byte) int {
	for n := 1; n <= min(len(b), utf8.UTFMax-1); n++ {
		if end := b[len(b)-n:]; utf8.RuneStart(end[0]) {
			if utf8.FullRune(end) {
				break
			}
			return n
		}
	}
	return 0
}

// wordScanner finds words and widths. An unprintable character neither begins a word nor ends one.
type wordScanner struct {
	utf8, measure   bool
	inWord          bool
	words           int64
	uncounted       int64 // bytes that do not begin a character
	column, longest int64
}

func (s *wordScanner) add(b []byte) {
	for len(b) > 0 {
		if !s.measure {
			if b = b[s.addPlain(b):]; len(b) == 0 {
				return
			}
		}
		r, size := rune(b[0]), 1
		if r >= utf8.RuneSelf && s.utf8 {
			r, size = utf8.DecodeRune(b)
			s.uncounted += int64(max(size-1, 1))
		}
		if size > 1 || r < utf8.RuneSelf {
			s.addCharacter(r)
		}
		b = b[size:]
	}
}

// addPlain counts the words in the printable ASCII and white space at the start of b, and returns
// the length of that.
func (s *wordScanner) addPlain(b []byte) int {
	words, inWord, i := s.words, s.inWord, 0
	for ; i < len(b); i++ {
		if c := b[i]; c-'!' <= '~'-'!' {
			if !inWord {
				words, inWord = words+1, true
			}
		} else if c == ' ' || c-'\t' <= '\r'-'\t' {
			inWord = false
		} else {
			break
		}
	}
	s.words, s.inWord = words, inWord
	return i
}

func (s *wordScanner) addCharacter(r rune) {
	const wordJoiner = 0x2060
	switch r {
	case '\n', '\r', '\f':
		s.longest, s.column, s.inWord = max(s.longest, s.column), 0, false
	case '\t':
		s.column, s.inWord = s.column+8-s.column%8, false
	case '\v':
		s.inWord = false
	default:
		columns := width.Rune(r)
		if columns < 0 || r == 0 {
			return
		}
		s.column += int64(columns)
		if unicode.IsSpace(r) || r == wordJoiner {
			s.inWord = false
		} else if !s.inWord {
			s.words, s.inWord = s.words+1, true
		}
	}
}
