package archive

import (
	"bufio"
	"errors"
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// gzip compresses files or restores them. It is gunzip and zcat too.
type gzip struct {
	decompress, toStdout, test, list       bool
	keep, force, recursive, quiet, verbose bool
	omitName, restoreName                  bool
	level                                  int
	suffix                                 string

	p       *command.Proc
	buf     []byte
	writer  *gzipWriter
	reader  gzipReader
	input   *bufio.Reader
	listing gzipListing
}

const gzipWarning = 2 // the status of a run in which something was passed over

func (c *gzip) Declare(d *command.Decl) {
	c.level, c.suffix = defaultLevel, ".gz"
	d.Usage("[OPTION]... [FILE]...", "Replace each FILE with a compressed one (gzip), restore it (gunzip), or print it (zcat).")
	d.Note("It reads only gzip's own format, and not those of compress, pack or zip.")
	d.Flag("-c, --stdout, --to-stdout", "write to standard output, and keep the files").On(&c.toStdout)
	d.Flag("-d, --decompress, --uncompress", "decompress").On(&c.decompress)
	d.Flag("-f, --force", "replace files and follow links; with -cd, copy what is not compressed").On(&c.force)
	d.Flag("-k, --keep", "keep the input files").On(&c.keep)
	d.Flag("-l, --list", "show the sizes of compressed files").On(&c.list).On(&c.decompress).On(&c.toStdout)
	d.Flag("-n, --no-name", "do not store the file's name and time").On(&c.omitName).Off(&c.restoreName)
	d.Flag("-N, --name", "restore the stored name and time").On(&c.restoreName).Off(&c.omitName)
	d.Flag("-q, --quiet, --silent", "print no warnings").On(&c.quiet).Off(&c.verbose)
	d.Flag("-r, --recursive", "go through directories").On(&c.recursive)
	d.Flag("-S, --suffix=SUFFIX", "use SUFFIX instead of .gz").String(&c.suffix)
	d.Flag("-t, --test", "check compressed files").On(&c.test).On(&c.decompress).On(&c.toStdout)
	d.Flag("-v, --verbose", "report on each file").On(&c.verbose).Off(&c.quiet)
	d.Flag("--rsyncable", "restart the compression often").Unsupported("leave it out")
	d.Flag("-NUM", "compress at a level from 1 to 9 (default 6)").Func(func(value string) error {
		if strings.Contains(value, "0") {
			return command.Usagef("invalid option -- '0'")
		}
		c.level = int(value[len(value)-1] - '0')
		return nil
	})
	command.Set(d.Flag("--fast", "the same as -1"), &c.level, 1)
	command.Set(d.Flag("--best", "the same as -9"), &c.level, 9)
}

func (c *gzip) Run(p *command.Proc) error {
	c.p, c.buf, p.Name = p, p.Borrow(), "gzip"
	if c.suffix == "" {
		return errors.New("invalid suffix ''")
	}
	if len(p.Args) == 0 {
		p.Args = []string{"-"}
	}
	for _, name := range p.Args {
		if name == "-" {
			stat, _ := p.Fstat(abi.Stdin) // a read gives the error again
			c.convert(p.Stdin(), &stat, "")
		} else {
			c.treat(name)
		}
	}
	if c.list && len(p.Args) > 1 {
		c.printTotals()
	}
	return nil
}

func (c *gzip) warn(message string) {
	if !c.quiet {
		c.p.Warn(message)
	}
	c.passOver()
}

func (c *gzip) passOver() {
	if c.p.Status == 0 {
		c.p.Status = gzipWarning
	}
}

func (c *gzip) knownSuffix(name string) string {
	for _, suffix := range [...]string{c.suffix, ".gz", ".z", ".taz", ".tgz", "-gz", "-z", "_z"} {
		if n := len(name) - len(suffix); n > 0 && name[n-1] != '/' && strings.EqualFold(name[n:], suffix) {
			return name[n:]
		}
	}
	return ""
}

// find examines an operand, which when it is to be decompressed may lack its suffix.
func (c *gzip) find(name string) (string, abi.Stat, error) {
	examine := c.p.Lstat
	if c.toStdout || c.force {
		examine = c.p.Stat
	}
	stat, err := examine(name)
	if err == abi.ENOENT && c.decompress && c.knownSuffix(name) == "" {
		name += c.suffix
		stat, err = examine(name)
	}
	if err == nil && stat.Mode.IsSymlink() {
		err = abi.ELOOP
	}
	return name, stat, err
}

func (c *gzip) treat(operand string) {
	name, stat, err := c.find(operand)
	switch {
	case err != nil:
	case stat.Mode.IsDir() && c.recursive:
		var entries []abi.DirEntry
		entries, err = c.p.ReadDir(name, false)
		for _, entry := range entries {
			c.treat(pathname.Join(name, entry.Name))
		}
	case c.objection(&stat) != "":
		c.warn(name + " " + c.objection(&stat))
	default:
		err = c.treatFile(name, &stat)
	}
	if err != nil {
		c.p.Errorf("%s: %v", name, err)
	}
}

// objection says why a file is to be left alone, if it is.
func (c *gzip) objection(stat *abi.Stat) string {
	switch {
	case stat.Mode.IsDir():
		return "is a directory -- ignored"
	case c.toStdout:
	case !stat.Mode.IsRegular():
		return "is not a directory or a regular file - ignored"
	case stat.Mode&filemode.SetUID != 0:
		return "is set-user-ID on execution - ignored"
	case stat.Mode&filemode.SetGID != 0:
		return "is set-group-ID on execution - ignored"
	case c.force:
	case stat.Nlink == 2:
		return "has 1 other link -- file ignored"
	case stat.Nlink > 2:
		return fmt.Sprintf("has %d other links -- file ignored", stat.Nlink-1)
	}
	return ""
}

func (c *gzip) treatFile(name string, stat *abi.Stat) error {
	suffix := c.knownSuffix(name)
	target, worthSaying := name+c.suffix, c.verbose || !c.recursive && !c.quiet
	switch {
	case c.decompress && suffix == "" && (!c.toStdout || c.recursive && (c.list || c.test)):
		if worthSaying {
			c.warn(name + ": unknown suffix -- ignored")
		}
		return nil
	case c.decompress:
		if target = strings.TrimSuffix(name, suffix); strings.EqualFold(suffix, ".tgz") || strings.EqualFold(suffix, ".taz") {
			target += ".tar"
		}
	case suffix != "" && !c.force && !c.toStdout:
		if worthSaying {
			c.p.Warn(name + " already has " + suffix + " suffix -- unchanged")
		}
		return nil
	}
	in, err := c.p.OpenReader(name)
	if err != nil {
		return err
	}
	defer in.Close()
	c.convert(in, stat, target)
	return nil
}
