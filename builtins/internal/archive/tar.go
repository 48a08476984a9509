package archive

import (
	tarfile "archive/tar"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/quoting"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// tar makes, lists and unpacks archives.
type tar struct {
	tarOptions

	p          *command.Proc
	buf        []byte
	listing    *command.Writer
	ownerWidth int // of the owner and the size together in a long listing, which only grows
	warned     map[string]bool
}

const tarFailure = 2

func tarUsage(message string) error {
	return command.Exitf(tarFailure, "%s\nTry 'tar --help' or 'tar --usage' for more information.", message)
}

func escaped(name string) string { return quoting.Escape.Quote(name, "") }

// cannot words the failure of an action on a file.
func cannot(name, action string, err error) error {
	return fmt.Errorf("%s: Cannot %s: %w", quoting.Escape.Quote(name, ":"), action, err)
}

func (c *tar) Run(p *command.Proc) error {
	c.p, c.buf, c.listing, c.ownerWidth, c.warned = p, p.Borrow(), p.Out, 19, map[string]bool{}
	if err := c.settle(p); err != nil {
		return err
	}
	if c.toStdout && c.mode == 'x' || c.file == "-" && c.writes() {
		c.listing = p.NewWriter(abi.Stderr)
	}
	err := c.readNameLists()
	switch {
	case err != nil:
	case c.writes():
		err = c.write()
	default:
		err = c.read()
	}
	switch {
	case err != nil:
		p.Warn(err.Error())
		return errors.New("Error is not recoverable: exiting now")
	case p.Status == tarFailure:
		p.Warn("Exiting with failure status due to previous errors")
	}
	return nil
}

// relativeName removes the part of a name that would lead outside a directory, and says so once.
func (c *tar) relativeName(name, what string) string {
	if c.absolute {
		return name
	}
	cut, at := 0, 0
	for component := range strings.SplitAfterSeq(name, "/") {
		if at += len(component); component == ".." || component == "../" || component == "/" && cut == at-1 {
			cut = at
		}
	}
	if cut == 0 {
		return name
	}
	if message := "Removing leading `" + name[:cut] + "' from " + what; !c.warned[message] {
		c.warned[message] = true
		c.p.Warn(message)
	}
	if cut == len(name) {
		return "."
	}
	return name[cut:]
}

// show lists a member by name, in as much detail as was asked for.
func (c *tar) show(h *tarfile.Header, name string) {
	switch c.verbosity {
	case 0:
		return
	case 1:
		c.listing.WriteString(escaped(name) + "\n")
	default:
		c.showDetails(c.listing, h, name)
	}
	if c.listing != c.p.Out {
		c.p.Out.Flush()
		c.listing.Flush()
	}
}

func (c *tar) showDetails(out io.Writer, h *tarfile.Header, name string) {
	mode := filemode.Append(nil, abi.Mode(h.Mode).Perm())
	if mode[0] = '-'; h.Typeflag >= tarfile.TypeLink && h.Typeflag <= tarfile.TypeCont {
		mode[0] = "hlcbdpC"[h.Typeflag-tarfile.TypeLink]
	}
	owner := c.ownerName(h.Uname, h.Uid) + "/" + c.ownerName(h.Gname, h.Gid)
	size, name, layout := fmt.Sprint(h.Size), escaped(name), "2006-01-02 15:04"
	switch h.Typeflag {
	case tarfile.TypeSymlink:
		name += " -> " + escaped(h.Linkname)
	case tarfile.TypeLink:
		name += " link to " + escaped(h.Linkname)
	case tarfile.TypeChar, tarfile.TypeBlock:
		size = fmt.Sprintf("%d,%d", h.Devmajor, h.Devminor)
	}
	if c.fullTime {
		layout += ":05.999999999"
	}
	zone := time.UTC
	if !c.utc {
		zone = mustZone(c.p)
	}
	c.ownerWidth = max(c.ownerWidth, len(owner)+1+len(size))
	_, _ = fmt.Fprintf(out, "%s %s%*s %s %s\n", mode, owner, c.ownerWidth-len(owner), size, h.ModTime.In(zone).Format(layout), name)
}

func (c *tar) ownerName(name string, id int) string {
	if name == "" || c.numericOwner {
		return fmt.Sprint(id)
	}
	return name
}
