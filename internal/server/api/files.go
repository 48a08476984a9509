package api

import (
	"bufio"
	"io"
	"net/http"
	"path"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/internal/server/transfer"
	"github.com/nacre-sh/nacre/internal/size"
)

// transferMemory is about what a transfer holds in buffers, gzip's and the connection's included.
const transferMemory = 256 << 10

// path is the place in the sandbox that the URL names.
func (c *call) path() string { return path.Clean("/" + c.r.PathValue("path")) }

// transfer charges for buffers, and calls move with the shell as get gives it.
func (c *call) transfer(get func() (*fleet.Hold, error), move func(*fleet.Hold) error) error {
	release, err := c.share.Hold(c.ctx, transferMemory)
	if err != nil {
		return err
	}
	defer release()
	hold, err := get()
	if err != nil {
		return err
	}
	defer hold.Release()
	return move(hold)
}

// download answers with what write produces. An error that comes early still gets its own status.
func (c *call) download(contentType string, write func(io.Writer) error) error {
	c.w.Header().Set("Content-Type", contentType)
	c.w.Header().Set("X-Content-Type-Options", "nosniff")
	buffered := bufio.NewWriterSize(whileWanted{c}, 32<<10)
	if err := write(buffered); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil || c.w.status != 0 {
		return err
	}
	c.w.WriteHeader(http.StatusOK)
	return nil
}

// whileWanted reads and writes the bodies of a call until its context ends.
type whileWanted struct{ c *call }

func (w whileWanted) Write(b []byte) (int, error) {
	if err := w.c.ctx.Err(); err != nil {
		return 0, err
	}
	return w.c.w.Write(b)
}

func (w whileWanted) Read(b []byte) (int, error) {
	if err := w.c.ctx.Err(); err != nil {
		return 0, err
	}
	return w.c.stream.Read(b)
}

func readFile(c *call) error {
	return c.transfer(c.observe, func(hold *fleet.Hold) error {
		f, err := transfer.Open(controlsOf(hold).Tree, c.path())
		if err != nil {
			return err
		}
		defer f.Close()
		c.w.Header().Set("Content-Length", strconv.FormatInt(f.Size(), 10))
		return c.download("application/octet-stream", func(w io.Writer) error {
			_, err := io.Copy(w, f)
			return err
		})
	})
}

func exportTar(c *call) error {
	return c.transfer(c.acquire, func(hold *fleet.Hold) error {
		return c.download("application/x-tar", func(w io.Writer) error { return transfer.Export(controlsOf(hold).Tree, c.path(), w) })
	})
}

func writeFile(c *call) error {
	return c.upload(c.fileLimits().Bytes, func(hold *fleet.Hold, body io.Reader) error {
		if strings.HasSuffix(c.r.URL.Path, "/") {
			return problemf(invalidRequest, "the path ends in a slash; add the file's name")
		}
		return transfer.WriteFile(controlsOf(hold).Tree, c.path(), body)
	})
}

func importTar(c *call) error {
	limits := c.fileLimits()
	return c.upload(limits.MaxArchive(), func(hold *fleet.Hold, body io.Reader) error {
		return transfer.Import(controlsOf(hold).Tree, c.path(), body, limits)
	})
}

func (c *call) fileLimits() transfer.Limits {
	limits := c.tenant().Policy.Limits.WithDefaults()
	return transfer.Limits{Bytes: limits.FileBytes, Entries: limits.FileEntries}
}

// upload has write store a body of at most limit bytes, and commits.
func (c *call) upload(limit int64, write func(*fleet.Hold, io.Reader) error) error {
	tooLong := problemf(tooLarge, "the body is too large for the limit of %s on a shell's files; send less", size.Format(c.fileLimits().Bytes))
	if c.r.ContentLength > limit {
		return tooLong
	}
	if encoding := c.r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" || c.r.Header.Get("Content-Range") != "" {
		return problemf(invalidRequest, "Content-Encoding and Content-Range are not supported; send the whole file as it is")
	}
	return c.transfer(c.acquire, func(hold *fleet.Hold) error {
		if err := write(hold, &bounded{whileWanted{c}, limit, tooLong}); err != nil {
			return err
		}
		if err := hold.Commit(c.ctx); err != nil {
			return err
		}
		return c.replyEmpty()
	})
}

// bounded fails with tooLong once it has read more than left bytes.
type bounded struct {
	io.Reader
	left    int64
	tooLong error
}

func (b *bounded) Read(p []byte) (int, error) {
	n, err := b.Reader.Read(p)
	if b.left -= int64(n); b.left < 0 {
		return 0, b.tooLong
	}
	return n, err
}
