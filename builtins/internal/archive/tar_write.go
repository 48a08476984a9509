package archive

import (
	tarfile "archive/tar"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const (
	tarBlock  = 512
	tarRecord = 20 * tarBlock // an archive's size is a multiple of this
)

type fileID struct{ dev, ino uint64 }

// packer adds files to an archive.
type packer struct {
	*tar
	out     *tarfile.Writer
	archive abi.Stat
	date    time.Time         // of --mtime
	stored  map[fileID]string // the names of the files that may be met again
	within  []fileID          // the directories being packed
	packed  []string          // the paths for --remove-files
}

func (c *tar) write() error {
	k := &packer{tar: c, stored: map[fileID]string{}}
	if c.mtime != "" {
		var err error
		if k.date, err = dates.Parse(c.mtime, time.Now().In(mustZone(c.p))); err != nil {
			return errors.New("Unknown date format " + command.QuoteValue(c.mtime))
		}
	}
	file, start, err := c.openForWriting()
	if err != nil {
		return err
	}
	k.archive, _ = c.p.Fstat(file.FD()) // a write gives the error again
	err = k.packAll(file, start)
	if file.Flush(); file.Err() != nil {
		err = cannot(c.file, "write", file.Err())
	}
	if err != nil {
		if c.mode == 'r' { // What was there before stays readable.
			_ = errors.Join(c.p.Truncate(file.FD(), start), c.p.Truncate(file.FD(), k.archive.Size))
		}
		return err
	}
	for _, path := range k.packed {
		if c.p.Unlink(path) != nil {
			if err := c.p.Rmdir(path); err != nil {
				c.p.Errorf("%v", cannot(path, "rmdir", err))
			}
		}
	}
	if len(c.unused) > 0 {
		c.p.Errorf("The following options were used after any non-optional arguments in archive create or update mode.  " +
			"These options are positional and affect only arguments that follow them.  Please, rearrange them properly.")
	}
	for _, option := range c.unused {
		c.p.Warn(option + " has no effect")
	}
	return nil
}

// openForWriting returns the archive, at the offset where the new members start.
func (c *tar) openForWriting() (file *command.Writer, start int64, err error) {
	if c.file == "-" {
		return c.p.Out, 0, nil
	}
	flags := abi.OpenReplace
	if c.mode == 'r' {
		flags = abi.OpenRead | abi.OpenCreate
	}
	if file, err = c.p.OpenWriter(c.file, flags); err != nil {
		return nil, 0, c.openFailure(err)
	}
	if c.mode == 'r' {
		if start, err = endOfMembers(&section{p: c.p, fd: file.FD()}); err == nil {
			_, err = c.p.SeekTo(file.FD(), start, io.SeekStart)
		}
	}
	return file, start, err
}

func endOfMembers(file *section) (end int64, err error) {
	magic := make([]byte, len(gzipMagic))
	if _, err := file.ReadAt(magic, 0); err == nil && string(magic) == gzipMagic {
		return 0, errors.New("Cannot update compressed archives")
	}
	for in := tarfile.NewReader(file); err == nil; {
		end = (file.offset + tarBlock - 1) / tarBlock * tarBlock
		if _, err = in.Next(); err == nil {
			_, err = io.Copy(io.Discard, in)
		}
	}
	if err != io.EOF {
		return 0, errNotTar
	}
	return end, nil
}

func (k *packer) packAll(file io.Writer, start int64) error {
	var compressor *gzipWriter
	if k.compression == withGzip {
		compressor = new(gzipWriter)
		compressor.reset(file, gzipHeader{}, defaultLevel)
		file = compressor
	}
	size := &counter{to: file, n: start}
	k.out = tarfile.NewWriter(size)
	for i := range k.operands {
		operand := &k.operands[i]
		if _, err := k.p.Stat(operand.path(".")); err != nil {
			return cannot(operand.dir, "open", err)
		}
		if err := k.pack(&operand.tarContext, pathname.TrimSlashes(operand.name)); err != nil {
			return err
		}
	}
	err := k.out.Close()
	if err == nil {
		_, err = file.Write(make([]byte, (tarRecord-size.n%tarRecord)%tarRecord))
	}
	if err == nil && compressor != nil {
		err = compressor.Close()
	}
	return err
}

func (k *packer) unreadable(name, action string, err error) {
	if k.ignoreFailed {
		k.p.Warnf("%s: Warning: Cannot %s: %v", escaped(name), action, err)
	} else {
		k.p.Errorf("%v", cannot(name, action, err))
	}
}

// pack adds a file and what is below it. Its error is one that spoils the archive.
func (k *packer) pack(context *tarContext, name string) (err error) {
	if context.excludes(name) {
		return nil
	}
	path, examine := context.path(name), k.p.Lstat
	if k.dereference {
		examine = k.p.Stat
	}
	h := &tarfile.Header{Name: k.transformed(k.relativeName(name, "member names"), memberName), Format: k.format}
	stat, err := examine(path)
	if err != nil {
		k.unreadable(name, "stat", err)
		return nil
	}
	k.describe(h, &stat)
	id, failures := fileID{stat.Dev, stat.Ino}, k.p.Status
	switch first, seen := k.stored[id]; {
	case stat.SameFile(&k.archive) && stat.Mode.IsRegular():
		k.p.Warn(escaped(name) + ": file is the archive; not dumped")
		return nil
	case stat.Mode.IsDir():
		err = k.packDirectory(context, name, h, id)
	case seen:
		h.Typeflag, h.Linkname = tarfile.TypeLink, first
		err = k.begin(h, name)
	default:
		if err = k.packFile(path, name, h, &stat); h.Typeflag == 0 {
			return err
		}
		if stat.Nlink > 1 || len(k.operands) > 1 || k.dereference {
			k.stored[id] = k.transformed(k.relativeName(name, "hard link targets"), hardLinkTarget)
		}
	}
	if k.removeFiles && k.p.Status == failures {
		k.packed = append(k.packed, path)
	}
	return err
}

func (k *packer) describe(h *tarfile.Header, stat *abi.Stat) {
	h.Mode, h.ModTime = int64(stat.Mode.Perm()), time.Unix(0, stat.Mtime)
	if k.modeChange != nil {
		h.Mode = int64(k.modeChange.Apply(stat.Mode, k.p.Mask()))
	}
	if k.mtime != "" {
		h.ModTime = k.date
	}
	if h.Uid, h.Gid = k.user.id, k.group.id; !k.numericOwner {
		h.Uname, h.Gname = k.user.name, k.group.name
	}
}

func (k *packer) begin(h *tarfile.Header, name string) error {
	if k.showStored {
		name = h.Name
	}
	k.show(h, name)
	return k.out.WriteHeader(h)
}

func (k *packer) packDirectory(context *tarContext, name string, h *tarfile.Header, id fileID) error {
	if slices.Contains(k.within, id) {
		k.unreadable(name, "stat", abi.ELOOP)
		return nil
	}
	entries, err := k.p.ReadDir(context.path(name), false)
	if err != nil {
		k.unreadable(name, "open", err)
		return nil
	}
	h.Typeflag, h.Name = tarfile.TypeDir, pathname.Join(h.Name, "")
	if err := k.begin(h, pathname.Join(name, "")); err != nil || context.flat {
		return err
	}
	if k.sorted {
		slices.SortFunc(entries, func(a, b abi.DirEntry) int { return strings.Compare(a.Name, b.Name) })
	}
	k.within = append(k.within, id)
	for _, entry := range entries {
		if err := k.pack(context, pathname.Join(name, entry.Name)); err != nil {
			return err
		}
	}
	k.within = k.within[:len(k.within)-1]
	return nil
}

// packFile leaves the type in h unset if it does not store the file.
func (k *packer) packFile(path, name string, h *tarfile.Header, stat *abi.Stat) error {
	if stat.Mode.IsSymlink() {
		destination, err := k.p.Readlink(path)
		if err != nil {
			k.unreadable(name, "readlink", err)
			return nil
		}
		h.Typeflag, h.Linkname = tarfile.TypeSymlink, k.transformed(destination, symlinkTarget)
		return k.begin(h, name)
	}
	if !stat.Mode.IsRegular() {
		k.p.Errorf("%s: Unknown file type; file ignored", escaped(name))
		return nil
	}
	in, err := k.p.OpenReader(path)
	if err != nil {
		k.unreadable(name, "open", err)
		return nil
	}
	defer in.Close()
	h.Typeflag, h.Size = tarfile.TypeReg, stat.Size
	if err := k.begin(h, name); err != nil {
		return err
	}
	rest := &io.LimitedReader{R: in, N: stat.Size}
	readErr, err := pump(k.out, rest, k.buf)
	switch {
	case readErr != nil:
		return cannot(name, "read", readErr)
	case err == nil && rest.N > 0:
		return errors.New(escaped(name) + ": File shrank as it was read")
	}
	return err
}
