package archive

import (
	zipfile "archive/zip"
	"cmp"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/archive/deflate"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// The exit statuses of zip.
const (
	zipDamaged      = 3
	zipNothingToDo  = 12
	zipCannotWrite  = 14
	zipCannotCreate = 15
	zipUsage        = 16
	zipCannotRead   = 18
)

// zip adds files to an archive or removes members. It writes a new archive to replace the old.
type zip struct {
	recursive, quiet, junkPaths, keepLinks bool
	noDirectories, remove, namesOnStdin    bool
	level                                  int
	names, excluded, included              []string
	operandsGoTo                           *[]string

	p          *command.Proc
	buf        []byte
	out        *zipfile.Writer
	compressor *zipCompressor
}

// zipSource is a file to be added.
type zipSource struct {
	path, member string
	stat         abi.Stat
}

func (c *zip) Declare(d *command.Decl) {
	c.level, c.operandsGoTo = defaultLevel, &c.names
	d.Usage("[OPTION]... ARCHIVE FILE... [-x PATTERN...] [-i PATTERN...]", "Add files to a zip archive.")
	d.Note("The archive holds the same data as Info-ZIP's, but its headers are not the same size.")
	d.UsageStatus(zipUsage)
	d.EachOperand(func(operand string) { *c.operandsGoTo = append(*c.operandsGoTo, operand) })
	d.Flag("-r, --recurse-paths", "go through directories").On(&c.recursive)
	d.Flag("-q, --quiet", "print nothing but errors").On(&c.quiet)
	d.Flag("-j, --junk-paths", "leave out the directories in names").On(&c.junkPaths).On(&c.noDirectories)
	d.Flag("-D, --no-dir-entries", "add no members for directories").On(&c.noDirectories)
	d.Flag("-y, --symlinks", "store symbolic links as links").On(&c.keepLinks)
	d.Flag("-d, --delete", "remove the members that match").On(&c.remove)
	d.Flag("-@, --names-stdin", "read names from standard input").On(&c.namesOnStdin)
	d.Flag("-X, --no-extra", "store no owners (the default)")
	command.Set(d.Flag("-x, --exclude", "leave out what the patterns after it match"), &c.operandsGoTo, &c.excluded)
	command.Set(d.Flag("-i, --include", "add only what the patterns after it match"), &c.operandsGoTo, &c.included)
	d.Flag("-u, -f, --update, --freshen", "add only newer files").Unsupported("leave it out to replace the members")
	d.Flag("-m, --move", "remove the files afterwards").Unsupported("use rm afterwards")
	d.Flag("-e, -P, --encrypt, --password", "encrypt").Unsupported("use a host program, if the policy allows one")
	d.Flag("-NUM", "compress at a level from 0 to 9 (default 6)").Func(func(value string) error {
		c.level = int(value[len(value)-1] - '0')
		return nil
	})
}

func (c *zip) say(line string) {
	if !c.quiet {
		c.p.Out.WriteString(line + "\n")
	}
}

func (c *zip) fatal(status int, problem, subject string) error {
	c.p.Out.WriteString("\nzip error: " + problem + " (" + subject + ")\n")
	return command.Exit(status)
}

func (c *zip) Run(p *command.Proc) (err error) {
	if len(c.names) == 0 || slices.Contains(c.names, "-") {
		return command.Unsupported("zip as a filter", "name the archive and the files, or use gzip")
	}
	c.p, c.buf = p, p.Borrow()
	archive, names := c.names[0], c.names[1:]
	if !strings.Contains(pathname.Base(archive), ".") {
		archive += ".zip"
	}
	if c.namesOnStdin {
		if names, err = readList(p, "-", '\n'); err != nil {
			return err
		}
		names = append(names, c.names[1:]...)
	}
	old, stat := new(zipfile.Reader), abi.Stat{Mode: 0o666}
	if fd, err := p.Open(archive, abi.OpenRead, 0); err == nil {
		if old, err = readZip(p, fd); err != nil {
			return c.fatal(zipDamaged, "Zip file structure invalid", archive)
		}
		stat, _ = p.Fstat(fd) // has just succeeded
	} else if err != abi.ENOENT {
		return c.fatal(zipCannotCreate, "Could not create output file", archive)
	}
	var sources []zipSource
	if c.remove {
		c.included = names
		if !slices.ContainsFunc(old.File, c.removes) {
			return c.fatal(zipNothingToDo, "Nothing to do!", archive)
		}
	} else if sources = c.gather(names, &stat); len(sources) == 0 {
		return c.fatal(zipNothingToDo, "Nothing to do!", archive)
	}
	file, err := createFile(p, archive, stat.Mode.Perm(), true)
	if err != nil {
		p.Out.WriteString("zip I/O error: " + err.Error())
		return c.fatal(zipCannotCreate, "Could not create output file", archive)
	}
	if err = c.write(file, old, sources); err == nil {
		err = file.commit()
	} else {
		file.discard()
	}
	if err != nil {
		p.Out.WriteString("zip I/O error: " + err.Error())
		return c.fatal(zipCannotWrite, "Output file write failure", archive)
	}
	return nil
}

func (c *zip) wants(member string) bool {
	matches := func(pattern string) bool { return glob.Match(memberFor(pattern), member, 0) }
	return !slices.ContainsFunc(c.excluded, matches) && (c.included == nil || slices.ContainsFunc(c.included, matches))
}

func (c *zip) removes(f *zipfile.File) bool {
	return c.remove && len(c.included) > 0 && c.wants(f.Name)
}

func memberFor(name string) string {
	for name = strings.TrimLeft(name, "/"); strings.HasPrefix(name, "./"); {
		name = strings.TrimLeft(name[1:], "/")
	}
	return name
}

func (c *zip) gather(names []string, archive *abi.Stat) (sources []zipSource) {
	walker := walk.Walker{Kernel: c.p, Follow: walk.FollowAll, Stat: true}
	if c.keepLinks {
		walker.Follow = walk.FollowNone
	}
	seen := map[string]string{}
	for _, name := range names {
		for entry := range walker.Walk(name) {
			if entry.Event != walk.Visit {
				if entry.Err != nil {
					c.say("\tzip warning: name not matched: " + entry.Path())
				}
				continue
			}
			stat, _ := entry.Stat() // cannot fail under Walker.Stat
			s := zipSource{path: entry.Path(), member: entry.Path(), stat: *stat}
			if stat.Mode.IsDir() {
				if s.member = pathname.Join(s.member, ""); !c.recursive {
					entry.Skip()
				}
			}
			full := memberFor(s.member)
			if s.member = full; c.junkPaths {
				s.member = path.Base(full)
			}
			switch first, repeated := seen[s.member]; {
			case full == "" || stat.SameFile(archive) || stat.Mode.IsDir() && c.noDirectories || !c.wants(full) || first == full:
			case repeated:
				c.p.Abort(c.p.Conclude(c.fatal(zipUsage, "Invalid command arguments", "cannot repeat names in zip file")))
			default:
				seen[s.member], sources = full, append(sources, s)
			}
		}
	}
	return sources
}

func (c *zip) write(file io.Writer, old *zipfile.Reader, sources []zipSource) error {
	c.out, c.compressor = zipfile.NewWriter(file), new(zipCompressor)
	c.out.RegisterCompressor(zipfile.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		c.compressor.start(out, c.level)
		return c.compressor, nil
	})
	pending := make(map[string]*zipSource, len(sources))
	for i := range sources {
		pending[sources[i].member] = &sources[i]
	}
	err := c.out.SetComment(old.Comment)
	for _, f := range old.File {
		switch s := pending[f.Name]; {
		case err != nil:
		case c.removes(f):
			c.say("deleting: " + f.Name)
		case s != nil && c.isReadable(s):
			err = c.add("updating: ", s)
		default:
			err = c.out.Copy(f)
		}
		delete(pending, f.Name)
	}
	for _, s := range sources {
		if err == nil && pending[s.member] != nil && c.isReadable(&s) {
			err = c.add("  adding: ", &s)
		}
	}
	if err != nil {
		return err
	}
	return c.out.Close()
}

func (c *zip) isReadable(s *zipSource) bool {
	if s.stat.Mode.IsDir() || s.stat.Mode.IsSymlink() || s.stat.Mode.IsRegular() && c.p.Access(s.path, abi.AccessRead) == nil {
		return true
	}
	c.p.Out.WriteString("\tzip warning: could not open for reading: " + s.member + "\n")
	c.p.Status = zipCannotRead
	return false
}

// copyData writes what a member is to hold.
func (c *zip) copyData(out io.Writer, s *zipSource) error {
	switch {
	case s.stat.Mode.IsDir():
		return nil
	case s.stat.Mode.IsSymlink():
		destination, err := c.p.Readlink(s.path)
		if err == nil {
			_, err = io.WriteString(out, destination)
		}
		return err
	}
	in, err := c.p.OpenReader(s.path)
	if err != nil {
		return err
	}
	defer in.Close()
	return cmp.Or(pump(out, in, c.buf))
}

// shrinks reports whether a file is worth deflating. A small one is tried first.
func (c *zip) shrinks(s *zipSource) bool {
	const small = 32 << 10
	if c.level == 0 || !s.stat.Mode.IsRegular() || hasAnySuffix(s.member, ".zip", ".Z") {
		return false
	}
	if s.stat.Size > small {
		return true
	}
	c.compressor.start(io.Discard, c.level)
	return c.copyData(c.compressor, s) == nil && c.compressor.finish() == nil && c.compressor.size.n < s.stat.Size
}

func (c *zip) add(action string, s *zipSource) error {
	h := &zipfile.FileHeader{
		Name: s.member, Modified: time.Unix(0, s.stat.Mtime).In(mustZone(c.p)),
		CreatorVersion: systemUnix << 8, ExternalAttrs: uint32(s.stat.Mode) << 16,
	}
	if c.shrinks(s) {
		h.Method = zipfile.Deflate
	}
	member, err := c.out.CreateHeader(h)
	if err == nil {
		err = c.copyData(member, s)
	}
	if err != nil {
		return err
	}
	if h.Method == zipfile.Store {
		c.say(action + s.member + " (stored 0%)")
		return nil
	}
	// The writer would end the member only when the next begins, and its size is wanted now.
	if err := c.compressor.finish(); err != nil {
		return err
	}
	saved := 200 * (s.stat.Size - c.compressor.size.n) / s.stat.Size // in halves of a percent
	c.say(fmt.Sprintf("%s%s (deflated %d%%)", action, s.member, max(0, (saved+1)/2)))
	return nil
}

// zipCompressor deflates one member after another.
type zipCompressor struct {
	deflate.Writer
	size counter
}

func (z *zipCompressor) start(out io.Writer, level int) {
	z.size = counter{to: out}
	z.Reset(&z.size, level)
}

func (z *zipCompressor) finish() error { return z.Writer.Close() }

// Close leaves the ending to finish.
func (z *zipCompressor) Close() error { return nil }
