package archive

import (
	"fmt"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// gzipSizes are the sizes of compressed data, of the headers within it, and of what it holds.
type gzipSizes struct{ packed, overhead, plain int64 }

// gzipListing is the totals of -l. As in GNU's, the overhead is that of the last file alone.
type gzipListing struct {
	gzipSizes
	begun bool
}

func (s gzipSizes) saving() string {
	var percent float64
	if s.plain > 0 {
		percent = 100 * float64(s.plain-s.packed+s.overhead) / float64(s.plain)
	}
	return fmt.Sprintf("%5.1f%%", percent)
}

func (c *gzip) sizes(job *conversion) gzipSizes {
	switch {
	case !c.decompress:
		return gzipSizes{c.writer.out.n, c.writer.overhead, c.writer.data.size}
	case c.reader.manyMembers:
		return gzipSizes{job.read.n, 0, c.reader.size}
	}
	return gzipSizes{job.read.n, c.reader.overhead, c.reader.size}
}

func (c *gzip) report(job *conversion, target string) {
	switch {
	case !c.verbose, job.target == "" && c.decompress:
	case job.target == "":
		c.p.WriteStderr(c.sizes(job).saving() + "\n")
	case c.keep:
		c.p.WriteStderr(job.name + ":\t" + c.sizes(job).saving() + " -- created " + target + "\n")
	default:
		c.p.WriteStderr(job.name + ":\t" + c.sizes(job).saving() + " -- replaced with " + target + "\n")
	}
}

const verboseHeading = "method  crc     date  time  "

func (c *gzip) printEntry(job *conversion) {
	out := c.p.Out
	if !c.listing.begun && !c.quiet {
		if c.verbose {
			out.WriteString(verboseHeading)
		}
		out.Printf("%19s %19s  ratio uncompressed_name\n", "compressed", "uncompressed")
	}
	if c.verbose {
		out.Printf("defla %08x %s ", c.reader.member.crc, time.Unix(0, job.stat.Mtime).In(mustZone(c.p)).Format("Jan _2 15:04"))
	}
	sizes, name := c.sizes(job), job.target
	if name == "" {
		name = "stdout"
	}
	sizes.print(out, name)
	c.listing = gzipListing{gzipSizes{c.listing.packed + sizes.packed, sizes.overhead, c.listing.plain + sizes.plain}, true}
}

func (c *gzip) printTotals() {
	if c.quiet || c.listing.plain == 0 {
		return
	}
	if c.verbose {
		c.p.Out.WriteString(strings.Repeat(" ", len(verboseHeading)))
	}
	c.listing.print(c.p.Out, "(totals)")
}

func (s gzipSizes) print(out *command.Writer, name string) {
	out.Printf("%19d %19d %s %s\n", s.packed, s.plain, s.saving(), name)
}

// mustZone returns the process's time zone, or ends it if that is not supported.
func mustZone(p *command.Proc) *time.Location {
	now, err := dates.Now(p)
	if err != nil {
		p.Abort(p.Conclude(err))
	}
	return now.Location()
}
