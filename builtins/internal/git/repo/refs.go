package repo

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Ref is a reference.
type Ref struct {
	// Name is in full, such as "HEAD" or "refs/heads/main".
	Name string
	// ID is zero if a symbolic reference leads nowhere, as HEAD does before the first commit.
	ID ID
	// Target is the reference that a symbolic one leads to in the end. It is empty for any other.
	Target string
}

type refCache struct {
	packed []Ref // sorted
	loaded bool
}

const maxSymrefDepth = 5

// Head returns HEAD. Its Target is empty if it is detached.
func (r *Repo) Head() Ref {
	head, _ := r.Ref("HEAD")
	return head
}

// headTarget is the name that HEAD leads to. It reads no ID, so it can be used before the
// repository's format is known.
func (r *Repo) headTarget() string {
	name := "HEAD"
	for range maxSymrefDepth {
		data, _ := r.readLoose(r.GitPath(name))
		target, ok := strings.CutPrefix(view(data), "ref:")
		if target = strings.TrimSpace(target); !ok || !ValidRefName(target) {
			break
		}
		name = target
	}
	return name
}

// Ref reads the reference with a full name, and reports whether it leads to an ID.
func (r *Repo) Ref(name string) (Ref, bool) {
	ref := Ref{Name: name}
	for range maxSymrefDepth {
		if !ValidRefName(name) {
			break
		}
		file := r.GitPath(name)
		if rest, ok := strings.CutPrefix(name, "main-worktree/"); ok {
			file = r.CommonDir + "/" + rest
		}
		data, ok := r.readLoose(file)
		if !ok {
			if rest := r.packedFrom(name); len(rest) > 0 && rest[0].Name == name {
				ref.ID = rest[0].ID
			}
			break
		}
		text := strings.TrimSpace(view(data))
		if target, ok := strings.CutPrefix(text, "ref:"); ok {
			name = strings.TrimSpace(target)
			ref.Target = name
			continue
		}
		if end := strings.IndexAny(text, " \t\n"); end >= 0 {
			text = text[:end] // FETCH_HEAD and MERGE_HEAD say more
		}
		if ref.ID, ok = ParseID(text); !ok {
			if name == "HEAD" || strings.HasPrefix(name, "refs/") {
				Dief("the reference %s is broken", name)
			}
			return Ref{}, false // some other file of the git directory
		}
		break
	}
	return ref, !ref.ID.IsZero()
}

// readLoose reads the file of a reference. With core.preferSymlinkRefs, git makes a HEAD a link.
func (r *Repo) readLoose(file string) ([]byte, bool) {
	if strings.HasSuffix(file, "/HEAD") {
		if target, err := r.p.Readlink(file); err == nil && strings.HasPrefix(target, "refs/") {
			return []byte("ref: " + target), true
		}
	}
	return r.readOptional(file)
}

// Refs returns the references whose names start with prefix, which ends in a slash, sorted by name.
func (r *Repo) Refs(prefix string) []Ref {
	refs := r.looseRefs(nil, prefix)
	if prefix == "refs/" && r.GitDir != r.CommonDir {
		for _, own := range [...]string{"refs/bisect/", "refs/worktree/", "refs/rewritten/"} {
			refs = r.looseRefs(refs, own)
		}
	}
	for _, ref := range r.packedFrom(prefix) {
		if !strings.HasPrefix(ref.Name, prefix) {
			break
		}
		refs = append(refs, ref)
	}
	slices.SortStableFunc(refs, compareRefs)
	return slices.CompactFunc(refs, func(a, b Ref) bool { return a.Name == b.Name })
}

func compareRefs(a, b Ref) int { return strings.Compare(a.Name, b.Name) }

func (r *Repo) looseRefs(refs []Ref, dir string) []Ref {
	entries, err := r.p.ReadDir(r.GitPath(dir), false)
	if err != nil && !isAbsent(err) {
		Dief("unable to read %s: %v", r.GitPath(dir), err)
	}
	for _, entry := range entries {
		if entry.Type.IsDir() {
			refs = r.looseRefs(refs, dir+entry.Name+"/")
		} else if ref, ok := r.Ref(dir + entry.Name); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

// packedFrom returns the packed references from a name on.
func (r *Repo) packedFrom(name string) []Ref {
	if !r.refs.loaded {
		data, _ := r.GitFile("packed-refs")
		r.refs = refCache{packed: parsePackedRefs(view(data)), loaded: true}
	}
	at, _ := slices.BinarySearchFunc(r.refs.packed, Ref{Name: name}, compareRefs)
	return r.refs.packed[at:]
}

func parsePackedRefs(text string) (refs []Ref) {
	for line := range strings.Lines(text) {
		line, whole := strings.CutSuffix(line, "\n")
		if !whole {
			Dief("unterminated line in packed-refs: %s", line)
		}
		if strings.HasPrefix(line, "#") || len(line) == 1+HexSize && line[0] == '^' {
			continue
		}
		digits, name, _ := strings.Cut(line, " ")
		id, ok := ParseID(digits)
		if !ok || !strings.HasPrefix(name, "refs/") {
			Dief("unexpected line in packed-refs: %s", line)
		}
		refs = append(refs, Ref{Name: name, ID: id})
	}
	slices.SortFunc(refs, compareRefs)
	return refs
}

// ValidRefName reports whether name is well formed, and so cannot lead out of the git directory.
func ValidRefName(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return name != "@" && !strings.HasSuffix(name, ".") && !strings.Contains(name, "..") && !strings.Contains(name, "@{") &&
		!strings.ContainsFunc(name, func(c rune) bool { return c <= ' ' || c == 0x7f || strings.ContainsRune(`~^:?*[\`, c) })
}

// refRules are the prefixes and suffixes that make a short name a full one, in order of preference.
func refRules() [6][2]string {
	return [...][2]string{{}, {"refs/"}, {"refs/tags/"}, {"refs/heads/"}, {"refs/remotes/"}, {"refs/remotes/", "/HEAD"}}
}

// FindRefs returns the references that a short name such as "main" can mean, the preferred first.
func (r *Repo) FindRefs(short string) (refs []Ref) {
	for _, rule := range refRules() {
		if ref, ok := r.Ref(rule[0] + short + rule[1]); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

// ShortRef returns the shortest name that can only mean the given reference.
func (r *Repo) ShortRef(name string) string {
	rules := refRules()
	for _, rule := range slices.Backward(rules[1:5]) {
		short, ok := strings.CutPrefix(name, rule[0])
		if ok && !slices.ContainsFunc(r.FindRefs(short), func(ref Ref) bool { return ref.Name != name }) {
			return short
		}
	}
	return name
}

// Upstream returns the full name of the reference that a branch, given by its short name, follows.
// That reference need not exist. It is empty if the branch follows none.
func (r *Repo) Upstream(branch string) string {
	remote, merges := r.Config.String("branch."+branch+".remote"), r.Config.All("branch."+branch+".merge")
	if remote == "" || merges == nil {
		return ""
	}
	if remote != "." {
		return r.tracking(remote, merges[0])
	}
	if refs := r.FindRefs(merges[0]); len(refs) == 1 {
		return refs[0].Name
	}
	return merges[0]
}

// PushTarget returns the local reference that tracks where git push would send a branch, which is
// given by its short name.
func (r *Repo) PushTarget(branch string) (string, error) {
	c, name := r.Config, "refs/heads/"+branch
	remote := cmp.Or(c.String("branch."+branch+".pushremote"), c.String("remote.pushdefault"), c.String("branch."+branch+".remote"), "origin")
	mode := cmp.Or(c.String("push.default"), "simple")
	if refspecs := c.All("remote." + remote + ".push"); refspecs != nil {
		if mode, name = "current", mapRef(refspecs, name); name == "" {
			return "", fmt.Errorf("push refspecs for '%s' do not include '%s'", remote, branch)
		}
	} else if c.Bool("remote."+remote+".mirror", false) {
		mode = "current"
	}
	upstream, target := r.Upstream(branch), r.tracking(remote, name)
	switch {
	case mode == "nothing":
		return "", errors.New("push has no destination (push.default is 'nothing')")
	case mode != "current" && mode != "matching" && upstream == "":
		return "", r.noUpstream(branch)
	case mode == "upstream" || mode == "tracking":
		return upstream, nil
	case target == "":
		return "", fmt.Errorf("push destination '%s' on remote '%s' has no local tracking branch", name, remote)
	case mode == "simple" && target != upstream:
		return "", errors.New("cannot resolve 'simple' push to a single destination")
	}
	return target, nil
}

func (r *Repo) noUpstream(branch string) error {
	if _, exists := r.Ref("refs/heads/" + branch); !exists {
		return fmt.Errorf("no such branch: '%s'", branch)
	}
	if merge := r.Config.String("branch." + branch + ".merge"); merge != "" && r.Config.String("branch."+branch+".remote") != "" {
		return fmt.Errorf("upstream branch '%s' not stored as a remote-tracking branch", merge)
	}
	return fmt.Errorf("no upstream configured for branch '%s'", branch)
}

// tracking returns the local reference into which a remote's reference is fetched, or "".
func (r *Repo) tracking(remote, name string) string {
	return mapRef(r.Config.All("remote."+remote+".fetch"), name)
}

// mapRef returns what the first refspec that fits makes of a name, or "".
func mapRef(refspecs []string, name string) string {
	for _, refspec := range refspecs {
		from, to, mapped := strings.Cut(strings.TrimPrefix(refspec, "+"), ":")
		if !mapped {
			continue
		}
		before, after, wild := strings.Cut(from, "*")
		if !wild && from == name {
			return to
		}
		if rest, ok := strings.CutPrefix(name, before); wild && ok && strings.HasSuffix(rest, after) {
			return strings.Replace(to, "*", strings.TrimSuffix(rest, after), 1)
		}
	}
	return ""
}

// ReflogEntry is one change of a reference.
type ReflogEntry struct {
	Old, New ID
	Who      Signature
	Message  string
}

// Reflog returns the changes of the reference with a full name, the newest first.
func (r *Repo) Reflog(name string) (entries []ReflogEntry) {
	if !ValidRefName(name) {
		return nil
	}
	data, _ := r.GitFile("logs/" + name)
	for line := range strings.Lines(view(data)) {
		const idsSize = 2 * (HexSize + 1)
		if len(line) <= idsSize || line[len(line)-1] != '\n' {
			continue
		}
		before, okBefore := ParseID(line[:HexSize])
		after, okAfter := ParseID(line[HexSize+1 : idsSize-1])
		if who, message, _ := strings.Cut(line[idsSize:len(line)-1], "\t"); okBefore && okAfter {
			entries = append(entries, ReflogEntry{Old: before, New: after, Who: ParseSignature(who), Message: message})
		}
	}
	slices.Reverse(entries)
	return entries
}

// Checkout reads a reflog message of the form "checkout: moving from A to B".
func (e *ReflogEntry) Checkout() (from, to string, ok bool) {
	rest, ok := strings.CutPrefix(e.Message, "checkout: moving from ")
	if !ok {
		return "", "", false
	}
	return strings.Cut(rest, " to ")
}

// DetachedFrom returns the name or abbreviated ID at which HEAD was detached, and whether it is
// still there. The name is empty if the reflog does not say.
func (r *Repo) DetachedFrom() (name string, still bool) {
	for _, entry := range r.Reflog("HEAD") {
		_, to, ok := entry.Checkout()
		if !ok {
			continue
		}
		name = r.Abbrev(entry.New, 0)
		if refs := r.FindRefs(to); len(refs) == 1 && to != "HEAD" {
			if id, _ := r.Peel(refs[0].ID, TypeCommit); id == entry.New {
				name = strings.TrimPrefix(strings.TrimPrefix(firstOf(refs[0].Target, refs[0].Name), "refs/tags/"), "refs/remotes/")
			}
		}
		return name, r.Head().ID == entry.New
	}
	return "", false
}
