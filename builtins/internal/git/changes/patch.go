package changes

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/diff"
)

const noFile = "/dev/null"

func (d *Differ) isBinary(s *Side, data []byte) bool {
	if !s.Mode.IsRegular() {
		return false
	}
	switch driver := d.r.Attrs(s.Path).Get("diff"); driver {
	case repo.AttrUnspecified:
		return repo.IsBinary(data) || len(data) > d.r.Config.Int("core.bigfilethreshold", 512<<20)
	case repo.AttrSet, repo.AttrUnset:
		return driver == repo.AttrUnset
	default:
		return d.r.Config.Bool("diff."+string(driver)+".binary", repo.IsBinary(data))
	}
}

func (d *Differ) eitherBinary(c *Change, before, after []byte) bool {
	return !d.text && (d.isBinary(&c.Old, before) || d.isBinary(&c.New, after))
}

func (d *Differ) patchID(id repo.ID) string {
	if d.fullIndex {
		return id.String()
	}
	return d.r.Abbrev(id, d.Abbrev)
}

// label returns the name of a side, with its prefix.
func (d *Differ) label(s *Side, which int) string {
	return d.r.Quote(d.prefixes[which] + strings.TrimPrefix(d.name(s), "/"))
}

func (d *Differ) appendPatch(b []byte, c Change) []byte {
	switch c.Status {
	case Unmerged:
		return append(b, "* Unmerged path "+d.name(&c.New)+"\n"...)
	case TypeChanged:
		b = d.appendPatch(b, Change{Old: c.Old, New: Side{Path: c.New.Path}, Status: Deleted})
		return d.appendPatch(b, Change{Old: Side{Path: c.Old.Path}, New: c.New, Status: Added})
	}
	if (c.Old.Mode == repo.ModeSubmodule || c.New.Mode == repo.ModeSubmodule) && d.submoduleFormat != "" && d.submoduleFormat != "short" {
		repo.DieOfSetting("diff.submodule", "short")
	}
	start := len(b)
	b = d.appendHeader(b, &c)
	if d.id(&c.Old) == d.id(&c.New) && c.New.Mode != repo.ModeSubmodule || c.Status == Deleted && d.omitDeleted {
		return b
	}
	from, to := d.label(&c.Old, 0), d.label(&c.New, 1)
	if c.Old.Mode == 0 {
		from = noFile
	} else if c.New.Mode == 0 {
		to = noFile
	}
	d.warnOfConversion(&c.New)
	before, after := d.content(&c.Old), d.content(&c.New)
	if d.eitherBinary(&c, before, after) {
		if d.binary {
			repo.DieUnsupported("a binary patch for "+c.New.Path, "leave out --binary, or "+repo.UseHostGit)
		}
		return append(b, "Binary files "+from+" and "+to+" differ\n"...)
	}
	script := diff.Compare(before, after, d.lines)
	hunks := script.Hunks()
	if len(hunks) == 0 {
		if c.Status == Modified && c.Old.Mode == c.New.Mode {
			return b[:start]
		}
		return b
	}
	b = appendLabel(appendLabel(b, "--- ", from), "+++ ", to)
	heading := d.heading(d.driverPath(&c))
	if d.wholeFns {
		hunks = widen(script, hunks, heading)
	}
	for i, text := range script.Headings(hunks, heading) {
		if b = hunks[i].AppendHeader(b); len(text) > 0 {
			b = append(append(b, ' '), text...)
		}
		if b = append(b, '\n'); d.words != noWords {
			b = d.appendWords(b, d.wordOf(&c), script, hunks[i])
		} else {
			b = d.appendLines(b, script, hunks[i])
		}
	}
	return b
}

// driverPath returns the path whose diff driver counts: the old one, if that has a driver.
func (d *Differ) driverPath(c *Change) string {
	if c.Old.Path != c.New.Path && d.r.Attrs(c.Old.Path).Get("diff") == repo.AttrUnspecified {
		return c.New.Path
	}
	return c.Old.Path
}

func (d *Differ) appendLines(b []byte, script *diff.Script, h diff.Hunk) []byte {
	for op, line := range script.Lines(h) {
		if !d.bareBlanks || op != diff.Keep || line[0] != '\n' {
			b = append(b, byte(op))
		}
		if b = append(b, line...); b[len(b)-1] != '\n' {
			b = append(b, "\n"+diff.NoNewline...)
		}
	}
	return b
}

// warnOfConversion says where git would have run a program, or will change line endings.
func (d *Differ) warnOfConversion(s *Side) {
	if !s.Mode.IsRegular() || s.loaded {
		return
	}
	driver := "diff." + string(d.r.Attrs(s.Path).Get("diff"))
	external, unrun := d.External && !d.noExternal, ""
	switch {
	case external && d.r.Config.String(driver+".command") != "", !d.Plumbing && !d.noTextconv && d.r.Config.String(driver+".textconv") != "":
		unrun = driver
	case external && cmp.Or(d.r.Proc().Getenv("GIT_EXTERNAL_DIFF"), d.r.Config.String("diff.external")) != "":
		unrun = "diff.external"
	}
	if unrun != "" {
		d.r.Warn("nacre does not run the program of " + unrun + "; this compares the bytes of '" + s.Path + "'")
	}
	if s.ID.IsZero() {
		data, _ := d.r.ReadRaw(s.Path, s.Mode)
		d.r.WarnOfEndings(s.Path, data)
	}
}

func appendLabel(b []byte, mark, label string) []byte {
	if b = append(append(b, mark...), label...); strings.Contains(label, " ") {
		b = append(b, '\t')
	}
	return append(b, '\n')
}

func (d *Differ) appendHeader(b []byte, c *Change) []byte {
	b = append(b, "diff --git "+d.label(&c.Old, 0)+" "+d.label(&c.New, 1)+"\n"...)
	mode := ""
	switch {
	case c.Old.Mode == 0:
		b = append(b, "new file mode "+c.New.Mode.String()+"\n"...)
	case c.New.Mode == 0:
		b = append(b, "deleted file mode "+c.Old.Mode.String()+"\n"...)
	case c.Old.Mode != c.New.Mode:
		b = append(b, "old mode "+c.Old.Mode.String()+"\nnew mode "+c.New.Mode.String()+"\n"...)
	default:
		mode = " " + c.Old.Mode.String()
	}
	if c.moved() {
		b = fmt.Appendf(b, "similarity index %d%%\n%s from %s\n%[2]s to %[4]s\n", c.Similarity, c.verb(), d.r.Quote(d.name(&c.Old)), d.r.Quote(d.name(&c.New)))
	}
	if before, after := d.id(&c.Old), d.id(&c.New); before != after {
		b = append(b, "index "+d.patchID(before)+".."+d.patchID(after)+mode+"\n"...)
	}
	return b
}
