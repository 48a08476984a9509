package compare

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/diff"
)

// fileJob applies one file's part of a patch.
type fileJob struct {
	*patcher
	file *patchfile.File
	// damage is the syntax error that follows the file's hunks, and cutShort says that half a line does.
	damage   error
	cutShort bool

	source, dest string
	mode         abi.Mode // the source's; zero if it does not exist
	target       *patchfile.Target
	refused      []string // names that have been reported as unsafe

	reversed, skipped bool
	// inexact says that some hunk failed, or was not just where and as it should be.
	inexact bool
	rejects []patchfile.Hunk
}

func newFileJob(s *patcher, file *patchfile.File) *fileJob {
	return &fileJob{patcher: s, file: file, reversed: s.reverse, target: patchfile.NewTarget(nil)}
}

func (j *fileJob) run() error {
	// The renames and copies of one git diff all read the files as they were before it.
	if !j.file.Git || j.disk.holds(j.side(1).Name, !j.moves()) || !j.moves() && j.disk.holds(j.side(0).Name, true) {
		if err := j.disk.flush(); err != nil {
			return err
		}
	}
	j.chooseFile()
	j.introduce()
	if !j.skipped {
		if err := j.open(); err != nil {
			return err
		}
	}
	for i, h := range j.file.Hunks {
		if j.cutShort && j.damage == nil && i == len(j.file.Hunks)-1 {
			j.say(endsMidLine)
		}
		j.applyHunk(i+1, h)
	}
	if j.damage != nil {
		if j.cutShort {
			j.say(endsMidLine)
		}
		return fatalf("%w\n", j.damage)
	}
	if j.skipped {
		j.p.Status = statusDiffers
	} else {
		j.store()
	}
	return j.reportRejects()
}

func (j *fileJob) moves() bool { return j.file.Rename || j.file.Copy }

func (j *fileJob) isLink() bool { return cmp.Or(j.file.Old.Mode, j.file.New.Mode).IsSymlink() }

// refuse skips the patch, and says why.
func (j *fileJob) refuse(format, name string) error {
	j.say(format, shellQuote(name))
	j.skipped = true
	return nil
}

// open reads the file to patch, unless there is a reason to leave it alone.
func (j *fileJob) open() error {
	j.dest = cmp.Or(j.output, j.source)
	if j.moves() && j.output == "" {
		if name := j.side(1).Name; name != "" && j.isSafe(name) {
			j.dest = name
		} else {
			j.dest = ""
			return j.refuse("Cannot rename or copy %s without two valid file names\n", j.source)
		}
	}
	for _, name := range [...]string{j.source, j.dest} {
		if name != j.operand && name != j.output && j.disk.escapes(name) {
			j.dest, j.file.Hunks = "", nil
			return j.refuse("Invalid file name %s -- skipping patch\n", name)
		}
	}
	stat, err := j.p.Lstat(j.source)
	j.mode = stat.Mode
	switch {
	case err == nil && j.isLink() && !j.mode.IsSymlink():
		return j.refuse("File %s is not a symbolic link -- refusing to patch\n", j.source)
	case err == nil && !j.isLink() && !j.mode.IsRegular():
		return j.refuse("File %s is not a regular file -- refusing to patch\n", j.source)
	case err == nil && j.mode&0o200 == 0 && j.readOnly == readOnlyFail:
		return j.refuse("File %s is read-only; refusing to patch\n", j.source)
	case err == nil && j.mode&0o200 == 0 && j.readOnly == readOnlyWarn:
		j.say("File %s is read-only; trying to patch anyway\n", shellQuote(j.source))
	}
	if j.file.Binary {
		return j.refuse("File %s: git binary diffs are not supported.\n", j.dest)
	}
	var data []byte
	if err == nil {
		if data, err = j.disk.read(j.source, j.mode); err != nil {
			return fatalf("Can't open file %s : %w", shellQuote(j.source), err)
		}
	}
	j.target = patchfile.NewTarget(data)
	j.target.Loose = j.loose
	if err := j.checkPrerequisite(data); err != nil {
		return err
	}
	j.announce()
	return nil
}

func (j *fileJob) checkPrerequisite(data []byte) error {
	word := j.file.Prerequisite
	if word == "" || slices.ContainsFunc(bytes.Fields(data), func(field []byte) bool { return string(field) == word }) {
		return nil
	}
	switch {
	case j.force:
		j.tell("Warning: this file doesn't appear to be the %s version -- patching anyway.\n", shellQuote(word))
		return nil
	case j.batch:
		return fatalf("This file doesn't appear to be the %s version -- aborting.", shellQuote(word))
	}
	j.say("This file doesn't appear to be the %s version -- patch anyway? [n] \n", shellQuote(word))
	return fatalf("aborted")
}

func (j *fileJob) announce() {
	verb, noun, origin := "patching", "file", ""
	if j.dryRun {
		verb = "checking"
	}
	if j.isLink() {
		noun = "symbolic link"
	}
	switch {
	case j.source == j.dest && j.file.Rename:
		origin = " (already renamed from " + j.side(0).Name + ")"
	case j.source == j.dest:
	case j.file.Copy:
		origin = " (copied from " + j.source + ")"
	case j.file.Rename:
		origin = " (renamed from " + j.source + ")"
	default:
		origin = " (read from " + j.source + ")"
	}
	j.tell("%s %s %s%s\n", verb, noun, shellQuote(j.dest), origin)
	j.chat("Using Plan A...\n")
}

// facing returns h in the direction that the patch is now being applied.
func (j *fileJob) facing(h patchfile.Hunk) patchfile.Hunk {
	if j.reversed {
		return h.Reversed()
	}
	return h
}

// locate finds the place for a hunk with as little fuzz as it can. If the first hunk fits better
// backwards, the patch is likely to be reversed or applied already.
func (j *fileJob) locate(number int, h patchfile.Hunk) (at, fuzz int, found bool) {
	ahead := j.facing(h)
	for fuzz = range min(j.maxFuzz, max(ahead.Context())) + 1 {
		if at, found = j.target.Locate(ahead, fuzz); found {
			break
		}
		if j.inexact = true; number > 1 || j.force || j.reversed != j.reverse {
			continue
		}
		if at, found = j.target.Locate(ahead.Reversed(), fuzz); !found {
			continue
		}
		if j.reversed {
			j.offerToReverse("Unreversed patch detected!")
		} else {
			j.offerToReverse("Reversed (or previously applied) patch detected!")
		}
		return at, fuzz, !j.skipped
	}
	return at, fuzz, found
}

func (j *fileJob) applyHunk(number int, h patchfile.Hunk) {
	var at, fuzz int
	var found bool
	if !j.skipped {
		at, fuzz, found = j.locate(number, h)
	}
	if h = j.facing(h); !found {
		at = h.Old.Start
	}
	line, offset := at+1+j.target.Growth, j.target.Offset
	// A patch that creates a file must not just add to the top of one.
	found = found && (at > 0 || j.side(0).Presence != patchfile.Absent || j.target.Text.Len() == 0)
	if found && !j.target.Apply(h, at) {
		j.say("misordered hunks! output would be garbled\n")
		found = false
	}
	j.inexact = j.inexact || !found || offset != 0
	switch {
	case !found:
		j.reject(number, h, line)
	case j.verbose || fuzz > 0 || offset != 0:
		j.tell("Hunk #%d succeeded at %d", number, line)
		if fuzz > 0 {
			j.tell(" with fuzz %d", fuzz)
		}
		if offset != 0 {
			j.tell(" (offset %d line%s)", offset, plural(offset))
		}
		j.tell(".\n")
	}
}

func (j *fileJob) reject(number int, h patchfile.Hunk, line int) {
	switch {
	case j.skipped:
		j.chat("Hunk #%d ignored at %d.\n", number, line)
	case j.endingsDiffer(h, line-1):
		j.tell("Hunk #%d FAILED at %d (different line endings).\n", number, line)
	default:
		j.tell("Hunk #%d FAILED at %d.\n", number, line)
	}
	for _, r := range [...]*diff.Range{&h.Old, &h.New} {
		r.Start, r.End = r.Start+j.target.Growth, r.End+j.target.Growth
	}
	j.rejects = append(j.rejects, h)
}

func (j *fileJob) endingsDiffer(h patchfile.Hunk, at int) bool {
	text := &j.target.Text
	first := slices.IndexFunc(h.Lines, func(line patchfile.Line) bool { return line.Op != diff.Insert })
	if text.Len() == 0 || first < 0 {
		return false
	}
	crlf := []byte("\r\n")
	return bytes.HasSuffix(h.Lines[first].Text, crlf) != bytes.HasSuffix(text.Line(max(min(at, text.Len()-1), 0)), crlf)
}

// store hands the result to the disk.
func (j *fileJob) store() {
	result := j.target.Result()
	if j.output != "" {
		j.collected = append(j.collected, result...)
		return
	}
	before, after := j.side(0), j.side(1)
	c := change{name: j.dest, data: result, mode: j.mode, backup: j.backups.always || j.inexact && !j.backups.notIfInexact}
	c.confined = j.dest != j.operand
	if after.Mode != 0 && after.Mode != before.Mode {
		c.mode = after.Mode
	}
	switch {
	case len(result) == 0 && (j.removeEmpty || after.Presence == patchfile.Absent):
		c.action = actionRemove
		if j.dryRun {
			j.chat("Removing file %s (dry run)\n", shellQuote(j.dest))
		} else {
			j.chat("Removing file %s\n", shellQuote(j.dest))
		}
	case after.Presence == patchfile.Absent:
		j.tell("Not deleting file %s as content differs from patch\n", shellQuote(j.dest))
		j.p.Status = statusDiffers
	}
	untouched := len(j.rejects) == len(j.file.Hunks) && (c.mode == j.mode || j.mode == 0 && len(j.rejects) > 0)
	if c.action != actionRemove && untouched && !j.moves() {
		c.action = actionKeep
	}
	if j.dryRun {
		return
	}
	j.disk.queue(c)
	if j.file.Rename && j.source != j.dest {
		j.disk.queue(change{name: j.source, action: actionRemove, backup: c.backup, confined: j.source != j.operand})
	}
}

func (j *fileJob) reportRejects() error {
	if len(j.rejects) == 0 {
		return nil
	}
	j.p.Status = statusDiffers
	fate := "FAILED"
	if j.skipped {
		fate = "ignored"
	}
	j.say("%d out of %d hunk%s %s", len(j.rejects), len(j.file.Hunks), plural(len(j.file.Hunks)), fate)
	if j.dest == "" || j.rejectName == "-" || j.dryRun {
		j.say("\n")
		return nil
	}
	name := cmp.Or(j.rejectName, j.dest+".rej")
	j.say(" -- saving rejects to file %s\n", shellQuote(name))
	return j.disk.addRejects(name, j.formatRejects())
}
