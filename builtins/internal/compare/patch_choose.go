package compare

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/patchfile"
)

// side returns what the patch says of the file before the change (0) or after it (1), and its
// stripped name, in the direction that the patch is now being applied.
func (j *fileJob) side(i int) patchfile.Side {
	side := j.file.Old
	if j.reversed == (i == 0) {
		side = j.file.New
	}
	side.Name = patchfile.Strip(side.Name, j.strip)
	return side
}

// chooseFile decides which file to patch, and whether the patch looks reversed for that file.
func (j *fileJob) chooseFile() {
	if j.source = j.operand; j.source != "" {
		j.checkPresence(j.source)
		return
	}
	var names []string
	for _, name := range [...]string{j.file.Old.Name, j.file.New.Name, j.file.Index} {
		if name = patchfile.Strip(name, j.strip); name != "" && len(names) < 2 && (name != j.file.Index || names == nil) {
			names = append(names, name)
		}
	}
	if len(names) == 0 {
		return
	}
	j.source = j.bestName(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !j.disk.exists(name) }))
	last := names[len(names)-1]
	if j.checkPresence(cmp.Or(j.source, last)) && j.source == "" {
		j.source = j.bestName([]string{last})
	} else if j.source == "" && j.side(0).Presence != patchfile.Filled {
		j.source = j.bestName(names)
	}
	if from := j.side(0).Name; (j.file.Rename || j.file.Copy && !j.reversed) && j.source != "" && isLocal(from) && j.disk.exists(from) {
		j.source = from
	}
}

// bestName picks the safe name with the fewest directories, then the shortest base, then the shortest.
func (j *fileJob) bestName(names []string) string {
	slices.SortStableFunc(names, func(a, b string) int {
		return cmp.Or(strings.Count(a, "/")-strings.Count(b, "/"), len(path.Base(a))-len(path.Base(b)), len(a)-len(b))
	})
	for _, name := range slices.Compact(names) {
		if j.isSafe(name) {
			return name
		}
	}
	return ""
}

func isLocal(name string) bool {
	return !path.IsAbs(name) && !slices.Contains(strings.Split(name, "/"), "..")
}

func (j *fileJob) isSafe(name string) bool {
	if isLocal(name) || j.p.Getwd() == "/" {
		return true
	}
	if !slices.Contains(j.refused, name) {
		j.refused = append(j.refused, name)
		j.say("Ignoring potentially dangerous file name %s\n", shellQuote(name))
	}
	return false
}

// checkPresence reports whether the patch would create a file that exists, or remove one that does not.
func (j *fileJob) checkPresence(name string) bool {
	stat, err := j.p.Lstat(name)
	before, after := j.side(0).Presence, j.side(1).Presence
	var verb, state string
	switch {
	case err != nil && after != patchfile.Filled && !(before == patchfile.Absent && after == patchfile.Empty):
		verb, state = "delete", "does not exist"
	case err != nil:
		return false
	case stat.Size == 0 && after != patchfile.Filled && !(before == patchfile.Empty && after == patchfile.Absent):
		verb, state = "empty out", "is already empty"
	case stat.Size > 0 && before == patchfile.Absent && !stat.Mode.IsDir():
		verb, state = "create", "already exists"
	default:
		return false
	}
	when := ""
	if j.reversed {
		when = ", when reversed,"
	}
	j.offerToReverse("The next patch" + when + " would " + verb + " the file " + shellQuote(name) + ",\nwhich " + state + "!")
	return true
}

// offerToReverse gives the reason to think that the patch is reversed, and does what the options say.
func (j *fileJob) offerToReverse(reason string) {
	if j.forward || !j.force || !j.silent {
		j.say("%s", reason)
	}
	question, answer := "Assume", "Assuming"
	if j.reversed {
		question, answer = "Ignore", "Ignoring"
	}
	switch {
	case j.forward:
		j.say("  Skipping patch.\n")
		j.skipped = true
	case j.force:
		j.tell("  Applying it anyway.\n")
	case j.batch:
		j.say("  %s -R.\n", answer)
		j.reversed = !j.reversed
	default:
		j.say("  %s -R? [n] \nApply anyway? [n] \n", question)
		j.tell("Skipping patch.\n")
		j.skipped = true
	}
}

// introduce says what is odd about the patch, and skips it if there is no file to apply it to.
func (j *fileJob) introduce() {
	f := j.file
	if f.Indent > 0 {
		j.tell("(Patch is indented %d space%s.)\n", f.Indent, plural(f.Indent))
	}
	if f.StrippedCR {
		j.tell("(Stripping trailing CRs from patch; use --binary to disable.)\n")
	}
	if j.source == "" {
		j.tell("can't find file to patch at input line %d\n", f.Line)
		if f.Format != patchfile.Normal && j.strip < 0 {
			j.tell("Perhaps you should have used the -p or --strip option?\n")
		} else if f.Format != patchfile.Normal {
			j.tell("Perhaps you used the wrong -p or --strip option?\n")
		}
	}
	if (j.verbose || j.source == "") && len(f.Preamble) > 0 {
		const rule = "--------------------------\n"
		j.say("The text leading up to this was:\n" + rule)
		for line := range bytes.Lines(f.Preamble) {
			j.say("|%s", line)
		}
		j.say(rule)
	}
	switch {
	case j.source != "" || j.skipped:
		return
	case j.force || j.batch:
		j.say("No file to patch.  Skipping patch.\n")
	default:
		j.say("File to patch: \nSkip this patch? [y] \n")
		j.tell("Skipping patch.\n")
	}
	j.skipped = true
}

func plural(n int) string {
	if n == 1 {
		return ""
	}
	return "s"
}
