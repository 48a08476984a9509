package layout

import (
	"bytes"
	"errors"

	"github.com/nacre-sh/nacre/builtins/internal/draft"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// dos2unix turns CRLF into LF.
type dos2unix struct{ lineEnds }

// unix2dos turns LF into CRLF.
type unix2dos struct{ lineEnds }

// lineEnds is what the two share.
type lineEnds struct {
	toDOS                                   bool
	keepMark, keepDate, force, quiet, pairs bool
}

const utf8Mark = "\xef\xbb\xbf"

func (c *dos2unix) Declare(d *command.Decl) {
	c.declare(d, "Turn each CRLF into LF, and drop a byte order mark, in each FILE or from input to output.")
}

func (c *unix2dos) Declare(d *command.Decl) {
	c.toDOS, c.keepMark = true, true
	c.declare(d, "Turn each LF into CRLF, in each FILE or from input to output.")
}

func (c *lineEnds) declare(d *command.Decl, summary string) {
	d.Usage("[OPTION]... [FILE]...", summary)
	laterFiles := func(string) error {
		if d.Position() > 0 {
			return command.Unsupported("an option after a file", "put the options first, or run it once for each file")
		}
		return nil
	}
	d.Flag("-b, --keep-bom", "keep a byte order mark").On(&c.keepMark).Func(laterFiles)
	d.Flag("-r, --remove-bom", "drop it").Off(&c.keepMark).Func(laterFiles)
	d.Flag("-f, --force", "convert binary files too").On(&c.force).Func(laterFiles)
	d.Flag("-k, --keepdate", "keep the time of modification").On(&c.keepDate).Func(laterFiles)
	d.Flag("-n, --newfile", "take the FILEs as pairs of an input and an output").On(&c.pairs).Func(laterFiles)
	d.Flag("-o, --oldfile", "replace each FILE (the default)").Off(&c.pairs).Func(laterFiles)
	d.Flag("-q, --quiet", "print no messages").On(&c.quiet).Func(laterFiles)
	d.Flag("-i[FLAGS], --info[=FLAGS]", "").Unsupported(`use file, or grep -c $'\r$'`)
	d.Note("UTF-16 is not supported: convert it with iconv first.")
}

func (c *lineEnds) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		return c.filter(p)
	}
	for names := p.Args; len(names) > 0; names = names[1:] {
		from := names[0]
		if c.pairs {
			if names = names[1:]; len(names) == 0 {
				return errors.New("target of file " + from + " not specified in new-file mode")
			}
		}
		if err := c.convertFile(p, from, names[0]); err != nil {
			return err
		}
	}
	return nil
}

func (c *lineEnds) filter(p *command.Proc) error {
	data, err := p.Stdin().ReadAll()
	if err != nil {
		return err
	}
	text, whole, err := c.convert(p, data, "stdin")
	if p.Out.Write(text); err == nil && !whole {
		p.Status = 1
	}
	return err
}

func (c *lineEnds) say(p *command.Proc, format string, args ...any) {
	if !c.quiet {
		p.Warnf(format, args...)
	}
}

// skips reports whether a file is to be left alone, and says why.
func (c *lineEnds) skips(p *command.Proc, from, to string) bool {
	if stat, err := p.Lstat(to); err == nil && stat.Mode.IsSymlink() {
		if c.pairs {
			c.say(p, "Skipping %s, output file %s is a symbolic link.", from, to)
		} else {
			c.say(p, "Skipping symbolic link %s.", from)
		}
		return true
	}
	stat, err := p.Stat(from)
	if errno, failed := errors.AsType[abi.Errno](err); failed && !c.quiet {
		p.Warnf("%s: %v", from, err)
		p.Status = int(errno)
	}
	if err != nil || !stat.Mode.IsRegular() {
		c.say(p, "Skipping %s, not a regular file.", from)
		return true
	}
	return false
}

func (c *lineEnds) convertFile(p *command.Proc, from, to string) error {
	if c.skips(p, from, to) {
		return nil
	}
	in, err := p.OpenReader(from)
	if err != nil {
		return command.FileError(from, err)
	}
	defer in.Close()
	before, _ := p.Fstat(in.FD())
	data, err := in.ReadAll()
	if err != nil {
		return command.FileError(from, err)
	}
	text, whole, err := c.convert(p, data, from)
	if !whole {
		return err
	}
	in.Name = to // so that the draft lies beside it
	next, err := draft.New(p, in)
	if err != nil {
		return err
	}
	next.Writer.Write(text)
	if err := next.Commit(to); err != nil {
		next.Discard()
		return err
	}
	c.sayConverted(p, from, to)
	if c.keepDate {
		return p.Chtimes(to, before.Mtime, before.Mtime, true)
	}
	return nil
}

func (c *lineEnds) sayConverted(p *command.Proc, from, to string) {
	system := "Unix"
	if c.toDOS {
		system = "DOS"
	}
	if c.pairs {
		c.say(p, "converting file %s to file %s in %s format...", from, to, system)
	} else {
		c.say(p, "converting file %s to %s format...", from, system)
	}
}

// convert stops at a byte that text does not have, and then reports that the result is not whole.
func (c *lineEnds) convert(p *command.Proc, data []byte, name string) (text []byte, whole bool, err error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		return nil, false, command.Unsupported("converting "+name+", which is in UTF-16,", "use iconv -f utf-16 -t utf-8 first")
	}
	if !c.keepMark {
		data = bytes.TrimPrefix(data, []byte(utf8Mark))
	}
	end := bytes.IndexFunc(data, func(r rune) bool { return r < ' ' && r != '\n' && r != '\r' && r != '\t' && r != '\f' })
	if whole = end < 0 || c.force; !whole {
		c.say(p, "Binary symbol 0x%02X found at line %d", data[end], bytes.Count(data[:end], []byte("\n"))+1)
		c.say(p, "Skipping binary file %s", name)
		data = data[:end]
	}
	if c.toDOS {
		return addCRs(data), whole, nil
	}
	return bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), whole, nil
}

// addCRs, like unix2dos, takes CRs two at a time, so only an odd run of them makes a CRLF.
func addCRs(data []byte) []byte {
	text, afterCR := make([]byte, 0, len(data)+bytes.Count(data, []byte("\n"))), false
	for _, c := range data {
		if c == '\n' && !afterCR {
			text = append(text, '\r')
		}
		text, afterCR = append(text, c), c == '\r' && !afterCR
	}
	return text
}
