package files

import (
	"errors"
	"fmt"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/dates"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// touch sets the times of files, and makes those that are missing.
type touch struct {
	access, modify, noCreate, noFollow bool
	date, stamp, reference             string
	hasDate, hasStamp, hasReference    bool
}

func (c *touch) Declare(d *command.Decl) {
	d.Usage("[OPTION]... FILE...", "Set the times of each FILE to now, and make it if it is missing.")
	d.Flag("-a", "set only the time of access").On(&c.access)
	d.Flag("-m", "set only the time of modification").On(&c.modify)
	d.Flag("--time=WORD", "-a for atime, access or use; -m for mtime or modify").Func(func(value string) error {
		i, err := command.Choose("--time", value, "atime", "access", "use", "mtime", "modify")
		c.access, c.modify = c.access || i < 3, c.modify || i >= 3
		return err
	})
	d.Flag("-c, --no-create", "make no file").On(&c.noCreate)
	d.Flag("-d, --date=STRING", "use this date, spelled as for date -d").String(&c.date).On(&c.hasDate)
	d.Flag("-t STAMP", "use [[CC]YY]MMDDhhmm[.ss]").String(&c.stamp).On(&c.hasStamp)
	d.Flag("-r, --reference=FILE", "use the times of FILE").String(&c.reference).On(&c.hasReference)
	d.Flag("-h, --no-dereference", "change a symbolic link, not its target").On(&c.noFollow)
	d.Flag("-f", "no effect")
	d.Note("Times are kept within the years 1678 to 2262.")
}

func (c *touch) Run(p *command.Proc) error {
	atime, mtime, err := c.times(p)
	if err != nil {
		return err
	}
	if len(p.Args) == 0 {
		return command.Usagef("missing file operand")
	}
	if c.access && !c.modify {
		mtime = abi.KeepTime
	} else if c.modify && !c.access {
		atime = abi.KeepTime
	}
	for _, path := range p.Args {
		c.touch(p, path, atime, mtime)
	}
	return nil
}

func (c *touch) times(p *command.Proc) (atime, mtime int64, err error) {
	if c.hasStamp && (c.hasDate || c.hasReference) {
		return 0, 0, command.Usagef("cannot specify times from more than one source")
	}
	atime = time.Now().UnixNano()
	mtime = atime
	if c.hasReference {
		stat, err := statOf(p, c.reference, !c.noFollow)
		if err != nil {
			return 0, 0, fmt.Errorf("failed to get attributes of %s: %w", quote(c.reference), err)
		}
		atime, mtime = stat.Atime, stat.Mtime
	}
	if !c.hasDate && !c.hasStamp {
		return atime, mtime, nil
	}
	now, err := dates.Now(p)
	if err != nil {
		return 0, 0, err
	}
	parse, text := dates.Parse, c.date
	if c.hasStamp {
		parse, text = dates.ParseStamp, c.stamp
	}
	for _, t := range [...]*int64{&atime, &mtime} {
		parsed, err := parse(text, time.Unix(0, *t).In(now.Location()))
		if err != nil {
			return 0, 0, errors.New("invalid date format " + command.QuoteValue(text))
		}
		*t = dates.FileTime(parsed)
	}
	return atime, mtime, nil
}

func (c *touch) touch(p *command.Proc, path string, atime, mtime int64) {
	if path == "-" {
		path = "/dev/stdout"
	}
	var openErr error
	if !c.noCreate && !c.noFollow {
		var fd abi.FD
		if fd, openErr = p.Open(path, abi.OpenWrite|abi.OpenCreate, 0o666); openErr == nil {
			p.Close(fd)
		}
	}
	switch err := p.Chtimes(path, atime, mtime, !c.noFollow); {
	case err == nil || err == abi.ENOENT && c.noCreate:
	case openErr != nil && openErr != abi.EISDIR:
		succeeded(p, openErr, "cannot touch", path)
	case !isStream(p, path):
		succeeded(p, err, "setting times of", path)
	}
}

// isStream reports whether path is a device or a pipe, whose times are not kept.
func isStream(p *command.Proc, path string) bool {
	stat, err := p.Stat(path)
	return err == nil && (stat.Mode.Type() == abi.ModeChar || stat.Mode.Type() == abi.ModeFIFO)
}
