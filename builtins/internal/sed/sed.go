package sed

import (
	"strconv"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Exit statuses.
const (
	statusBadScript = 1
	statusBadInput  = 2
	statusPanic     = 4
)

// sed edits a stream of lines.
type sed struct {
	options
	sources []source
}

// options are the flags that the parser and the editor consult.
type options struct {
	quiet, extended, posix, sandbox bool
	separate, unbuffered            bool
	inPlace, followLinks            bool
	bytewise                        bool // the locale's characters are bytes
	backupSuffix                    string
	delimiter                       byte
	lineLength                      int
}

// source is a piece of the script: an -e expression, or the name of an -f file.
type source struct {
	text   string
	isFile bool
}

func (c *sed) Declare(d *command.Decl) {
	c.delimiter, c.lineLength = '\n', 70
	d.Usage("[OPTION]... [SCRIPT] [FILE]...", "Edit each line of the FILEs by a script in GNU sed's language.")
	d.Flag("-n, --quiet, --silent", "print only what the script prints").On(&c.quiet)
	d.Flag("-e, --expression=SCRIPT", "add SCRIPT to the script").Func(c.addSource(false))
	d.Flag("-f, --file=FILE", "add the text of FILE to the script").Func(c.addSource(true))
	d.Flag("-E, -r, --regexp-extended", "use extended regular expressions").On(&c.extended)
	d.Flag("-i[SUFFIX], --in-place[=SUFFIX]", "replace each file, and keep a backup if given SUFFIX").
		On(&c.inPlace).String(&c.backupSuffix)
	d.Flag("--follow-symlinks", "with -i, replace the file that a link names").On(&c.followLinks)
	d.Flag("-s, --separate", "treat each file as an input of its own").On(&c.separate)
	command.Set(d.Flag("-z, --null-data, --zero-terminated", "lines end with NUL"), &c.delimiter, 0)
	d.Flag("-l, --line-length=NUM", "wrap the output of the l command at NUM columns").Func(c.setLineLength)
	d.Flag("-u, --unbuffered", "read no more than is needed, and write at once").On(&c.unbuffered)
	d.Flag("-b, --binary", "no effect: all input is bytes")
	d.Flag("--posix", "turn off GNU's extensions").On(&c.posix)
	d.Flag("--sandbox", "refuse the e, r and w commands").On(&c.sandbox)
	d.Flag("--debug", "").Unsupported("add l or = commands to trace the script")
	d.Note("After an empty match, s///g steps over a whole character, where GNU sed 4.9 splits it into bytes.")
}

func (c *sed) addSource(isFile bool) func(string) error {
	return func(text string) error {
		c.sources = append(c.sources, source{text, isFile})
		return nil
	}
}

func (c *sed) setLineLength(value string) error {
	c.lineLength, _ = strconv.Atoi(value) // as in GNU sed, what is not a number means no wrapping
	return nil
}

func (c *sed) Run(p *command.Proc) error {
	files := p.Args
	if c.sources == nil {
		if len(files) == 0 {
			return command.Usagef("no script given")
		}
		c.sources, files = []source{{text: files[0]}}, files[1:]
	}
	c.separate = c.separate || c.inPlace
	c.bytewise = !p.UTF8()
	prog, err := c.compile(p)
	if err != nil {
		return err
	}
	if len(files) == 0 {
		if c.inPlace {
			return command.Exitf(statusPanic, "no input files")
		}
		files = []string{"-"}
	}
	return command.Exit(edit(p, &c.options, prog, files))
}

func (c *sed) compile(p *command.Proc) (*program, error) {
	ps := newParser(&c.options)
	for _, src := range c.sources {
		text, file := src.text, ""
		if src.isFile {
			in, err := p.OpenInput(src.text)
			if err != nil {
				return nil, command.Exitf(statusPanic, "couldn't open file %s: %v", src.text, err)
			}
			content, err := in.ReadAll()
			in.Close()
			if err != nil && err != abi.EISDIR {
				return nil, command.Exitf(statusPanic, "read error on %s: %v", src.text, err)
			}
			text, file = string(content), src.text
		}
		if err := ps.parse(text, file); err != nil {
			return nil, err
		}
	}
	return ps.finish()
}
