package dump

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// stringFinder is strings: it prints the runs of printable characters in its inputs.
type stringFinder struct {
	shortest            int64
	radix               uint64 // of offsets, or 0 for none
	size                int    // of a character
	bigEndian, eightBit bool
	withNames, allSpace bool
	separator           string
}

func (c *stringFinder) Declare(d *command.Decl) {
	c.shortest, c.size, c.separator = 4, 1, "\n"
	d.Usage("[OPTION]... [FILE]...", "Print the runs of printable characters in each FILE.")
	d.Flag("-a, --all", "search all of each file (the default)")
	d.Flag("-d, --data", "search only an object file's data").Unsupported("leave it out to search all of the file")
	d.Flag("-f, --print-file-name", "put the file's name before each string").On(&c.withNames)
	d.Flag("-n, --bytes=NUM, -NUM", "print runs of at least NUM characters (default 4)").Func(c.setShortest)
	d.Flag("-t, --radix=RADIX", "put its offset before each string, in o, d or x").Func(c.setRadix)
	command.Set(d.Flag("-o", "the same as -t o"), &c.radix, 8)
	d.Flag("-e, --encoding=CODE", "look for 7 bits (s), 8 (S), 16 (b, l) or 32 (B, L), big- or little-endian").Func(c.setEncoding)
	d.Flag("-w, --include-all-whitespace", "count line breaks as printable").On(&c.allSpace)
	d.Flag("-s, --output-separator=TEXT", "end each string with TEXT").String(&c.separator)
	d.Flag("-U, --unicode=HOW", "recognise UTF-8").Unsupported("use -e S")
}

func (c *stringFinder) setShortest(value string) error {
	var rest string
	switch c.shortest, rest = cutNumber(value); {
	case rest != "":
		return command.Exitf(1, "invalid integer argument %s", value)
	case c.shortest < 1:
		return command.Exitf(1, "invalid minimum string length %d", c.shortest)
	}
	return nil
}

func (c *stringFinder) setRadix(value string) error {
	i, err := command.Choose("--radix", value, "o", "d", "x")
	c.radix = [...]uint64{8, 10, 16}[i]
	return err
}

func (c *stringFinder) setEncoding(value string) error {
	i, err := command.Choose("--encoding", value, "s", "S", "b", "l", "B", "L")
	c.size, c.eightBit, c.bigEndian = 1<<(i/2), value == "S", strings.EqualFold(value, "b")
	return err
}

func (c *stringFinder) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		c.search(p.Out, p.Stdin(), "{standard input}")
	}
	for _, name := range p.Args {
		in, err := p.OpenInput(name)
		if err == nil {
			c.search(p.Out, in, name)
			err = in.Err()
			in.Close()
		}
		switch err {
		case nil:
		case abi.ENOENT:
			p.Errorf("'%s': No such file", name)
		case abi.EISDIR:
			p.Errorf("Warning: '%s' is a directory", name)
		default:
			p.Errorf("%s: %v", name, err)
		}
	}
	return nil
}

// search holds a run back only until it is long enough to print.
func (c *stringFinder) search(out *command.Writer, in *command.Reader, name string) {
	var printable [256]bool
	for i := range printable {
		printable[i] = isPrintable(byte(i)) || i == '\t' || c.eightBit && i > 127 || c.allSpace && i >= '\n' && i <= '\r'
	}
	var run []byte
	var offset, length int64
	for len(in.Peek(c.size)) >= c.size {
		chunk, i := in.Chunk(), 0
		for i+c.size <= len(chunk) {
			char := uint64(chunk[i])
			if c.size > 1 {
				char = word(chunk[i:i+c.size], c.bigEndian)
			}
			if char > 255 || !printable[char] {
				if length >= c.shortest {
					out.Write(append(run, c.separator...))
				}
				run, length, i = run[:0], 0, i+1
				continue
			}
			run, length, i = append(run, byte(char)), length+1, i+c.size
			if length == c.shortest {
				c.introduce(out, name, offset+int64(i)-length*int64(c.size))
			}
		}
		in.Unread(len(chunk) - i)
		if offset += int64(i); length >= c.shortest {
			out.Write(run)
			run = run[:0]
		}
	}
	if length >= c.shortest {
		out.WriteString(c.separator)
	}
}

func (c *stringFinder) introduce(out *command.Writer, name string, offset int64) {
	if c.withNames {
		out.WriteString(name)
		out.WriteString(": ")
	}
	if c.radix != 0 {
		out.Commit(append(appendNumber(out.Reserve(32), uint64(offset), c.radix, 7, ' '), ' '))
	}
}
