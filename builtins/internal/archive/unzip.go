package archive

import (
	zipfile "archive/zip"
	"bufio"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// The exit statuses of unzip.
const (
	unzipWarning     = 1
	unzipDamaged     = 2
	unzipNoArchive   = 9
	unzipUsage       = 10
	unzipNoMatch     = 11
	unzipCannotWrite = 50
	unzipUnsupported = 81
)

// unzip lists, tests or unpacks a zip archive.
type unzip struct {
	list, verbose, test, toStdout, info, namesOnly bool
	overwrite, never, junkPaths, excluding         bool
	quiet                                          int
	dir, name                                      string
	patterns                                       []zipPattern
	flags                                          glob.Flags

	p        *command.Proc
	buf      []byte
	packed   *bufio.Reader
	inflater inflater
	target   *target
	links    []pendingLink
}

type zipPattern struct {
	text           string
	excludes, used bool
}

func (c *unzip) Declare(d *command.Decl) {
	d.Usage("[OPTION]... ARCHIVE [PATTERN]... [-x PATTERN...] [-d DIR]", "List, test or unpack a zip archive.")
	d.Note("Nothing is unpacked outside the target directory, and a file is replaced only once the new one is whole. " +
		"Members must be stored or deflated, and not encrypted.")
	d.UsageStatus(unzipUsage)
	d.EachOperand(func(text string) { c.patterns = append(c.patterns, zipPattern{text: text, excludes: c.excluding}) })
	d.Flag("-l", "list the members").On(&c.list)
	d.Flag("-v", "list them in detail").On(&c.list).On(&c.verbose)
	d.Flag("-Z", "with -1, list only their names").On(&c.info)
	d.Flag("-1", "see -Z").On(&c.namesOnly)
	d.Flag("-t", "test the members").On(&c.test)
	d.Flag("-p", "unpack to standard output, with no messages").On(&c.toStdout).Do(func() { c.quiet += 2 })
	d.Flag("-c", "unpack to standard output, with the names").On(&c.toStdout)
	d.Flag("-d DIR", "unpack into DIR").String(&c.dir)
	d.Flag("-j", "leave out the directories in names").On(&c.junkPaths)
	d.Flag("-o", "replace files without asking").On(&c.overwrite)
	d.Flag("-n", "never replace files").On(&c.never)
	d.Flag("-q", "print less, and if repeated less still").Do(func() { c.quiet++ })
	d.Flag("-x", "leave out what the patterns after it match").On(&c.excluding)
	command.Set(d.Flag("-C", "match patterns in either case"), &c.flags, glob.CaseFold)
	d.Flag("-f, -u", "unpack only newer files").Unsupported("use -o or -n")
	d.Flag("-a", "convert line ends").Unsupported("unpack, and then use sed -i 's/\\r$//'")
	d.Flag("-P PASSWORD", "decrypt").Unsupported("use a host program, if the policy allows one")
}

func (c *unzip) Run(p *command.Proc) error {
	if len(p.Args) == 0 {
		return command.Usagef("missing archive")
	}
	if c.info != c.namesOnly {
		return command.Unsupported("-Z without -1, or -1 without -Z,", "use -Z1, -l or -v")
	}
	c.p, c.buf, c.patterns, c.packed = p, p.Borrow(), c.patterns[1:], bufio.NewReaderSize(nil, 16<<10)
	archive, err := c.open(p.Args[0])
	if err != nil {
		return err
	}
	members := slices.DeleteFunc(archive.File, func(f *zipfile.File) bool { return !c.selects(f.Name) })
	if archive.Comment != "" && c.quiet == 0 && !c.info {
		p.Out.WriteString(strings.TrimSuffix(archive.Comment, "\n") + "\n")
	}
	switch {
	case c.info:
		for _, f := range members {
			p.Out.WriteString(shownName(f.Name) + "\n")
		}
		c.reportUnused()
	case c.list:
		c.printListing(members)
	case c.test:
		c.testAll(members)
	default:
		err = c.extractAll(members)
		c.reportUnused()
	}
	if len(members) == 0 {
		c.fail(unzipNoMatch, "")
	}
	return err
}

func readZip(p *command.Proc, fd abi.FD) (*zipfile.Reader, error) {
	stat, err := p.Fstat(fd)
	if err != nil {
		return nil, err
	}
	return zipfile.NewReader(&section{p: p, fd: fd}, stat.Size)
}

func (c *unzip) open(given string) (*zipfile.Reader, error) {
	found := false
	for _, c.name = range [...]string{given, given + ".zip", given + ".ZIP"} {
		if stat, err := c.p.Stat(c.name); err != nil || stat.Mode.IsDir() {
			continue
		}
		fd, err := c.p.Open(c.name, abi.OpenRead, 0)
		if err != nil {
			continue
		}
		if found = true; c.quiet == 0 && !c.info {
			c.p.Out.WriteString("Archive:  " + c.name + "\n")
		}
		if archive, err := readZip(c.p, fd); err == nil {
			return archive, nil
		}
		if c.quiet > 0 {
			c.p.WriteStderr("[" + c.name + "]\n")
		}
		c.p.WriteStderr("  End-of-central-directory signature not found.  Either this file is not\n" +
			"  a zipfile, or it constitutes one disk of a multi-part archive.  In the\n" +
			"  latter case the central directory and zipfile comment will be found on\n" +
			"  the last disk(s) of this archive.\n")
	}
	if found {
		return nil, command.Exitf(unzipNoArchive, " cannot find zipfile directory in one of %s or\n        %[1]s.zip, and cannot find %[1]s.ZIP, period.", given)
	}
	return nil, command.Exitf(unzipNoArchive, " cannot find or open %s, %[1]s.zip or %[1]s.ZIP.", given)
}

func (c *unzip) selects(name string) bool {
	first := func(excludes bool) bool {
		for i := range c.patterns {
			if p := &c.patterns[i]; p.excludes == excludes && glob.Match(p.text, name, c.flags) {
				p.used = true
				return true
			}
		}
		return false
	}
	return (len(c.patterns) == 0 || c.patterns[0].excludes || first(false)) && !first(true)
}

// fail raises the status and prints message, which under -t belongs to the output.
func (c *unzip) fail(status int, message string) {
	if c.p.Status = max(c.p.Status, status); c.test {
		c.p.Out.WriteString(message)
	} else if message != "" {
		c.p.WriteStderr(message)
	}
}

func (c *unzip) reportUnused() {
	for _, pattern := range c.patterns {
		switch {
		case pattern.used:
		case pattern.excludes:
			c.fail(0, "caution: excluded filename not matched:  "+pattern.text+"\n")
		default:
			c.fail(unzipNoMatch, "caution: filename not matched:  "+pattern.text+"\n")
		}
	}
}

// shownName spells control characters as ^X.
func shownName(name string) string {
	var b []byte
	for _, c := range []byte(name) {
		if c < ' ' {
			b, c = append(b, '^'), c+'@'
		}
		b = append(b, c)
	}
	return string(b)
}

// announce starts the line on a member, whose name is padded as bytes.
func (c *unzip) announce(action, name, end string) {
	if name = shownName(name); c.quiet == 0 {
		c.p.Out.WriteString(action + ": " + name + strings.Repeat(" ", max(22-len(name), 0)) + "  " + end)
	}
}

// canDecode reports on a member that it cannot.
func (c *unzip) canDecode(f *zipfile.File) bool {
	const encrypted = 1
	if f.Flags&encrypted == 0 && (f.Method == zipfile.Store || f.Method == zipfile.Deflate) {
		return true
	}
	c.p.Conclude(command.Unsupported("the encryption or compression of "+shownName(f.Name), "use a host program, if the policy allows one"))
	c.fail(unzipUnsupported, "")
	return false
}

var errZipDamaged = errors.New("the member is damaged")

// decode writes a member's data to out, and reports any damage.
func (c *unzip) decode(out io.Writer, f *zipfile.File) error {
	in, readErr := f.OpenRaw()
	var got digest
	if readErr == nil {
		if f.Method == zipfile.Deflate {
			c.packed.Reset(in)
			c.inflater.reset(c.packed)
			in = c.inflater
		}
		var err error
		if readErr, err = pump(io.MultiWriter(&got, out), in, c.buf); err != nil {
			return err
		}
	}
	var fault string
	switch {
	case readErr != nil:
		fault = "\n  error:  invalid compressed data to inflate\n"
	case got.crc != f.CRC32:
		fault = fmt.Sprintf(" bad CRC %08x  (should be %08x)\n", got.crc, f.CRC32)
	default:
		return nil
	}
	if c.quiet > 0 {
		fault = fmt.Sprintf("%-22s ", shownName(f.Name)) + fault
	}
	c.fail(unzipDamaged, fault)
	return errZipDamaged
}

func (c *unzip) testAll(members []*zipfile.File) {
	for _, f := range members {
		if !c.canDecode(f) {
			continue
		}
		if c.announce("    testing", f.Name, ""); c.decode(io.Discard, f) == nil && c.quiet == 0 {
			c.p.Out.WriteString(" OK\n")
		}
	}
	c.reportUnused()
	switch {
	case c.quiet > 1:
	case c.p.Status != 0:
		c.p.Out.WriteString("At least one error was detected in " + c.name + ".\n")
	case len(c.patterns) == 0:
		c.p.Out.WriteString("No errors detected in compressed data of " + c.name + ".\n")
	default:
		c.p.Out.Printf("No errors detected in %s for the %s tested.\n", c.name, countFiles(len(members)))
	}
}

func countFiles(n int) string {
	if n == 1 {
		return "1 file"
	}
	return fmt.Sprint(n, " files")
}

// percentSaved rounds as Info-ZIP does, by way of tenths.
func percentSaved(plain, packed uint64) int64 {
	if plain == 0 {
		return 0
	}
	return int64(math.Round(math.Round(1000*(float64(plain)-float64(packed))/float64(plain)) / 10))
}

func (c *unzip) printListing(members []*zipfile.File) {
	out := c.p.Out
	heading := "  Length      Date    Time    Name\n---------  ---------- -----   ----\n"
	if c.verbose {
		heading = " Length   Method    Size  Cmpr    Date    Time   CRC-32   Name\n--------  ------  ------- ---- ---------- ----- --------  ----\n"
	}
	if c.quiet < 2 {
		out.WriteString(heading)
	}
	var plain, packed uint64
	for _, f := range members {
		when := memberTime(c.p, f).Format("2006-01-02 15:04")
		if c.verbose {
			out.Printf("%8d  %-7s%8d %3d%% %s %08x  %s\n", f.UncompressedSize64, methodName(f), f.CompressedSize64,
				percentSaved(f.UncompressedSize64, f.CompressedSize64), when, f.CRC32, shownName(f.Name))
		} else {
			out.Printf("%9d  %s   %s\n", f.UncompressedSize64, when, shownName(f.Name))
		}
		plain, packed = plain+f.UncompressedSize64, packed+f.CompressedSize64
	}
	switch {
	case c.quiet >= 2:
	case c.verbose:
		out.Printf("--------          -------  ---%28s-------\n%8d         %8d %3d%%%28s%s\n", "", plain, packed, percentSaved(plain, packed), "", countFiles(len(members)))
	default:
		out.Printf("---------%21s-------\n%9d%21s%s\n", "", plain, "", countFiles(len(members)))
	}
}

func methodName(f *zipfile.File) string {
	switch f.Method {
	case zipfile.Store:
		return "Stored"
	case zipfile.Deflate:
		return "Defl:" + string("NXFS"[f.Flags>>1&3])
	}
	return fmt.Sprintf("Unk:%03d", f.Method)
}

// memberTime returns a member's time in the process's zone.
func memberTime(p *command.Proc, f *zipfile.File) time.Time {
	t, zone := f.Modified, mustZone(p)
	if t.Location() == time.UTC { // The archive has only the time on the clock.
		return time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)
	}
	return t.In(zone)
}
