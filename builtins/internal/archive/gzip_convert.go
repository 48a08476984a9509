package archive

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// conversion is the work on one input.
type conversion struct {
	in           *command.Reader
	stat         *abi.Stat
	name, target string // the target is empty for standard input
	read         counter
}

func (c *gzip) convert(in *command.Reader, stat *abi.Stat, target string) {
	job := &conversion{in: in, stat: stat, name: in.Name, target: target, read: counter{to: io.Discard}}
	if target == "" {
		job.name = "stdin"
	}
	if c.decompress && !c.begin(job) {
		return
	}
	switch {
	case c.list:
		c.mustCopy(job, io.Discard, nil)
		c.printEntry(job)
	case c.test:
		if c.mustCopy(job, io.Discard, nil); c.verbose && target == "" {
			c.p.WriteStderr(" OK\n")
		} else if c.verbose {
			c.p.WriteStderr(job.name + ":\t OK\n")
		}
	case c.toStdout || target == "":
		c.mustCopy(job, c.p.Out, nil)
		c.report(job, "stdout")
	default:
		c.replace(job)
	}
}

// begin reads a header, and reports whether there is anything to decompress.
func (c *gzip) begin(job *conversion) bool {
	if c.input == nil {
		c.input = bufio.NewReaderSize(nil, 16<<10)
	}
	c.input.Reset(io.TeeReader(job.in, &job.read))
	err := c.reader.reset(c.input)
	switch h := c.reader.first; {
	case err == nil && c.restoreName:
		if h.mtime != 0 {
			job.stat.Mtime = h.mtime * int64(time.Second)
		}
		if base := h.name[strings.LastIndexByte(h.name, '/')+1:]; base != "" && job.target != "" {
			job.target = job.target[:strings.LastIndexByte(job.target, '/')+1] + base
		}
	case err == nil:
	case c.copiesPlainData(job) && !startsWith(c.input, gzipMagic) && c.reader.err == nil && job.in.Err() == nil:
		_, _ = pump(c.p.Out, c.input, c.buf)
	default:
		if c.reportFault(job, err); err == errTruncated {
			c.p.Abort(1)
		}
	}
	return err == nil
}

func (c *gzip) copiesPlainData(job *conversion) bool {
	return c.force && (c.toStdout || job.target == "") && !c.list && !c.test
}

func (c *gzip) reportFault(job *conversion, err error) {
	c.p.WriteStderr("\n")
	c.p.Errorf("%s: %v", job.name, err)
}

// mustCopy converts all of the input. On failure it discards file, if there is one, and ends the process.
func (c *gzip) mustCopy(job *conversion, out io.Writer, file *newFile) {
	var err, writeErr error
	if c.decompress {
		err, writeErr = pump(out, &c.reader, c.buf)
	} else {
		err, writeErr = c.compress(job, out)
	}
	if file != nil && err == nil && writeErr == nil {
		writeErr = file.commit()
	} else if file != nil {
		file.discard()
	}
	if writeErr != nil {
		job.name, err = job.target, writeErr
	}
	switch {
	case err != nil:
		c.reportFault(job, err)
		c.p.Abort(1)
	case !c.decompress:
	case c.copiesPlainData(job):
		_, _ = pump(out, c.input, c.buf)
	case !c.reader.skipPadding():
		if !c.quiet {
			c.p.WriteStderr("\n")
		}
		c.warn(job.name + ": decompression OK, trailing garbage ignored")
	}
}

func (c *gzip) compress(job *conversion, out io.Writer) (readErr, writeErr error) {
	var h gzipHeader
	if !c.omitName && job.stat.Mode.IsRegular() {
		h.mtime = job.stat.Mtime / int64(time.Second)
	}
	if !c.omitName && job.target != "" {
		h.name = pathname.Base(job.name)
	}
	if c.writer == nil {
		c.writer = new(gzipWriter)
	}
	c.writer.reset(out, h, c.level)
	if readErr, writeErr = pump(c.writer, job.in, c.buf); readErr == nil && writeErr == nil {
		writeErr = c.writer.Close()
	}
	return readErr, writeErr
}

// replace writes the target, and only when that is whole removes the input.
func (c *gzip) replace(job *conversion) {
	existing, err := c.p.Lstat(job.target)
	switch {
	case err != nil:
	case existing.Mode.IsDir() && c.force:
		c.p.Errorf("%s: %v", job.target, abi.EISDIR)
		return
	case existing.SameFile(job.stat) || job.target == job.name:
		c.p.Errorf("%s and %s are the same file", job.name, job.target)
		return
	}
	file, err := createFile(c.p, job.target, 0o600, c.force)
	if err == abi.EEXIST {
		c.p.Warn(job.target + " already exists;\tnot overwritten")
		c.passOver()
		return
	} else if err != nil {
		c.p.Errorf("%s: %v", job.target, err)
		return
	}
	c.mustCopy(job, file, file)
	if err := errors.Join(c.p.Chmod(job.target, job.stat.Mode&0o777), c.p.Chtimes(job.target, job.stat.Atime, job.stat.Mtime, false)); err != nil {
		c.warn(job.target + ": " + err.Error())
	}
	if !c.keep {
		if err := c.p.Unlink(job.name); err != nil {
			c.warn(job.name + ": " + err.Error())
		}
	}
	c.report(job, job.target)
}
