package apply

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/changes"
	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/diff"
)

// result is a file as the patches leave it. Its mode is zero if it is gone.
type result struct {
	mode repo.Mode
	data []byte
}

// tryAll works out every result in memory, and reports whether all the edits fit.
func (c *apply) tryAll(edits []edit) bool {
	ok := true
	for i := range edits {
		if c.verbose {
			c.g.WriteStderr("Checking patch " + c.title(&edits[i]) + "...\n")
		}
		if err := c.try(&edits[i]); err != nil {
			c.g.Error(err.Error())
			ok, edits[i].failed = false, true
		}
	}
	return ok
}

func (c *apply) title(e *edit) string {
	if e.from != "" && e.from != e.name() {
		return c.r.Quote(e.from) + " => " + c.r.Quote(e.to)
	}
	return c.r.Quote(e.name())
}

// mode returns what is at a path now, with the edits so far.
func (c *apply) mode(name string) repo.Mode {
	if r, ok := c.results[name]; ok {
		return r.mode
	}
	stat, _ := c.g.Lstat(c.r.Abs(name))
	return modeOf(stat.Mode)
}

func (c *apply) checkPath(name string) error {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part == "." || part == ".." || strings.EqualFold(part, ".git") {
			c.g.Error("invalid path '" + name + "'")
			c.g.Abort(cli.StatusFatal)
		}
	}
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		if c.mode(dir) == repo.ModeSymlink {
			return errors.New("affected file '" + name + "' is beyond a symbolic link")
		}
	}
	return nil
}

func (c *apply) try(e *edit) error {
	if err := cmp.Or(c.checkPath(e.name()), c.checkPath(cmp.Or(e.from, e.to))); err != nil {
		return err
	}
	if _, ids, _ := bytes.Cut(e.Preamble, []byte("\nindex ")); e.Binary && bytes.IndexByte(ids, '.') != repo.HexSize {
		c.g.Error("cannot apply binary patch to '" + cmp.Or(e.from, e.to) + "' without full index line")
		return errors.New(cmp.Or(e.from, e.to) + ": patch does not apply")
	}
	if e.Binary || modeOf(e.New.Mode) == repo.ModeSubmodule {
		repo.DieUnsupported("the binary or submodule patch of "+e.name(), "skip it with --exclude")
	}
	if !e.Git && len(e.Hunks) == 1 && e.Hunks[0].Old.Len() == 0 && c.mode(e.from) == 0 {
		e.from = ""
	}
	before, err := c.load(e)
	if err != nil {
		return err
	}
	if mode := c.mode(e.to); e.to != "" && e.to != e.from && mode != 0 && mode != repo.ModeTree {
		return errors.New(e.to + ": already exists in working directory")
	}
	after := result{mode: cmp.Or(before.mode, repo.ModeFile)}
	if e.New.Mode != 0 && (e.New.Mode != e.Old.Mode || e.from == "") {
		after.mode = modeOf(e.New.Mode)
	}
	var fits bool
	if after.data, fits = c.patch(e, before.data); fits && e.to == "" && len(after.data) > 0 {
		c.g.Error("removal patch leaves file contents")
		fits = false
	}
	if !fits {
		return errors.New(cmp.Or(e.from, e.to) + ": patch does not apply")
	}
	if e.from != "" && !e.Copy {
		c.results[e.from] = result{}
	}
	if e.to != "" {
		c.results[e.to] = after
	}
	return nil
}

// load returns the file that an edit starts from. A copy is of the file as it was at first.
func (c *apply) load(e *edit) (result, error) {
	if r, ok := c.results[e.from]; e.from == "" || ok && r.mode != 0 && !e.Copy && !e.Rename {
		return r, nil
	} else if ok && !e.Copy && !e.Rename {
		return r, errors.New("path " + e.from + " has been renamed/deleted")
	}
	stat, err := c.g.Lstat(c.r.Abs(e.from))
	r := result{mode: modeOf(stat.Mode)}
	if err == nil {
		r.data, err = c.r.ReadRaw(e.from, r.mode)
	}
	if err != nil {
		return r, fmt.Errorf("%s: %w", e.from, err)
	}
	if want := cmp.Or(modeOf(e.Old.Mode), r.mode); !want.SameKind(r.mode) {
		return r, errors.New(e.from + ": wrong type")
	} else if want != r.mode {
		c.r.Warn(e.from + " has type " + r.mode.String() + ", expected " + want.String())
	}
	expectsCR := slices.ContainsFunc(e.Hunks, func(h patchfile.Hunk) bool {
		return slices.ContainsFunc(h.Lines, func(l patchfile.Line) bool { return l.Op != diff.Insert && bytes.HasSuffix(l.Text, []byte("\r\n")) })
	})
	if r.mode.IsRegular() && !expectsCR {
		r.data = c.r.ToGit(e.from, r.data)
	}
	return r, nil
}

// line is a line of a file. No hunk may touch one that another has written.
type line struct {
	text    []byte
	patched bool
}

func (c *apply) patch(e *edit, data []byte) (out []byte, fits bool) {
	var lines []line
	for text := range bytes.Lines(data) {
		lines = append(lines, line{text: text})
	}
	for n, h := range e.Hunks {
		h = c.mended(e, h)
		at := c.locate(e, lines, h)
		if at < 0 {
			if c.reportMisfit(e, h); !c.reject {
				return nil, false
			}
			e.misfits = append(e.misfits, n)
			continue
		}
		if offset := at - max(h.New.Start, 0); c.verbose && offset != 0 {
			c.g.WriteStderr(fmt.Sprintf("Hunk #%d succeeded at %d (offset %s).\n", n+1, at+1, changes.Plural(offset, "line")))
		}
		want, surplus := expected(h), 0
		if at+len(want) == len(lines) {
			surplus = c.checkEnd(e, n)
		}
		// Context that fits only once it is mended is written so.
		mendsContext := c.fixes() && !slices.EqualFunc(lines[at:at+len(want)], want, c.same)
		var written []line
		end := at
		for _, l := range h.Lines {
			if l.Op == diff.Keep {
				if l.Text = lines[end].text; mendsContext {
					l.Text, _ = e.rules.Mend(l.Text)
				}
			}
			if l.Op != diff.Delete {
				written = append(written, line{l.Text, true})
			}
			if l.Op != diff.Insert {
				end++
			}
		}
		lines = slices.Replace(lines, at, end, written[:len(written)-surplus]...)
	}
	for _, l := range lines {
		out = append(out, l.text...)
	}
	return out, true
}

func expected(h patchfile.Hunk) (lines [][]byte) {
	for _, l := range h.Lines {
		if l.Op != diff.Insert {
			lines = append(lines, l.Text)
		}
	}
	return lines
}

func (c *apply) reportMisfit(e *edit, h patchfile.Hunk) {
	if c.verbose {
		c.g.Error("while searching for:\n" + string(bytes.Join(expected(h), nil)))
	}
	c.g.Error(fmt.Sprintf("patch failed: %s:%d", cmp.Or(e.from, e.to), h.Old.Start+min(h.Old.Len(), 1)))
}

// locate returns the nearest line at which a hunk fits, or -1. A hunk for the first line must be at
// the start, and one without context after it at the end.
func (c *apply) locate(e *edit, lines []line, h patchfile.Hunk) int {
	same := func(l line, want []byte) bool {
		return c.same(l, want) || !l.patched && c.sameOnceMended(e, l.text, want)
	}
	want := expected(h)
	_, trailing := h.Context()
	first := h.Old.Start + min(h.Old.Len(), 1) // as the header has it
	atStart, atEnd := first == 0 || first == 1 && !c.zero, trailing == 0 && !c.zero
	last := len(lines) - len(want)
	start := min(max(h.New.Start, 0), len(lines))
	for distance := range len(lines) + 1 {
		for _, at := range [...]int{start + distance, start - distance} {
			if at >= 0 && at <= last && (!atStart || at == 0) && (!atEnd || at == last) && slices.EqualFunc(lines[at:at+len(want)], want, same) {
				return at
			}
		}
	}
	return -1
}

func (c *apply) same(l line, want []byte) bool {
	return !l.patched && (bytes.Equal(l.text, want) || c.loose && slices.EqualFunc(bytes.Fields(l.text), bytes.Fields(want), bytes.Equal))
}

func (c *apply) writeAll() {
	names := slices.Sorted(maps.Keys(c.results))
	// A filter ends the command, so all conversions come before the first write.
	for _, name := range names {
		if r := c.results[name]; r.mode.IsRegular() {
			c.results[name] = result{r.mode, c.r.FromGit(name, r.data)}
		}
	}
	// Files go last, unless they are in the way, so that a failure loses as little as it can.
	inTheWay := func(name string) bool {
		return slices.ContainsFunc(names, func(other string) bool {
			return strings.HasPrefix(other, name+"/") || strings.HasPrefix(name, other+"/")
		})
	}
	for phase := range 3 {
		for _, name := range names {
			var err error
			if r := c.results[name]; r.mode != 0 && phase == 1 {
				err = c.create(name, r)
			} else if r.mode == 0 && phase != 1 && inTheWay(name) == (phase == 0) {
				err = c.remove(name)
			}
			if err != nil {
				repo.Dief("unable to write file '%s': %v", name, err)
			}
		}
	}
}

func (c *apply) remove(name string) error {
	if err := c.g.Unlink(c.r.Abs(name)); err != nil && !errors.Is(err, abi.ENOENT) {
		return err
	}
	for dir := path.Dir(name); dir != "." && dir+"/" != c.r.Prefix && c.g.Rmdir(c.r.Abs(dir)) == nil; {
		dir = path.Dir(dir)
	}
	return nil
}

// create writes a file beside its place, and then moves it there.
func (c *apply) create(name string, r result) error {
	for i := range len(name) {
		if name[i] == '/' {
			_ = c.g.Mkdir(c.r.Abs(name[:i]), 0o777) // the write reports a directory that is missing
		}
	}
	draft := c.r.Abs(fmt.Sprint(name, "~", c.g.PID))
	if r.mode == repo.ModeSymlink {
		if err := c.g.Symlink(string(r.data), draft); err != nil {
			return err
		}
		return c.g.Rename(draft, c.r.Abs(name))
	}
	fd, err := c.g.Open(draft, abi.OpenWrite|abi.OpenCreate|abi.OpenExclusive, 0o666|abi.Mode(r.mode)&0o111)
	if err != nil {
		return err
	}
	_, err = c.g.Write(fd, r.data)
	if err = cmp.Or(err, c.g.Close(fd)); err == nil {
		err = c.g.Rename(draft, c.r.Abs(name))
	}
	if err != nil {
		_ = c.g.Unlink(draft)
	}
	return err
}
