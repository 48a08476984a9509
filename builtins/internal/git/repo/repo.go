// Package repo reads a git repository through the kernel: its configuration, objects, references,
// index and attributes. It writes nothing.
//
// What git would die of, such as a missing or corrupt object, ends the command with a [Fatal];
// only outcomes that a caller can act on are returned. Every object is checked against its name.
// Paths are relative to the top of the work tree, and returned data must not be changed.
package repo

import (
	"errors"
	"path"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// Options are what git's own options, before the subcommand, say about the repository.
type Options struct {
	GitDir, WorkTree string
	// Settings are the values of -c.
	Settings         []string
	LiteralPathspecs bool
	NoReplace        bool
}

// Repo is an open repository.
type Repo struct {
	// GitDir holds HEAD and the index, and CommonDir what linked work trees share. Both are absolute.
	GitDir, CommonDir string
	// WorkTree is the absolute top of the work tree. It is empty if there is none.
	WorkTree string
	// Prefix leads from WorkTree to the working directory. It is empty or ends in a slash.
	Prefix string
	Config *Config

	p       *command.Proc
	options Options
	store   store
	refs    refCache
	commits map[ID]*Commit
	grafts  map[ID][]ID
	// replacements maps objects to those that refs/replace puts in their place.
	replacements map[ID]ID
	// treePaths says where the trees that REV:PATH named lie.
	treePaths   map[ID]string
	index       *Index
	attributes  *attributes
	abbrev      int
	listings    map[string]*listing
	lastListing *listing
	preloaded   map[string][]abi.DirEntry
	// folded holds the index's files, and its directories with their slashes, in lower case.
	folded map[string]bool
	// nested says that this is a submodule, of which the environment says nothing.
	nested bool
}

func (r *Repo) getenv(name string) string {
	if r.nested {
		return ""
	}
	return r.p.Getenv(name)
}

// ErrNotFound says that the working directory is in no repository.
var ErrNotFound = errors.New("not a git repository (or any of the parent directories): .git")

// Open finds the repository of the working directory.
func Open(p *command.Proc, options Options) (*Repo, error) {
	r := &Repo{p: p, options: options}
	cwd := p.Getwd()
	top := cwd
	if named := firstOf(options.GitDir, p.Getenv("GIT_DIR")); named != "" {
		if !r.enter(absolute(cwd, named)) {
			return nil, errors.New("not a git repository: '" + named + "'")
		}
	} else if found := r.discover(&top); !found {
		return nil, ErrNotFound
	}
	r.Config = loadConfig(p, options, r)
	r.checkFormat()
	r.placeWorkTree(cwd, top)
	return r, nil
}

// OpenNone returns a repository without objects, references or work tree, for commands that also
// work outside one.
func OpenNone(p *command.Proc, options Options) *Repo {
	const nowhere = "/dev/null"
	return &Repo{p: p, options: options, GitDir: nowhere, CommonDir: nowhere, Config: loadConfig(p, options, nil)}
}

// discover climbs from *dir to the top of a work tree, or sets it to "" on meeting a git directory.
func (r *Repo) discover(dir *string) bool {
	ceilings := ":" + r.p.Getenv("GIT_CEILING_DIRECTORIES") + ":"
	for {
		if r.enter(path.Join(*dir, ".git")) {
			return true
		}
		if r.adopt(*dir) {
			*dir = ""
			return true
		}
		parent := path.Dir(*dir)
		if parent == *dir || strings.Contains(ceilings, ":"+parent+":") {
			return false
		}
		*dir = parent
	}
}

// enter adopts a git directory, or the one that a .git file points to.
func (r *Repo) enter(name string) bool {
	stat, err := r.p.Stat(name)
	if err != nil {
		return false
	}
	if stat.Mode.IsDir() {
		return r.adopt(name)
	}
	data, _ := r.readOptional(name)
	target, ok := strings.CutPrefix(strings.TrimRight(string(data), "\r\n"), "gitdir: ")
	if !ok {
		Dief("invalid gitfile format: %s", name)
	}
	target = absolute(path.Dir(name), target)
	if !r.adopt(target) {
		Dief("not a git repository: %s\nhint: %s points there; if that lies outside the sandbox's mounts, mount it too", target, name)
	}
	return true
}

func (r *Repo) adopt(dir string) bool {
	if _, err := r.p.Lstat(dir + "/HEAD"); err != nil {
		return false
	}
	common := dir
	if data, ok := r.readOptional(dir + "/commondir"); ok {
		common = absolute(dir, strings.TrimRight(string(data), "\r\n"))
	}
	if r.p.Access(common+"/objects", 0) != nil || r.p.Access(common+"/refs", 0) != nil {
		return false
	}
	r.GitDir, r.CommonDir = dir, common
	return true
}

func (r *Repo) checkFormat() {
	version := r.Config.Int("core.repositoryformatversion", 0)
	if version > 1 {
		Dief("Expected git repo version <= 1, found %d", version)
	}
	for _, setting := range r.Config.Settings {
		name, ok := strings.CutPrefix(setting.Key, "extensions.")
		if !ok || setting.Scope != ScopeLocal {
			continue
		}
		switch name {
		case "noop", "noop-v1", "preciousobjects", "partialclone", "worktreeconfig", "relativeworktrees":
		case "objectformat":
			if setting.Value != "sha1" {
				DieUnsupported("a repository of SHA-256 objects (extensions.objectFormat)", UseHostGit)
			}
		case "refstorage":
			if setting.Value != "files" {
				DieUnsupported("a repository whose references are in a reftable (extensions.refStorage)", UseHostGit)
			}
		default:
			if version == 1 {
				Dief("unknown repository extension found:\n\t%s", name)
			}
		}
	}
}

func (r *Repo) placeWorkTree(cwd, top string) {
	own := r.GitDir == r.CommonDir
	if named := firstOf(r.options.WorkTree, r.p.Getenv("GIT_WORK_TREE")); named != "" {
		top = r.resolved(absolute(cwd, named))
	} else if own && r.Config.Bool("core.bare", false) {
		top = ""
	} else if named := r.Config.String("core.worktree"); own && named != "" {
		top = r.resolved(absolute(r.GitDir, named))
	}
	r.WorkTree = top
	if rest, ok := strings.CutPrefix(strings.TrimSuffix(cwd, "/")+"/", r.Abs("")); ok && top != "" {
		r.Prefix = rest
	}
}

func (r *Repo) resolved(name string) string {
	if target, err := r.p.Realpath(name); err == nil {
		return target
	}
	return name
}

// Proc returns the process that reads the repository.
func (r *Repo) Proc() *command.Proc { return r.p }

// NeedWorkTree ends the command if there is no work tree.
func (r *Repo) NeedWorkTree() {
	if r.WorkTree == "" {
		Dief("this operation must be run in a work tree")
	}
}

// Abs returns the absolute form of a path in the work tree.
func (r *Repo) Abs(name string) string { return strings.TrimSuffix(r.WorkTree, "/") + "/" + name }

// Relative returns a path as seen from the working directory.
func (r *Repo) Relative(name string) string {
	up := ""
	for dir := r.Prefix; ; up += "../" {
		if rest, ok := strings.CutPrefix(name, dir); ok {
			return firstOf(up+rest, "./")
		}
		if name+"/" == dir {
			return firstOf(up, "./")
		}
		dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1]
	}
}

// Hidden reports whether the policy hides a path. Neither its name nor its contents, in any
// revision, may then be shown.
func (r *Repo) Hidden(name string) bool {
	// --work-tree can name any directory, so the one that holds .git counts as well.
	if home, ok := strings.CutSuffix(r.CommonDir, "/.git"); ok && home != r.WorkTree && r.denied(home+"/"+name) {
		return true
	}
	return r.WorkTree != "" && r.denied(r.Abs(name))
}

func (r *Repo) denied(name string) bool {
	return errors.Is(r.p.Access(name, abi.AccessVisible), abi.EACCES)
}

// GitPath returns the absolute path of a file of the git directory, such as "MERGE_HEAD" or
// "logs/refs/stash", minding which are shared between work trees.
func (r *Repo) GitPath(name string) string {
	first, rest, _ := strings.Cut(name, "/")
	if name == "info/sparse-checkout" {
		return r.GitDir + "/" + name
	}
	if first == "logs" && rest != "" {
		first, rest, _ = strings.Cut(rest, "/")
	}
	switch first {
	case "refs":
		if second, _, _ := strings.Cut(rest, "/"); second == "bisect" || second == "worktree" || second == "rewritten" {
			break
		}
		fallthrough
	case "objects", "packed-refs", "config", "shallow", "info", "hooks", "logs", "worktrees", "remotes", "branches", "rr-cache":
		return r.CommonDir + "/" + name
	}
	return r.GitDir + "/" + name
}

// GitFile reads a file of the git directory, and reports whether it is there.
func (r *Repo) GitFile(name string) ([]byte, bool) { return r.readOptional(r.GitPath(name)) }

// readOptional reads a file that need not exist. Any other failure is fatal.
func (r *Repo) readOptional(name string) ([]byte, bool) {
	data, err := ReadFile(r.p, name)
	if err != nil && !isAbsent(err) {
		Dief("unable to read %s: %v", name, err)
	}
	return data, err == nil
}

// ReadRules reads a file of the work tree such as .gitignore, which git does not read through a link.
func (r *Repo) ReadRules(name string) ([]byte, error) {
	data, err := ReadFile(r.p, r.Abs(name))
	if err != nil {
		return nil, err
	}
	if stat, _ := r.p.Lstat(r.Abs(name)); stat.Mode.IsSymlink() {
		r.Warn("unable to access '" + name + "': " + abi.ELOOP.Error())
		return nil, abi.ELOOP
	}
	return data, nil
}

func isAbsent(err error) bool {
	return errors.Is(err, abi.ENOENT) || errors.Is(err, abi.ENOTDIR) || errors.Is(err, abi.EISDIR) || errors.Is(err, abi.ENAMETOOLONG)
}

// ReadFile reads a regular file into memory of just its size. Other kinds of file read as empty.
func ReadFile(k abi.Kernel, name string) ([]byte, error) {
	fd, stat, err := openFile(k, name)
	if err != nil {
		return nil, err
	}
	defer k.Close(fd)
	if stat.Mode.IsDir() {
		return nil, abi.EISDIR
	}
	if stat.Size == 0 {
		return nil, nil
	}
	data := make([]byte, stat.Size)
	n, err := k.ReadAt(fd, data, 0)
	return data[:n], err
}

func openFile(k abi.Kernel, name string) (abi.FD, abi.Stat, error) {
	fd, err := k.Open(name, abi.OpenRead, 0)
	if err != nil {
		return abi.NoFD, abi.Stat{}, err
	}
	stat, err := k.Fstat(fd)
	return fd, stat, err
}

// Warn prints "warning: MESSAGE".
func (r *Repo) Warn(message string) { r.p.WriteStderr("warning: " + message + "\n") }

func absolute(dir, name string) string {
	if path.IsAbs(name) {
		return path.Clean(name)
	}
	return path.Join(dir, name)
}

func firstOf(preferred, fallback string) string {
	if preferred != "" {
		return preferred
	}
	return fallback
}
