package repo

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ignore"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Scope is the level that a setting comes from, as --show-scope prints it.
type Scope string

// The scopes, from the weakest.
const (
	ScopeSystem   Scope = "system"
	ScopeGlobal   Scope = "global"
	ScopeLocal    Scope = "local"
	ScopeWorktree Scope = "worktree"
	ScopeCommand  Scope = "command"
)

// Setting is one assignment in the configuration.
type Setting struct {
	// Key is in the form that [CanonicalKey] gives.
	Key, Value string
	// Bare says that there was no "=", which means true.
	Bare  bool
	Scope Scope
	// File is the absolute path of its file, or empty for the command line.
	File string
	// Included says that File was reached through an include.
	Included bool
}

// Config is all the settings that apply. Its methods take canonical keys, and the last setting wins.
type Config struct {
	Settings []Setting

	p *command.Proc
	r *Repo // nil outside a repository
	// urls are those of the remotes, once a condition has asked for them.
	urls        []string
	asksForURLs bool
}

const maxIncludeDepth = 10

func loadConfig(p *command.Proc, options Options, r *Repo) *Config {
	for _, name := range [...]string{
		"GIT_COMMON_DIR", "GIT_CONFIG_PARAMETERS", "GIT_DIFF_OPTS", "GIT_GRAFT_FILE", "GIT_SHALLOW_FILE", "GIT_REPLACE_REF_BASE",
	} {
		if p.Getenv(name) != "" {
			DieUnsupported("the variable "+name, "unset it")
		}
	}
	c := &Config{p: p, r: r}
	if c.loadAll(options); c.asksForURLs { // the remotes may be named after the condition
		c.urls, c.Settings = c.remoteURLs(), nil
		c.loadAll(options)
	}
	return c
}

func (c *Config) remoteURLs() (urls []string) {
	for _, s := range c.Settings {
		if strings.HasPrefix(s.Key, "remote.") && strings.HasSuffix(s.Key, ".url") {
			urls = append(urls, s.Value)
		}
	}
	return urls
}

func (c *Config) loadAll(options Options) {
	p, r := c.p, c.r
	if off, _ := ParseBool(p.Getenv("GIT_CONFIG_NOSYSTEM")); !off {
		c.load(firstOf(p.Getenv("GIT_CONFIG_SYSTEM"), "/etc/gitconfig"), ScopeSystem, 0)
	}
	if name, ok := p.LookupEnv("GIT_CONFIG_GLOBAL"); ok {
		c.load(name, ScopeGlobal, 0)
	} else {
		c.load(c.UserFile("config"), ScopeGlobal, 0)
		c.load(p.Getenv("HOME")+"/.gitconfig", ScopeGlobal, 0)
	}
	if r != nil {
		c.load(r.CommonDir+"/config", ScopeLocal, 0)
		if c.Bool("extensions.worktreeconfig", false) {
			c.load(r.GitDir+"/config.worktree", ScopeWorktree, 0)
		}
	}
	count, _ := strconv.Atoi(p.Getenv("GIT_CONFIG_COUNT"))
	for i := range count {
		n := strconv.Itoa(i)
		c.override(p.Getenv("GIT_CONFIG_KEY_"+n) + "=" + p.Getenv("GIT_CONFIG_VALUE_"+n))
	}
	for _, assignment := range options.Settings {
		c.override(assignment)
	}
}

// UserFile returns the path of a file in ~/.config/git.
func (c *Config) UserFile(name string) string {
	return firstOf(c.p.Getenv("XDG_CONFIG_HOME"), c.p.Getenv("HOME")+"/.config") + "/git/" + name
}

func (c *Config) override(assignment string) {
	key, value, assigned := strings.Cut(assignment, "=")
	if !strings.Contains(key, ".") {
		c.p.WriteStderr("error: key does not contain a section: " + key + "\n")
		Dief("unable to parse command-line config")
	}
	c.add(Setting{Key: CanonicalKey(key), Value: value, Bare: !assigned, Scope: ScopeCommand}, 0)
}

// add appends a setting, and those of any file that it includes.
func (c *Config) add(s Setting, depth int) {
	if c.Settings = append(c.Settings, s); !c.includes(s) {
		return
	}
	name := c.ExpandHome(s.Value)
	if s.File == "" && !path.IsAbs(name) {
		Dief("relative config includes must come from files")
	}
	c.load(absolute(path.Dir(s.File), name), s.Scope, depth+1)
}

func (c *Config) load(file string, scope Scope, depth int) {
	data, err := ReadFile(c.p, file)
	if err != nil {
		if scope == ScopeLocal && depth == 0 && !isAbsent(err) {
			Dief("unable to access '%s': %v", file, err)
		}
		return
	}
	if depth > maxIncludeDepth {
		Dief("exceeded maximum include depth (%d) while including\n\t%s", maxIncludeDepth, file)
	}
	settings, badLine := ParseConfig(data)
	if badLine > 0 {
		Dief("bad config line %d in file %s", badLine, strings.TrimPrefix(file, c.p.Getwd()+"/"))
	}
	for _, s := range settings {
		s.Scope, s.File, s.Included = scope, file, depth > 0
		c.add(s, depth)
	}
}

// includes reports whether s is an include whose condition holds.
func (c *Config) includes(s Setting) bool {
	condition, ok := strings.CutPrefix(s.Key, "includeif.")
	if !ok || c.r == nil || !strings.HasSuffix(condition, ".path") {
		return s.Key == "include.path"
	}
	kind, pattern, _ := strings.Cut(strings.TrimSuffix(condition, ".path"), ":")
	if pattern, ok := strings.CutPrefix(pattern, "remote.*.url:"); ok && kind == "hasconfig" {
		c.asksForURLs = true
		return slices.ContainsFunc(c.urls, func(url string) bool { return ignore.Wildmatch(pattern, url, ignore.Pathname) })
	}
	if strings.HasSuffix(pattern, "/") {
		pattern += "**"
	}
	flags := ignore.Pathname
	switch kind {
	case "onbranch":
		branch, ok := strings.CutPrefix(c.r.headTarget(), "refs/heads/")
		return ok && ignore.Wildmatch(pattern, branch, flags)
	case "gitdir/i":
		flags |= ignore.CaseFold
		fallthrough
	case "gitdir":
		if pattern = c.ExpandHome(pattern); strings.HasPrefix(pattern, "./") {
			pattern = path.Dir(s.File) + pattern[1:]
		} else if !path.IsAbs(pattern) {
			pattern = "**/" + pattern
		}
		return ignore.Wildmatch(pattern, c.r.GitDir, flags)
	}
	return false
}

// ExpandHome replaces the "~" of "~/NAME".
func (c *Config) ExpandHome(name string) string {
	if strings.HasPrefix(name, "~/") {
		return c.p.Getenv("HOME") + name[1:]
	}
	return name
}

// CanonicalKey puts a key's section and name, but not its subsection, in lower case.
func CanonicalKey(key string) string {
	first, last := strings.IndexByte(key, '.'), strings.LastIndexByte(key, '.')
	if first < 0 {
		return strings.ToLower(key)
	}
	return strings.ToLower(key[:first]) + key[first:last] + strings.ToLower(key[last:])
}

// Lookup returns the setting of key, or nil.
func (c *Config) Lookup(key string) *Setting {
	for i := range slices.Backward(c.Settings) {
		if c.Settings[i].Key == key {
			return &c.Settings[i]
		}
	}
	return nil
}

// String returns the value of key, or "".
func (c *Config) String(key string) string {
	if s := c.Lookup(key); s != nil {
		return s.Value
	}
	return ""
}

// All returns every value of key.
func (c *Config) All(key string) (values []string) {
	for i := range c.Settings {
		if c.Settings[i].Key == key {
			values = append(values, c.Settings[i].Value)
		}
	}
	return values
}

// Bool returns the truth of key, or fallback if it is not set.
func (c *Config) Bool(key string, fallback bool) bool {
	s := c.Lookup(key)
	if s == nil {
		return fallback
	}
	value, ok := ParseBool(s.Value)
	if !ok {
		Dief("bad boolean config value '%s' for '%s'", s.Value, key)
	}
	return value || s.Bare
}

// Int returns the number of key, or fallback if it is not set.
func (c *Config) Int(key string, fallback int) int {
	s := c.Lookup(key)
	if s == nil {
		return fallback
	}
	n, ok := ParseInt(s.Value)
	if !ok {
		Dief("bad numeric config value '%s' for '%s': invalid unit", s.Value, key)
	}
	return n
}

// ParseBool reads one of git's spellings of true and false.
func ParseBool(text string) (value, ok bool) {
	switch strings.ToLower(text) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off", "":
		return false, true
	}
	n, ok := ParseInt(text)
	return n != 0, ok
}

// ParseInt reads a number that may end in k, m or g.
func ParseInt(text string) (int, bool) {
	shift := 0
	if text != "" {
		if unit := strings.IndexByte("kmg", text[len(text)-1]|0x20); unit >= 0 {
			text, shift = text[:len(text)-1], 10*(unit+1)
		}
	}
	n, err := strconv.ParseInt(text, 0, 64-shift)
	return int(n) << shift, err == nil && !strings.ContainsAny(text, "_oO") // Go's notations are not C's
}
