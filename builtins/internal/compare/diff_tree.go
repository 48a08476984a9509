package compare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/builtins/internal/files/pathname"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/glob"
)

// treeOptions say which files diff compares.
type treeOptions struct {
	recursive, keepLinks, foldNames bool
	absentIsEmpty                   [2]bool
	exclusions, exclusionFiles      []string
	start                           string
}

func (t *treeOptions) declare(d *command.Decl) {
	d.Flag("-r, --recursive", "compare subdirectories too").On(&t.recursive)
	d.Flag("--no-dereference", "compare symbolic links themselves").On(&t.keepLinks)
	d.Flag("-N, --new-file", "take an absent file to be empty").On(&t.absentIsEmpty[0]).On(&t.absentIsEmpty[1])
	d.Flag("-P, --unidirectional-new-file", "the same, on the first side alone").On(&t.absentIsEmpty[0])
	d.Flag("--ignore-file-name-case", "pair names whatever their case").On(&t.foldNames)
	d.Flag("--no-ignore-file-name-case", "do not").Off(&t.foldNames)
	d.Flag("-x, --exclude=PATTERN", "skip the names that match PATTERN").Strings(&t.exclusions)
	d.Flag("-X, --exclude-from=FILE", "skip those that match a line of FILE").Strings(&t.exclusionFiles)
	d.Flag("-S, --starting-file=NAME", "skip the top directory's names before NAME").String(&t.start)
}

func (t *treeOptions) readExclusions(p *command.Proc) error {
	for _, name := range t.exclusionFiles {
		data, err := readInput(p, name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		for line := range strings.Lines(string(data)) {
			t.exclusions = append(t.exclusions, strings.TrimRight(line, whiteSpace))
		}
	}
	return nil
}

func readInput(p *command.Proc, name string) ([]byte, error) {
	in, err := p.OpenInput(name)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	return in.ReadAll()
}

func (t *treeOptions) excludes(name string) bool {
	var flags glob.Flags
	if t.foldNames {
		flags = glob.CaseFold
	}
	return slices.ContainsFunc(t.exclusions, func(pattern string) bool { return glob.Match(pattern, name, flags) })
}

func (t *treeOptions) compareNames(a, b string) int {
	if t.foldNames {
		return strings.Compare(strings.ToLower(a), strings.ToLower(b))
	}
	return strings.Compare(a, b)
}

// operand is one of two files under comparison.
type operand struct {
	path string
	stat abi.Stat
	// absent says that the file does not exist, and stands for an empty one of the other's type.
	absent bool
}

type operands [2]operand

// walker pairs up the files that diff is to compare.
type walker struct {
	*diffCommand
	p       *command.Proc
	parents []operands // the directories that it is in
}

func (w *walker) differ() { w.p.Status = max(w.p.Status, statusDiffers) }

// examine fills in f.stat, and reports a failure.
func (w *walker) examine(f *operand) (err error) {
	switch {
	case f.absent:
	case f.path == "-":
		f.stat, err = w.p.Fstat(abi.Stdin)
	case w.tree.keepLinks:
		f.stat, err = w.p.Lstat(f.path)
	default:
		f.stat, err = w.p.Stat(f.path)
	}
	return err
}

// examineBoth reports the files that cannot be examined, unless they may count as empty.
func (w *walker) examineBoth(files *operands) (ok bool) {
	errs := [2]error{w.examine(&files[0]), w.examine(&files[1])}
	ok = true
	for i, err := range errs {
		if err == abi.ENOENT && len(w.parents) == 0 && w.tree.absentIsEmpty[i] && errs[1-i] == nil {
			files[i].absent = true
		} else if err != nil {
			w.p.Errorf("%s: %v", files[i].path, err)
			ok = false
		}
		if files[i].absent {
			files[i].stat = abi.Stat{Mode: files[1-i].stat.Mode}
		}
	}
	return ok
}

func (w *walker) compareOperands(first, second string) {
	files := operands{{path: first}, {path: second}}
	if !w.examineBoth(&files) {
		return
	}
	for i := range files {
		// Against a file, a directory stands for the file of that name in it.
		if dir, file := &files[i], files[1-i]; dir.stat.Mode.IsDir() && !file.stat.Mode.IsDir() {
			if file.path == "-" {
				w.p.Errorf("cannot compare '-' to a directory")
				return
			}
			dir.path = pathname.Join(dir.path, path.Base(file.path))
			if err := w.examine(dir); err != nil {
				w.p.Errorf("%s: %v", dir.path, err)
				return
			}
			break
		}
	}
	w.compare(files)
}

// label returns the name by which messages know a file.
func (w *walker) label(files operands, side int) string {
	if side < len(w.labels) {
		return w.labels[side]
	}
	return files[side].path
}

func (w *walker) say(files operands, format string) {
	w.p.Out.Printf(format, w.label(files, 0), w.label(files, 1))
}

func (w *walker) compare(files operands) {
	a, b := files[0].stat.Mode, files[1].stat.Mode
	inside := len(w.parents) > 0
	switch {
	case a.IsDir() && b.IsDir() && w.layout.style == styleMerged:
		w.p.Errorf("-D option not supported with directories")
	case a.IsDir() && b.IsDir() && inside && !w.tree.recursive:
		w.p.Out.Printf("Common subdirectories: %s and %s\n", files[0].path, files[1].path)
	case a.IsDir() && b.IsDir():
		w.compareDirectories(files)
	case a.IsSymlink() && b.IsSymlink() && !files[0].absent && !files[1].absent:
		w.compareLinks(files)
	case a.IsRegular() && b.IsRegular() || !inside && isStream(a) && isStream(b):
		w.compareFiles(files)
	case files[0].absent:
		w.onlyIn(1, files[1].path)
	case files[1].absent:
		w.onlyIn(0, files[0].path)
	default:
		w.p.Out.Printf("File %s is a %s while file %s is a %s\n",
			w.label(files, 0), filemode.Describe(&files[0].stat), w.label(files, 1), filemode.Describe(&files[1].stat))
		w.differ()
	}
}

func isStream(m abi.Mode) bool { return !m.IsDir() && !m.IsSymlink() }

func (w *walker) onlyIn(side int, file string) {
	dir := path.Dir(file)
	if n := len(w.parents); n > 0 {
		dir = w.parents[n-1][side].path
	}
	w.p.Out.Printf("Only in %s: %s\n", dir, path.Base(file))
	w.differ()
}

func (w *walker) compareLinks(files operands) {
	var targets [2]string
	for i, f := range files {
		var err error
		if targets[i], err = w.p.Readlink(f.path); err != nil {
			w.p.Errorf("%s: %v", f.path, err)
			return
		}
	}
	if targets[0] != targets[1] {
		w.p.Out.Printf("Symbolic links %s and %s differ\n", files[0].path, files[1].path)
		w.differ()
	} else if w.reportSame {
		w.say(files, "Files %s and %s are identical\n")
	}
}

// loops reports whether links have led one side back to a directory that it is already in.
func (w *walker) loops(dirs operands, side int) bool {
	return dirs[side].absent || slices.ContainsFunc(w.parents, func(parent operands) bool {
		return parent[side].stat.SameFile(&dirs[side].stat)
	})
}

func (w *walker) compareDirectories(dirs operands) {
	if dirs[0].stat.SameFile(&dirs[1].stat) && w.layout.silentIfSame() {
		return
	}
	if w.loops(dirs, 0) && w.loops(dirs, 1) {
		present := dirs[0]
		if present.absent {
			present = dirs[1]
		}
		w.p.Errorf("%s: recursive directory loop", present.path)
		return
	}
	a, okA := w.list(dirs[0])
	b, okB := w.list(dirs[1])
	if !okA || !okB {
		return
	}
	w.parents = append(w.parents, dirs)
	for len(a) > 0 || len(b) > 0 {
		order := len(b) - len(a)
		if len(a) > 0 && len(b) > 0 {
			order = w.tree.compareNames(a[0], b[0])
		}
		var names [2]string
		if order <= 0 {
			names[0], a = a[0], a[1:]
		}
		if order >= 0 {
			names[1], b = b[0], b[1:]
		}
		w.compareEntries(dirs, names)
	}
	w.parents = w.parents[:len(w.parents)-1]
}

func (w *walker) list(dir operand) (names []string, ok bool) {
	if dir.absent {
		return nil, true
	}
	entries, err := w.p.ReadDir(dir.path, false)
	if err != nil {
		w.p.Errorf("%s: %v", dir.path, err)
		return nil, false
	}
	for _, e := range entries {
		if !w.tree.excludes(e.Name) && (len(w.parents) > 0 || w.tree.compareNames(e.Name, w.tree.start) >= 0) {
			names = append(names, e.Name)
		}
	}
	slices.SortFunc(names, func(a, b string) int { return cmp.Or(w.tree.compareNames(a, b), strings.Compare(a, b)) })
	return names, true
}

// compareEntries compares two names in dirs, of which one may be empty.
func (w *walker) compareEntries(dirs operands, names [2]string) {
	var files operands
	for i, name := range names {
		files[i] = operand{path: pathname.Join(dirs[i].path, cmp.Or(name, names[1-i])), absent: name == ""}
		if name == "" && !w.tree.absentIsEmpty[i] {
			w.onlyIn(1-i, names[1-i])
			return
		}
	}
	if w.examineBoth(&files) {
		w.compare(files)
	}
}
