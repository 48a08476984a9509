package rg

import (
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/abi"
)

// The kinds of ignore file in a directory, strongest first.
const (
	rgIgnore = iota
	dotIgnore
	gitIgnore
	gitExclude
	ignoreKinds
)

// layer is the ignore files of a directory that has any, or that is the top of a repository.
type layer struct {
	parent *layer
	lists  [ignoreKinds]*ignore.List
	// A path as walked becomes relative to the directory by losing skip bytes and gaining prefix.
	skip   int
	prefix string
	top    bool // of a repository
	inGit  bool
}

// filter decides which entries of a directory to pass over.
type filter struct {
	globs, foldedGlobs, types ignore.List
	onlyGlobs, onlyTypes      bool
	global                    *ignore.List // read when first needed
	named                     []*ignore.List
	cwd                       string // with a slash at the end
}

func (w *walker) prepareFilter() error {
	w.filter.globs.Fold, w.filter.foldedGlobs.Fold = w.foldGlobs, true
	for i, glob := range slices.Concat(w.globs, w.foldedGlobs) {
		list := &w.filter.globs
		if i >= len(w.globs) {
			list = &w.filter.foldedGlobs
		}
		if err := list.AddGlob("", 0, glob); err != nil {
			return err
		}
	}
	w.filter.onlyGlobs = w.filter.globs.HasPositive() || w.filter.foldedGlobs.HasPositive()
	w.filter.onlyTypes = w.wantedTypes != nil
	w.filter.cwd = strings.TrimSuffix(w.p.Getwd(), "/") + "/"
	for _, name := range slices.Backward(w.ignoreFiles) {
		if w.noIgnore.named {
			break
		}
		if err := w.p.Access(name, abi.AccessRead); err != nil {
			w.warn(describe(name, err))
		}
		if list := w.readIgnoreFile(name); list != nil {
			list.Fold = false
			w.filter.named = append(w.filter.named, list)
		}
	}
	types, err := w.fileTypes()
	for i, name := range slices.Concat(w.wantedTypes, w.unwantedTypes) {
		prefix := ""
		if i >= len(w.wantedTypes) {
			prefix = "!"
		}
		if err == nil {
			err = types.addTo(&w.filter.types, name, prefix)
		}
	}
	return err
}

func (w *walker) readIgnoreFile(name string) *ignore.List {
	data, err := w.p.ReadFile(name)
	if err != nil {
		return nil
	}
	list, faults := ignore.ParseGlobs(name, data)
	for _, fault := range faults {
		if !w.noIgnore.messages {
			w.warn(fault.Error())
		}
	}
	list.Fold = w.foldIgnores
	return list
}

// addLayer returns parent with the ignore files of dir, which ends in a slash.
func (w *walker) addLayer(parent *layer, dir string, has func(name string) bool, l layer) *layer {
	read := func(kind int, name string) {
		if has(name) {
			l.lists[kind] = w.readIgnoreFile(dir + name)
		}
	}
	if !w.noIgnore.dot {
		read(rgIgnore, ".rgignore")
		read(dotIgnore, ".ignore")
	}
	if !w.noIgnore.git {
		read(gitIgnore, ".gitignore")
		if l.top = has(".git"); l.top && !w.noIgnore.exclude {
			l.lists[gitExclude] = w.readIgnoreFile(w.gitDir(dir) + "/info/exclude")
		}
	}
	if !l.top && l.lists == [ignoreKinds]*ignore.List{} {
		return parent
	}
	l.parent, l.inGit = parent, l.top || parent != nil && parent.inGit
	return new(l)
}

// gitDir returns the common directory of the repository in dir, which may be a linked work tree.
func (w *walker) gitDir(dir string) string {
	link, _ := w.p.ReadFile(dir + ".git")
	target, linked := strings.CutPrefix(strings.TrimSpace(string(link)), "gitdir: ")
	if !linked {
		return dir + ".git"
	}
	common, _ := w.p.ReadFile(target + "/commondir")
	if name := strings.TrimSpace(string(common)); path.IsAbs(name) {
		return name
	}
	return target + "/" + strings.TrimSpace(string(common))
}

// layersAbove returns the layers of the directories above root.
func (w *walker) layersAbove(root string) (top *layer) {
	if w.noIgnore.dot && w.noIgnore.git {
		return nil
	}
	absolute, err := w.p.Realpath(root)
	if err != nil {
		return nil
	}
	for end := 1; end < len(absolute); end++ {
		if absolute[end-1] != '/' {
			continue
		}
		dir := absolute[:end]
		has := func(name string) bool {
			return (name == ".git" || !w.noIgnore.parents) && w.p.Access(dir+name, 0) == nil
		}
		// ripgrep 13 puts the path as walked below the root, and so repeats a relative root in it.
		l := layer{prefix: absolute[end:] + "/"}
		if strings.HasPrefix(root, dir) {
			l = layer{skip: end}
		}
		if top = w.addLayer(top, dir, has, l); top != nil && w.noIgnore.parents {
			top.lists[gitExclude] = nil
		}
	}
	return top
}

func (w *walker) globalRules() *ignore.List {
	if w.filter.global != nil {
		return w.filter.global
	}
	home, config := w.p.Getenv("HOME"), w.p.Getenv("XDG_CONFIG_HOME")
	if config == "" {
		config = home + "/.config"
	}
	name := config + "/git/ignore"
	for _, file := range []string{config + "/git/config", home + "/.gitconfig"} {
		data, _ := w.p.ReadFile(file)
		for line := range strings.Lines(string(data)) {
			if key, value, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(key), "excludesfile") {
				name = strings.ReplaceAll(strings.TrimSpace(value), "~", home)
			}
		}
	}
	if w.filter.global = w.readIgnoreFile(name); w.filter.global == nil {
		w.filter.global = new(ignore.List)
	}
	return w.filter.global
}

// skips reports whether to pass over an entry, whose path is as walked but for a leading "./".
func (w *walker) skips(top *layer, path, name string, isDir bool) bool {
	f := &w.filter
	local := strings.TrimPrefix(path, f.cwd)
	rule := f.foldedGlobs.Match(local, isDir)
	if rule == nil {
		rule = f.globs.Match(local, isDir)
	}
	if rule != nil || f.onlyGlobs && !isDir {
		return rule == nil || rule.Negated
	}
	if rule = w.ignoreRule(top, path, isDir); rule.Ignores() {
		return true
	}
	if !isDir {
		if kind := f.types.Match(name, false); kind != nil || f.onlyTypes {
			return kind == nil || kind.Negated
		}
	}
	return rule == nil && name[0] == '.' && !w.hidden
}

// ignoreRule returns the rule of an ignore file that decides on path, or nil.
func (w *walker) ignoreRule(top *layer, path string, isDir bool) *ignore.Rule {
	git := !w.noIgnore.git && (w.gitAnywhere || top != nil && top.inGit)
	for kind := 0; top != nil && kind < ignoreKinds && (git || kind < gitIgnore); kind++ {
		for l := top; l != nil; l = l.parent {
			if list := l.lists[kind]; list != nil {
				if rule := list.Match(l.prefix+path[l.skip:], isDir); rule != nil {
					return rule
				}
			}
			if l.top && kind >= gitIgnore {
				break
			}
		}
	}
	if git && !w.noIgnore.global {
		if rule := w.globalRules().Match(path, isDir); rule != nil {
			return rule
		}
	}
	for _, list := range w.filter.named {
		if rule := list.Match(path, isDir); rule != nil {
			return rule
		}
	}
	return nil
}
