// Package hostprog applies a Shell's host rules: it pins each to a file, works out the environment
// and confinement of a program, and joins it to a process of the kernel.
package hostprog

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/host"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// Programs are the host programs of one Shell.
type Programs struct {
	policy *policy.Policy
	env    Environment
	tree   fsys.Store
	mounts host.Mounts
	home   string // the programs' own, which builtins cannot write

	// searchDirs is the host's PATH, less what a script could write.
	searchDirs []string
	pinned     map[*policy.HostRule]string // "" for a program that the host lacks
	allowsAny  bool
}

// New pins the rules of p. Call Attach before any program is prepared.
func New(p *policy.Policy, mounts []vfs.Mount, env Environment) *Programs {
	ps := &Programs{policy: p, pinned: make(map[*policy.HostRule]string)}
	for _, m := range mounts {
		mount := host.Mount{Path: path.Clean(m.Path)}
		if m.HostDir != "" {
			dir, _ := filepath.Abs(m.HostDir) // the tree will report a directory that it cannot find
			mount.HostPath, mount.Writable = host.RealPath(dir), p.Profile == policy.Write && !m.ReadOnly
		}
		ps.mounts = append(ps.mounts, mount)
	}
	ps.setEnvironment(env)
	for i := range p.Host {
		switch rule := &p.Host[i]; {
		case rule.Program == policy.AnyProgram:
			ps.allowsAny = true
		case rule.Path == "":
			ps.pinned[rule] = ps.search(rule.Program)
		case isProgram(expandHome(rule.Path)):
			ps.pinned[rule] = expandHome(rule.Path)
		}
	}
	return ps
}

// With returns the same programs under another environment. The rules stay pinned as they are.
func (ps *Programs) With(env Environment) *Programs {
	other := *ps
	other.setEnvironment(env)
	return &other
}

func (ps *Programs) setEnvironment(env Environment) {
	ps.env, ps.searchDirs = env, nil
	for _, dir := range filepath.SplitList(env.hostPath) {
		if filepath.IsAbs(dir) && !ps.scriptCanWrite(dir) {
			ps.searchDirs = append(ps.searchDirs, filepath.Clean(dir))
		}
	}
}

// Attach gives the programs the Shell's files.
func (ps *Programs) Attach(tree fsys.Store) {
	view := tree.HostView(false)
	ps.tree, ps.home = tree, view.ProgramHome
	for path, dir := range view.Scratch {
		ps.mounts = append(ps.mounts, host.Mount{Path: path, HostPath: dir, Writable: true})
	}
}

func (ps *Programs) scriptCanWrite(file string) bool {
	return slices.ContainsFunc(ps.mounts, func(m host.Mount) bool {
		return m.Writable && (host.Within(file, m.HostPath) || host.Within(host.RealPath(file), m.HostPath))
	})
}

func (ps *Programs) search(name string) string {
	for _, dir := range ps.searchDirs {
		if file := filepath.Join(dir, name); isProgram(file) {
			return file
		}
	}
	return ""
}

func isProgram(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Mode().IsRegular() && info.Mode()&0o111 != 0
}

func expandHome(name string) string {
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		home, _ := os.UserHomeDir()
		return filepath.Join(cmp.Or(home, "/"), rest)
	}
	return name
}

// Names lists the programs that have rules of their own and exist.
func (ps *Programs) Names() (names []string) {
	for rule, file := range ps.pinned {
		if file != "" {
			names = append(names, rule.Program)
		}
	}
	return names
}

// NameOf returns the name under which the policy knows a command: that of the rule which is pinned
// to it, if it is such a path, and else the command itself.
func (ps *Programs) NameOf(command string) string {
	for i := range ps.policy.Host {
		if rule := &ps.policy.Host[i]; ps.pinned[rule] == command {
			return rule.Program
		}
	}
	return command
}

// Knows reports whether a rule may run a command, given by its bare name or absolute path.
func (ps *Programs) Knows(command string) bool {
	for rule, file := range ps.pinned {
		if file != "" && (rule.Program == command || file == command) {
			return true
		}
	}
	// A path in a mount is the tree's to find, and may be one that it hides.
	return ps.allowsAny && (!path.IsAbs(command) || ps.mounts.Find(command) == nil) && ps.File(nil, command) != ""
}

// File returns the host's file for a command under a rule, or "" if there is none.
func (ps *Programs) File(rule *policy.HostRule, command string) string {
	if rule != nil && rule.Program != policy.AnyProgram {
		return ps.pinned[rule]
	}
	if !path.IsAbs(command) {
		return ps.search(command)
	}
	if file, _ := ps.mounts.HostPath(command); isProgram(file) {
		return file
	}
	return ""
}
