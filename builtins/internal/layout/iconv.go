package layout

import (
	"cmp"
	_ "embed"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// iconv converts text between encodings.
type iconv struct {
	fromName, toName, output string
	omit, list, verbose      bool

	from, to              codec
	ignore, transliterate bool
	spellings             map[rune]string
}

func (c *iconv) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Convert each FILE from one encoding to another.")
	d.UsageStatus(64)
	d.Flag("-f, --from-code=NAME", "the encoding of the input, if not the locale's").String(&c.fromName)
	d.Flag("-t, --to-code=NAME", "the encoding of the output, if not the locale's").String(&c.toName)
	d.Flag("-c", "leave out what cannot be converted").On(&c.omit)
	d.Flag("-o, --output=FILE", "write to FILE, which may be an input").String(&c.output)
	d.Flag("-l, --list", "list the encodings").On(&c.list)
	d.Flag("-s, --silent", "has no effect, as in glibc's iconv")
	d.Flag("--verbose", "name each FILE on standard error").On(&c.verbose)
	d.Note("After the output's NAME, //TRANSLIT spells in ASCII what the encoding lacks, and //IGNORE leaves it out. " +
		"The encodings are those of Unicode and those of one byte a character; the East Asian ones are missing.")
	d.Note("With -c, leaving something out gives the status 0. So it does in glibc, but for some inputs of which nothing is left.")
}

func (c *iconv) prepare(p *command.Proc) (err error) {
	locale := "ASCII"
	if p.UTF8() {
		locale = "UTF-8"
	}
	from, _, _ := strings.Cut(c.fromName, "/")
	to, suffixes, _ := strings.Cut(strings.ToUpper(c.toName), "/")
	c.transliterate, c.ignore = strings.Contains(suffixes, "TRANSLIT"), c.omit || strings.Contains(suffixes, "IGNORE")
	c.spellings = map[rune]string{}
	if c.from, err = findCodec(cmp.Or(from, locale)); err != nil {
		return err
	}
	c.to, err = findCodec(cmp.Or(to, locale))
	return err
}

func (c *iconv) Run(p *command.Proc) error {
	if c.list {
		for _, names := range charsets() {
			p.Out.WriteString(strings.ReplaceAll(names.names, " ", "//\n") + "//\n")
		}
		return nil
	}
	if err := c.prepare(p); err != nil {
		return command.Exit(min(p.Conclude(err), 1))
	}
	if c.output == "" || c.output == "-" {
		return c.convertAll(p, p.Out)
	}
	return c.convertToFile(p)
}

// convertToFile holds the output back until all is read, and after an error spares a file that is
// also an input.
func (c *iconv) convertToFile(p *command.Proc) error {
	held, err := p.Buffer()
	if err != nil {
		return err
	}
	out := p.NewWriter(held)
	failure := c.convertAll(p, out)
	if out.Flush(); out.Err() != nil {
		return out.Err()
	}
	if failure != nil && readsFile(p, c.output) {
		return failure
	}
	fd, err := p.Open(c.output, abi.OpenReplace, 0o666)
	if err != nil {
		return errors.New("cannot open output file: " + err.Error())
	}
	if _, err = p.SeekTo(held, 0, io.SeekStart); err == nil {
		_, _, err = p.Copy(fd, held, -1)
	}
	if err = cmp.Or(err, p.Close(fd)); err != nil {
		return errors.New("error while writing the output: " + err.Error())
	}
	return failure
}

func readsFile(p *command.Proc, name string) bool {
	output, err := p.Stat(name)
	return err == nil && slices.ContainsFunc(p.Args, func(arg string) bool {
		input, err := p.Stat(arg)
		return err == nil && input.SameFile(&output)
	})
}

func (c *iconv) convertAll(p *command.Proc, out *command.Writer) error {
	names := p.Args
	if len(names) == 0 {
		names = []string{"-"}
	}
	for _, name := range names {
		if c.verbose && len(p.Args) > 0 {
			p.WriteStderr(name + ":\n")
		}
		in, err := p.OpenInput(name)
		if err != nil {
			p.Errorf("cannot open input file `%s': %v", name, err)
			continue
		}
		err = c.convert(out, in)
		if in.Close(); err != nil {
			return err
		}
	}
	return nil
}

func illegalSequence(position int64) error {
	return errors.New("illegal input sequence at position " + strconv.FormatInt(position, 10))
}

func (c *iconv) convert(out *command.Writer, in *command.Reader) error {
	from, to := c.from, c.to // each file has its own byte order mark
	var position int64
	lossy := false
	for len(in.Peek(maxEncodedSize)) > 0 {
		chunk := in.Chunk()
		used, skipped, stuck := c.convertChunk(out, chunk, &from, &to)
		position, lossy = position+int64(used), lossy || skipped
		if stuck {
			return illegalSequence(position)
		}
		if used == 0 {
			return errors.New("incomplete character or shift sequence at end of buffer")
		}
		in.Unread(len(chunk) - used)
	}
	switch {
	case in.Err() != nil:
		return errors.New("error while reading the input: " + in.Err().Error())
	case lossy && !c.omit && !c.transliterate:
		return illegalSequence(position)
	}
	return nil
}

// convertChunk converts as far as a character that is cut short, or one that it is stuck on.
func (c *iconv) convertChunk(out *command.Writer, chunk []byte, from, to *codec) (used int, skipped, stuck bool) {
	b := out.Reserve(0)
	asciiPasses := from.extendsASCII() && to.extendsASCII()
	for used < len(chunk) && !stuck {
		if start := used; asciiPasses && chunk[used] < utf8.RuneSelf {
			for end := min(len(chunk), used+cap(b)-len(b)); used < end && chunk[used] < utf8.RuneSelf; {
				used++
			}
			if b = append(b, chunk[start:used]...); used == len(chunk) {
				break
			}
		}
		r, size := from.decode(chunk[used:])
		if size == 0 {
			break
		}
		if cap(b)-len(b) < 128 {
			out.Commit(b)
			b = out.Reserve(command.BufferSize)
		}
		ok := r == noCharacter
		if r >= 0 {
			if b, ok = to.encode(b, r); !ok {
				b, ok = c.substitute(b, r, to)
			}
		}
		if skipped, stuck = skipped || !ok, !ok && !c.ignore; !stuck {
			used += size
		}
	}
	out.Commit(b)
	return used, skipped, stuck
}

// substitute appends what stands in for a character that the output's encoding lacks.
func (c *iconv) substitute(b []byte, r rune, to *codec) ([]byte, bool) {
	if isLanguageTag := r>>7 == 0xe0000>>7; isLanguageTag || !c.transliterate {
		return b, isLanguageTag
	}
	spelling, ok := c.spellings[r]
	if !ok {
		spelling = asciiSpelling(r)
		c.spellings[r] = spelling
	}
	for _, letter := range spelling {
		b, _ = to.encode(b, letter)
	}
	return b, true
}

// transliterations has a line for each spelling in glibc's C.UTF-8 locale: the spelling, a tab, and
// the characters that take it.
//
//go:embed iconv_translit.txt
var transliterations string

func asciiSpelling(r rune) string {
	at := strings.IndexRune(transliterations, r)
	if at < 0 || r < 0x80 {
		return "?"
	}
	line := transliterations[strings.LastIndexByte(transliterations[:at], '\n')+1 : at]
	return line[:strings.IndexByte(line, '\t')]
}
