package archive

import (
	tarfile "archive/tar"
	"bufio"
	"cmp"
	"compress/bzip2"
	"errors"
	"io"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

var (
	errNotTar = errors.New("This does not look like a tar archive")
	errTarEOF = errors.New("Unexpected EOF in archive")
)

// unpacker lists or extracts the members of an archive.
type unpacker struct {
	*tar
	source  *tarSource
	in      *tarfile.Reader
	targets map[string]*target
	mask    abi.Mode
}

// tarSource is an archive after any decompression. A fault there ends it, as it would end the
// output of the separate process that GNU tar runs.
type tarSource struct {
	p            *command.Proc
	from         io.Reader
	decompressor string
	size         int64
	err          error
}

func (s *tarSource) Read(b []byte) (n int, err error) {
	if s.err != nil {
		return 0, io.EOF
	}
	n, err = s.from.Read(b)
	if s.size += int64(n); err != nil && err != io.EOF {
		s.fail(err)
		err = io.EOF
	}
	return n, err
}

func (s *tarSource) fail(err error) {
	if s.err = err; s.decompressor != "" {
		s.p.WriteStderr("\n" + s.decompressor + ": stdin: " + err.Error() + "\n")
	}
}

func (c *tar) openFailure(err error) error {
	if err = cannot(c.file, "open", err); c.compression == uncompressed {
		return err
	}
	c.p.WriteStderr("tar (child): " + err.Error() + "\ntar (child): Error is not recoverable: exiting now\n")
	return errors.New("Child returned status 2")
}

func (c *tar) openForReading() (*tarSource, error) {
	file, err := c.p.OpenInput(c.file)
	if err != nil {
		return nil, c.openFailure(err)
	}
	in := bufio.NewReaderSize(file, 16<<10)
	s, found, option := &tarSource{p: c.p, from: in}, c.compression, ""
	switch {
	case found != uncompressed:
	case startsWith(in, gzipMagic):
		found, option = withGzip, "-z"
	case startsWith(in, "BZh") && string(peekAt(in, 4, 6)) == "1AY&SY":
		found, option = withBzip2, "-j"
	case startsWith(in, "\xfd7zXZ\x00"), startsWith(in, "\x28\xb5\x2f\xfd"):
		c.p.Abort(c.p.Conclude(command.Unsupported("an archive compressed with xz or zstd", otherCompressors)))
	}
	switch {
	case option != "" && c.file == "-":
		return nil, errors.New("Archive is compressed. Use " + option + " option")
	case found == withBzip2:
		s.from, s.decompressor = bzip2.NewReader(in), "bzip2"
	case found == withGzip:
		r := new(gzipReader)
		s.from, s.decompressor = r, "gzip"
		if err := r.reset(in); err != nil {
			s.fail(err)
		}
	}
	return s, nil
}

func peekAt(in *bufio.Reader, offset, n int) []byte {
	b, _ := in.Peek(offset + n) // the next read gives the error again
	return b[min(offset, len(b)):]
}

func (c *tar) read() error {
	source, err := c.openForReading()
	if err != nil {
		return err
	}
	u := &unpacker{tar: c, source: source, in: tarfile.NewReader(source), targets: map[string]*target{}}
	if !c.keepPermissions {
		u.mask = c.p.Mask() | 0o7000
	}
	err = u.visitAll()
	for _, t := range u.targets {
		if err := t.finish(); err != nil {
			c.p.Errorf("Cannot restore a directory's mode and time: %v", err)
		}
	}
	if err == nil && (source.decompressor != "" || c.file == "-") {
		_, _ = pump(io.Discard, source, c.buf) // to verify the checksum, and to spare a writer a closed pipe
	}
	switch {
	case source.err != nil && source.decompressor == "":
		return cannot(c.file, "read", source.err)
	case err != nil:
		return err
	case source.err != nil:
		return errors.New("Child returned status 1")
	}
	c.reportMissing()
	return nil
}

func (u *unpacker) visitAll() error {
	for first := true; ; first = false {
		before := u.source.size
		h, err := u.in.Next()
		switch {
		case err == nil:
			err = u.visit(h)
		case first && u.source.size < tarBlock:
			if u.source.err == nil && (u.source.size > 0 || u.source.decompressor == "") {
				u.p.Errorf("%v", errNotTar)
			}
			return nil
		case err == io.EOF, err == io.ErrUnexpectedEOF && u.source.size-before < tarBlock:
			return nil
		case err == io.ErrUnexpectedEOF:
			return errTarEOF
		default:
			if first {
				u.p.Warn(errNotTar.Error())
			}
			u.p.Errorf("Skipping to next header")
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// selects returns the options that apply to a member, or nil if it is not wanted.
func (u *unpacker) selects(name string) *tarContext {
	name = pathname.TrimSlashes(name)
	context := &u.context
	if len(u.operands) > 0 {
		context = nil
	}
	for i := range u.operands {
		operand := &u.operands[i]
		if pattern := operand.pattern(pathname.TrimSlashes(operand.name), false); pattern.matches(name) {
			operand.found, context = true, cmp.Or(context, &operand.tarContext)
		}
	}
	if u.context.excludes(name) {
		return nil
	}
	return context
}

func (c *tar) reportMissing() {
	advised := false
	for _, operand := range c.operands {
		if operand.found {
			continue
		}
		if !advised && operand.wildcards == 0 && glob.HasMeta(operand.name) {
			advised = true
			c.p.Warn("Pattern matching characters used in file names")
			c.p.Warn("Use --wildcards to enable pattern matching, or --no-wildcards to suppress this warning")
		}
		c.p.Errorf("%s: Not found in archive", escaped(operand.name))
	}
}

// localName returns the name under which a member is unpacked, or "" if nothing is left of it.
func (u *unpacker) localName(name, what string, kind nameKind) string {
	name = u.relativeName(name, what)
	for i := 0; i < u.strip && name != ""; i++ {
		_, name, _ = strings.Cut(strings.TrimLeft(name, "/"), "/")
	}
	if name == "" {
		return ""
	}
	return u.transformed(name, kind)
}

func (u *unpacker) visit(h *tarfile.Header) error {
	if h.Typeflag == tarfile.TypeXGlobalHeader {
		return nil
	}
	context := u.selects(h.Name)
	if context == nil {
		return nil
	}
	name, shown := u.localName(h.Name, "member names", memberName), h.Name
	switch h.Typeflag {
	case tarfile.TypeLink:
		h.Linkname = u.localName(h.Linkname, "hard link targets", hardLinkTarget)
	case tarfile.TypeSymlink:
		h.Linkname = u.transformed(h.Linkname, symlinkTarget)
	}
	if u.showStored {
		shown = name
	}
	switch {
	case u.mode == 't':
		u.show(h, shown)
	case hasDotDot(h.Name) && !u.absolute:
		u.p.Errorf("%s: Member name contains '..'", escaped(h.Name))
	case name == "":
	case u.toStdout:
		u.show(h, shown)
		if readErr, _ := pump(u.p.Out, u.in, u.buf); readErr != nil {
			return u.truncated()
		}
	default:
		t, err := u.targetFor(context)
		if err != nil {
			return err
		}
		u.show(h, shown)
		return u.extract(t, pathname.TrimSlashes(name), h)
	}
	return nil
}

func (u *unpacker) truncated() error {
	u.p.Warn(errTarEOF.Error())
	return errTarEOF
}

func (u *unpacker) targetFor(context *tarContext) (t *target, err error) {
	if t = u.targets[context.dir]; t == nil {
		if t, err = newTarget(u.p, context.path(".")); err != nil {
			return nil, cannot(context.dir, "open", err)
		}
		u.targets[context.dir] = t
	}
	if len(u.targets) > 1 { // One may lie within another, and have been changed through it.
		_ = t.vacate("")
	}
	return t, nil
}

// extract unpacks a member. Its error is one that ends the run.
func (u *unpacker) extract(t *target, name string, h *tarfile.Header) error {
	action, create := "open", u.extractFile
	switch h.Typeflag {
	case tarfile.TypeDir:
		action, create = "mkdir", u.extractDirectory
	case tarfile.TypeSymlink:
		action, create = "create symlink to "+command.QuoteValue(h.Linkname), u.extractSymlink
	case tarfile.TypeLink:
		action, create = "hard link to "+command.QuoteValue(h.Linkname), u.extractLink
	case tarfile.TypeChar, tarfile.TypeBlock, tarfile.TypeFifo:
		u.p.Errorf("%v", cannot(name, "mknod", abi.EPERM))
		return nil
	}
	path, err := t.locate(name, true)
	if err == nil {
		err = create(t, path, h)
	}
	switch {
	case err == nil, err == abi.EEXIST && u.collision == skipOld:
	case err == errTarEOF:
		return u.truncated()
	case err == abi.ENOSPC:
		return cannot(name, "write", err)
	default:
		u.p.Errorf("%v", cannot(name, action, err))
	}
	return nil
}

func (u *unpacker) perm(h *tarfile.Header) abi.Mode { return abi.Mode(h.Mode).Perm() &^ u.mask }

func (u *unpacker) modTime(h *tarfile.Header) int64 {
	if u.touch {
		return abi.KeepTime
	}
	return dates.FileTime(h.ModTime)
}

func (u *unpacker) extractFile(t *target, path string, h *tarfile.Header) error {
	file, err := t.createFile(path, u.perm(h), u.collision == replaceOld)
	if err != nil {
		return err
	}
	readErr, err := pump(file, u.in, u.buf)
	if err != nil || readErr != nil && file.replaces() {
		file.discard()
	} else {
		err = file.commit()
	}
	switch {
	case readErr != nil:
		return errTarEOF
	case err == nil && u.keepPermissions:
		err = u.p.Chmod(path, u.perm(h))
	}
	if err != nil {
		return err
	}
	return u.p.Chtimes(path, abi.KeepTime, u.modTime(h), false)
}

func (u *unpacker) extractDirectory(t *target, path string, h *tarfile.Header) error {
	made, err := t.makeDirectory(path, u.collision == replaceOld)
	if made || err == nil && u.collision == replaceOld {
		t.directories = append(t.directories, directory{path, u.perm(h), u.modTime(h)})
	}
	return err
}

func (u *unpacker) extractSymlink(t *target, path string, h *tarfile.Header) error {
	if err := t.place(path, u.collision == replaceOld, func() error { return u.p.Symlink(h.Linkname, path) }); err != nil {
		return err
	}
	return u.p.Chtimes(path, abi.KeepTime, u.modTime(h), false)
}

func (u *unpacker) extractLink(t *target, path string, h *tarfile.Header) error {
	original, err := t.locate(h.Linkname, false)
	if err != nil {
		return err
	}
	if _, err := u.p.Lstat(original); err != nil || original == path {
		return err
	}
	return t.place(path, u.collision == replaceOld, func() error { return u.p.Link(original, path) })
}
