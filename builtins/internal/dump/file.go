package dump

import (
	"bytes"
	"cmp"
	"io"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/dump/magic"
	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// file guesses what each file holds.
type file struct {
	brief, follow, unpadded, strict bool
	mimeType, charset, nul          bool
	separator                       string
	lists                           []string
	guesser                         magic.Guesser
}

func (c *file) Declare(d *command.Decl) {
	c.separator = ":"
	d.Usage("[OPTION]... FILE...", "Guess what each FILE holds.")
	d.Note("It knows the encodings of text, the common languages, and the usual images, archives, programs and databases, " +
		"in the words of file 5.44. A rarer kind is plain text or \"data\", and Exif data and the like are not spelled out.")
	d.Flag("-b, --brief", "do not print the names").On(&c.brief)
	d.Flag("-i, --mime", "print a MIME type and a character set").On(&c.mimeType).On(&c.charset)
	d.Flag("--mime-type", "print a MIME type").On(&c.mimeType)
	d.Flag("--mime-encoding", "print a character set").On(&c.charset)
	d.Flag("-L, --dereference", "follow symbolic links").On(&c.follow)
	d.Flag("-h, --no-dereference", "do not follow them (the default)").Off(&c.follow)
	d.Flag("-N, --no-pad", "do not line up the answers").On(&c.unpadded)
	d.Flag("-F, --separator=TEXT", "put TEXT after each name, instead of a colon").String(&c.separator)
	d.Flag("-0, --print0", "put NUL after each name").On(&c.nul)
	d.Flag("-f, --files-from=FILE", "read names from FILE").Strings(&c.lists)
	d.Flag("-E", "fail on a file that does not exist").On(&c.strict)
	d.Flag("-z, -Z, --uncompress", "look inside compressed files").Unsupported("use zcat FILE | file -")
	d.Flag("-k, --keep-going", "print every guess").Unsupported("leave it out for the best guess")
}

func (c *file) Run(p *command.Proc) error {
	if len(p.Args)+len(c.lists) == 0 {
		return command.Usagef("missing operand")
	}
	for _, list := range c.lists {
		in, err := p.OpenInput(list)
		if err != nil {
			return command.Exitf(1, "Cannot open `%s' (%v)", list, err)
		}
		var names []string
		for line, more := in.BareLine('\n'); more; line, more = in.BareLine('\n') {
			names = append(names, string(line))
		}
		c.printAll(p, names)
	}
	c.printAll(p, p.Args)
	return nil
}

// octalEscaped spells the bytes of what cannot be printed in octal.
func octalEscaped(text string) string {
	var b []byte
	for text != "" {
		size, columns := width.First(text)
		if columns >= 0 {
			b = append(b, text[:size]...)
		}
		for i := 0; columns < 0 && i < size; i++ {
			b = appendNumber(append(b, '\\'), uint64(text[i]), 8, 3, '0')
		}
		text = text[size:]
	}
	return string(b)
}

func (c *file) printAll(p *command.Proc, names []string) {
	widest := 0
	for _, name := range names {
		widest = max(widest, width.String(octalEscaped(name)))
	}
	for _, name := range names {
		if shown := octalEscaped(name); !c.brief {
			padding := widest - width.String(shown)
			if name == "-" {
				shown = "/dev/stdin"
			}
			if c.nul {
				shown += "\x00"
			}
			if p.Out.WriteString(shown + c.separator + " "); !c.unpadded {
				p.Out.Repeat(' ', padding)
			}
		}
		p.Out.WriteString(octalEscaped(c.answer(p, name)) + "\n")
	}
}

func (c *file) answer(p *command.Proc, name string) string {
	examine := p.Lstat
	if c.follow {
		examine = p.Stat
	}
	stat, err := abi.Stat{Mode: abi.ModeRegular, Size: -1}, error(nil)
	if name != "-" {
		stat, err = examine(name)
	}
	switch {
	case err != nil && c.strict:
		p.Status = 1
		return "ERROR: cannot stat `" + name + "' (" + err.Error() + ")"
	case err != nil:
		return "cannot open `" + name + "' (" + err.Error() + ")"
	}
	kind, err := c.identify(p, name, &stat)
	switch {
	case err != nil:
		return "regular file, no read permission"
	case c.mimeType && c.charset && kind.Charset != "":
		return kind.MIME + "; charset=" + kind.Charset
	case c.mimeType:
		return kind.MIME
	case c.charset:
		return cmp.Or(kind.Charset, "binary")
	}
	return specialBits(stat.Mode) + kind.Description
}

func specialBits(mode abi.Mode) string {
	var names []string
	for i, name := range [...]string{"setuid", "setgid", "sticky"} {
		if mode&(filemode.SetUID>>i) != 0 {
			names = append(names, name)
		}
	}
	switch {
	case names == nil:
		return ""
	case mode.IsRegular():
		return strings.Join(names, ", ") + " "
	}
	return strings.Join(names, ", ") + ", "
}

func (c *file) identify(p *command.Proc, name string, stat *abi.Stat) (magic.Kind, error) {
	inode := func(description, subtype string) (magic.Kind, error) {
		return magic.Kind{Description: description, MIME: "inode/" + subtype, Charset: "binary"}, nil
	}
	switch {
	case stat.Mode.IsDir():
		return inode("directory", "directory")
	case stat.Mode.IsSymlink():
		destination, err := p.Readlink(name)
		if err != nil {
			return magic.Kind{}, err
		}
		if p.Access(name, 0) != nil {
			return magic.Kind{Description: "broken symbolic link to " + destination, MIME: "inode/symlink"}, nil
		}
		return inode("symbolic link to "+destination, "symlink")
	case stat.Mode.Type() == abi.ModeFIFO:
		return inode("fifo (named pipe)", "fifo")
	case stat.Mode.Type() == abi.ModeSocket:
		return inode("socket", "socket")
	case !stat.Mode.IsRegular():
		return inode("character special", "chardevice")
	case stat.Size == 0:
		return inode("empty", "x-empty")
	}
	in, err := p.OpenInput(name)
	if err != nil {
		return magic.Kind{}, err
	}
	defer in.Close()
	if stat.Size < 0 {
		start := take(in, magic.MostRead)
		return c.guesser.Guess(bytes.NewReader(start), -1), nil
	}
	return c.guesser.Guess(descriptor{p, in.FD()}, stat.Size), nil
}

// descriptor reads an open file at any offset.
type descriptor struct {
	p  *command.Proc
	fd abi.FD
}

func (d descriptor) ReadAt(b []byte, offset int64) (int, error) {
	n, err := d.p.ReadAt(d.fd, b, offset)
	if err == nil && n < len(b) {
		err = io.EOF
	}
	return n, err
}
