package hostprog

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/policy"
)

// unattended keeps programs from prompting, paging and colouring.
var unattended = map[string]string{
	"PAGER": "cat", "GIT_PAGER": "cat", "GIT_TERMINAL_PROMPT": "0", "EDITOR": "true", "GIT_EDITOR": "true",
	"TERM": "dumb", "NO_COLOR": "1", "CI": "1", "PYTHONUNBUFFERED": "1",
}

// bookkeeping are the variables that a shell keeps up by itself.
var bookkeeping = []string{"PWD", "OLDPWD", "SHLVL", "_"}

// Environment is the first environment of a Shell, and what of the host's lies behind it.
type Environment struct {
	// First is what scripts start with.
	First map[string]string

	// hostPath is where programs are looked for.
	hostPath string
	// hostOnly are the variables that are passed on but would be wrong inside the sandbox.
	hostOnly map[string]string
}

// NewEnvironment adds to first what rules pass of hostEnv (NAME=value), and then extra.
func NewEnvironment(first map[string]string, rules policy.Env, hostEnv []string, extra map[string]string) Environment {
	e := Environment{First: maps.Clone(first), hostOnly: make(map[string]string)}
	for _, pair := range hostEnv {
		name, value, _ := strings.Cut(pair, "=")
		if name == "PATH" {
			e.hostPath = value
		}
		switch {
		case !rules.Passes(name) || !IsIdentifier(name) || slices.Contains(bookkeeping, name) || name == "TMPDIR":
		case name == "PATH" || name == "HOME" || name == "SHELL" || name == "BASH_ENV":
			e.hostOnly[name] = value
		case unattended[name] == "" || slices.Contains(rules.Pass, name):
			e.First[name] = value
		}
	}
	maps.Copy(e.First, extra)
	return e
}

// IsIdentifier reports whether a shell variable can have this name.
func IsIdentifier(name string) bool {
	for i, c := range []byte(name) {
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}

// changed reports whether a script, and not the Shell's configuration, gave a variable its value.
func (e Environment) changed(name, value string) bool {
	first, inherited := e.First[name]
	standard, isStandard := unattended[name]
	return !(inherited && value == first || isStandard && value == standard || slices.Contains(bookkeeping, name))
}

// isFunction tells an exported function, which is for the sandbox's shell and is never passed on.
func isFunction(name string) bool { return strings.HasPrefix(name, "BASH_FUNC_") }

// Exported names the variables in env that a script has set or changed.
func (ps *Programs) Exported(env []string) (names []string) {
	for _, pair := range env {
		if name, value, _ := strings.Cut(pair, "="); ps.env.changed(name, value) && !isFunction(name) {
			names = append(names, name)
		}
	}
	return names
}

// environment returns a program's variables, given the script's. The policy has accepted those.
func (ps *Programs) environment(rule *policy.HostRule, script []string, dir string) []string {
	env := maps.Clone(unattended)
	env["HOME"], env["PATH"], env["PWD"], env["TMPDIR"] = ps.homeDir(), ps.programPath(), dir, abi.TempDir
	maps.Copy(env, ps.env.hostOnly)
	for name, value := range rule.Env {
		env[name] = expandHome(value)
	}
	hostPath := env["PATH"]
	for _, pair := range script {
		name, value, _ := strings.Cut(pair, "=")
		_, byRule := rule.Env[name]
		_, ofHost := ps.env.hostOnly[name]
		switch changed := ps.env.changed(name, value); {
		case isFunction(name) || slices.Contains(bookkeeping, name):
		case changed && name == "PATH":
			env[name] = strings.Replace(value, abi.DefaultPath, hostPath, 1)
		case changed || !byRule && !ofHost && name != "PATH" && name != "HOME":
			env[name] = value
		}
	}
	pairs := make([]string, 0, len(env))
	for name, value := range env {
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return pairs
}

// programPath is the PATH of a program when the host's is not passed on.
func (ps *Programs) programPath() string {
	var dirs []string
	for _, dir := range ps.searchDirs {
		pinnedHere := false
		for _, file := range ps.pinned {
			pinnedHere = pinnedHere || filepath.Dir(file) == dir
		}
		if (ps.allowsAny || pinnedHere) && !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	for _, dir := range []string{"/usr/local/bin", "/usr/bin", "/bin"} {
		if !slices.Contains(dirs, dir) {
			dirs = append(dirs, dir)
		}
	}
	return strings.Join(dirs, ":")
}
