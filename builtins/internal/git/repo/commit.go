package repo

import (
	"strconv"
	"strings"
)

// Commit is a parsed commit. [Repo.Commit] gives the same pointer for the same ID.
type Commit struct {
	ID, Tree ID
	// Parents has grafts applied, and so is empty at the edge of a shallow clone.
	Parents []ID
	// Time is the committer's, in Unix seconds.
	Time int64
	// Raw is the whole object, and Message what follows its headers.
	Raw, Message string
}

// Tag is a parsed annotated tag.
type Tag struct {
	ID, Target   ID
	TargetType   Type
	Name         string
	Raw, Message string
}

// Signature says who did something, and when.
type Signature struct {
	Name, Email string
	// Time is in Unix seconds.
	Time int64
	// Zone is the offset as written, read as a decimal number: -0730 is -730.
	Zone int
}

// Commit returns a commit.
func (r *Repo) Commit(id ID) *Commit {
	if c := r.commits[id]; c != nil {
		return c
	}
	if r.commits == nil {
		r.commits = map[ID]*Commit{}
	}
	c := parseCommit(id, view(r.typed(id, TypeCommit)))
	if parents, ok := r.loadGrafts()[id]; ok {
		c.Parents = parents
	}
	r.commits[id] = c
	return c
}

// Parsed reports whether a commit has been read already.
func (r *Repo) Parsed(id ID) bool { return r.commits[id] != nil }

func parseCommit(id ID, raw string) *Commit {
	c := &Commit{ID: id, Raw: raw}
	tree, rest, ok := cutIDLine(raw, "tree ")
	for c.Tree = tree; ok && strings.HasPrefix(rest, "parent "); {
		var parent ID
		parent, rest, ok = cutIDLine(rest, "parent ")
		c.Parents = append(c.Parents, parent)
	}
	if !ok {
		Dief("unable to parse commit %s", id)
	}
	_, c.Message, _ = strings.Cut(raw, "\n\n")
	c.Time = ParseSignature(header(rest, "committer")).Time
	return c
}

func cutIDLine(text, prefix string) (id ID, rest string, ok bool) {
	end := len(prefix) + HexSize
	if len(text) <= end || text[end] != '\n' || !strings.HasPrefix(text, prefix) {
		return id, "", false
	}
	id, ok = ParseID(text[len(prefix):end])
	return id, text[end+1:], ok
}

// header returns the first line of a header of a commit or tag, or "".
func header(raw, name string) string {
	for raw != "" && raw[0] != '\n' {
		var line string
		line, raw, _ = strings.Cut(raw, "\n")
		if len(line) > len(name) && line[len(name)] == ' ' && line[:len(name)] == name {
			return line[len(name)+1:]
		}
	}
	return ""
}

// Header returns the value of a header such as "encoding", or "".
func (c *Commit) Header(name string) string { return header(c.Raw, name) }

// Author returns who wrote the change.
func (c *Commit) Author() Signature { return ParseSignature(c.Header("author")) }

// Committer returns who made the commit.
func (c *Commit) Committer() Signature { return ParseSignature(c.Header("committer")) }

// Tagger returns who made the tag, which very old tags do not say.
func (t *Tag) Tagger() (Signature, bool) {
	line := header(t.Raw, "tagger")
	return ParseSignature(line), line != ""
}

// ParseSignature reads "NAME <EMAIL> TIME ZONE". What is malformed stays zero.
func ParseSignature(line string) (s Signature) {
	name, rest, _ := strings.Cut(line, "<")
	s.Name = strings.TrimRight(name, " \t")
	s.Email, _, _ = strings.Cut(rest, ">")
	seconds, zone, _ := strings.Cut(strings.TrimLeft(rest[strings.LastIndexByte(rest, '>')+1:], " "), " ")
	s.Time, _ = strconv.ParseInt(seconds, 10, 64)
	s.Zone, _ = strconv.Atoi(zone)
	return s
}

// Tag returns an annotated tag.
func (r *Repo) Tag(id ID) *Tag { return parseTag(id, view(r.typed(id, TypeTag))) }

func parseTag(id ID, raw string) *Tag {
	target, rest, ok := cutIDLine(raw, "object ")
	t := &Tag{ID: id, Target: target, TargetType: ParseType(header(rest, "type")), Name: header(rest, "tag"), Raw: raw}
	if !ok || t.TargetType == 0 {
		Dief("unable to parse tag %s", id)
	}
	_, t.Message, _ = strings.Cut(raw, "\n\n")
	return t
}

// TypeOf returns the type of an object.
func (r *Repo) TypeOf(id ID) Type {
	if r.commits[id] != nil {
		return TypeCommit
	}
	t, _ := r.Object(id)
	return t
}

// maxTagDepth ends a cycle of tags, which replacements could make.
const maxTagDepth = 1000

// Peel follows tags, and a commit to its tree, until it reaches an object of the wanted type. With
// the type zero it stops at the first that is no tag. It reports false if there is no such object.
func (r *Repo) Peel(id ID, want Type) (ID, bool) {
	for range maxTagDepth {
		switch t := r.TypeOf(id); {
		case t == want || want == 0 && t != TypeTag:
			return id, true
		case t == TypeTag:
			id = r.Tag(id).Target
		case t == TypeCommit && want == TypeTree:
			return r.Commit(id).Tree, true
		default:
			return id, false
		}
	}
	return id, false
}

// IsShallow reports whether history has been cut off.
func (r *Repo) IsShallow() bool { return r.p.Access(r.GitPath("shallow"), 0) == nil }

// Grafted reports whether a commit's parents are not its own, as at the edge of a shallow clone.
func (r *Repo) Grafted(id ID) bool {
	_, ok := r.loadGrafts()[id]
	return ok
}

func (r *Repo) loadGrafts() map[ID][]ID {
	if r.grafts != nil {
		return r.grafts
	}
	r.grafts = map[ID][]ID{}
	for _, name := range [...]string{"info/grafts", "shallow"} {
		data, _ := r.GitFile(name)
		for line := range strings.Lines(view(data)) {
			if line[0] == '#' || line[0] == '\n' {
				continue
			}
			var ids []ID
			for word := range strings.SplitSeq(strings.TrimSpace(line), " ") {
				id, ok := ParseID(word)
				if !ok {
					Dief("bad %s line: %s", name, strings.TrimSpace(line))
				}
				ids = append(ids, id)
			}
			r.grafts[ids[0]] = ids[1:]
		}
	}
	return r.grafts
}
