package repo

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// store is where objects are kept: a directory and its alternates, and their packs.
type store struct {
	dirs  []*objectDir
	packs []*pack
	cache objectCache
	// fault is why something that might have held a missing object could not be read.
	fault string
	// partial says that a remote has promised objects that are not here.
	partial bool
	input   []byte // scratch for compressed data
}

// objectDir is a directory of loose objects.
type objectDir struct {
	path string
	// present says which first bytes have a directory, and listed holds those that were read.
	present [256]bool
	listed  map[byte][]ID
}

const (
	maxAlternateDepth = 6
	maxReplaceDepth   = 5
	// maxExpansion is the most that deflate can shrink data by.
	maxExpansion = 1032
)

func (r *Repo) objects() *store {
	if r.store.dirs == nil {
		r.addObjectDir(firstOf(r.getenv("GIT_OBJECT_DIRECTORY"), r.CommonDir+"/objects"), 0)
		for name := range strings.SplitSeq(r.getenv("GIT_ALTERNATE_OBJECT_DIRECTORIES"), ":") {
			if name != "" {
				r.addObjectDir(name, 1)
			}
		}
	}
	return &r.store
}

func (r *Repo) addObjectDir(name string, depth int) {
	s := &r.store
	if depth > maxAlternateDepth || slices.ContainsFunc(s.dirs, func(d *objectDir) bool { return d.path == name }) {
		return
	}
	dir := &objectDir{path: name}
	s.dirs = append(s.dirs, dir)
	entries, err := r.p.ReadDir(name, false)
	if err != nil && depth > 0 {
		s.fault = "the alternate object directory " + name + " cannot be read (is it outside the sandbox's mounts?)"
	}
	for _, entry := range entries {
		if len(entry.Name) == 2 {
			if first, err := strconv.ParseUint(entry.Name, 16, 8); err == nil {
				dir.present[first] = true
			}
		}
	}
	entries, _ = r.p.ReadDir(name+"/pack", false)
	for _, entry := range entries {
		s.partial = s.partial || strings.HasSuffix(entry.Name, ".promisor")
		// An index without its pack is what an interrupted repack leaves.
		if base, ok := strings.CutSuffix(entry.Name, ".idx"); ok && slices.ContainsFunc(entries, func(e abi.DirEntry) bool { return e.Name == base+".pack" }) {
			s.packs = append(s.packs, openPack(r.p, name+"/pack/"+base))
		}
	}
	alternates, _ := r.readOptional(name + "/info/alternates")
	for line := range strings.Lines(string(alternates)) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		if unquoted, err := strconv.Unquote(line); err == nil && line[0] == '"' {
			line = unquoted
		}
		r.addObjectDir(absolute(r.resolved(name), line), depth+1)
	}
}

// Has reports whether an object exists.
func (r *Repo) Has(id ID) bool {
	s := r.objects()
	if p, _ := s.locate(id); p != nil {
		return true
	}
	return id == EmptyTree() || slices.ContainsFunc(s.dirs, func(d *objectDir) bool { return r.p.Access(d.file(id), 0) == nil })
}

// Object returns an object's type and contents.
func (r *Repo) Object(id ID) (Type, []byte) {
	t, data := r.Lookup(id)
	if t == 0 {
		Dief("bad object %s", id)
	}
	return t, data
}

// Lookup is Object, but gives the type zero for an object that the repository never had.
func (r *Repo) Lookup(id ID) (Type, []byte) {
	id = r.replacement(id)
	s := r.objects()
	if p, offset := s.locate(id); p != nil {
		t, data := s.unpack(p, offset)
		if Hash(t, data) != id {
			Dief("packed object %s (stored in %s.pack) is corrupt", id, p.path)
		}
		return t, data
	}
	for _, dir := range s.dirs {
		if !dir.present[id[0]] {
			continue
		}
		if packed, ok := r.readOptional(dir.file(id)); ok {
			t, data := parseLoose(packed)
			if t == 0 || Hash(t, data) != id {
				Dief("loose object %s (stored in %s) is corrupt", id, dir.file(id))
			}
			return t, data
		}
	}
	if id == EmptyTree() {
		return TypeTree, nil
	}
	s.dieIfElsewhere(id)
	return 0, nil
}

// Lacks is the opposite of Has, but ends the command where git might have found the object.
func (r *Repo) Lacks(id ID) bool {
	if r.Has(id) {
		return false
	}
	r.store.dieIfElsewhere(id)
	return true
}

func (s *store) dieIfElsewhere(id ID) {
	switch {
	case s.fault != "":
		Dief("bad object %s: %s", id, s.fault)
	case s.partial:
		DieUnsupported("fetching object "+id.String()+", which this partial clone lacks,", UseHostGit)
	}
}

// Blob returns the contents of a file.
func (r *Repo) Blob(id ID) []byte {
	if id == EmptyBlob() {
		return nil
	}
	return r.typed(id, TypeBlob)
}

func (r *Repo) typed(id ID, want Type) []byte {
	t, data := r.Object(id)
	if t != want {
		Dief("object %s is a %s, not a %s", id, t, want)
	}
	return data
}

func (r *Repo) replacement(id ID) ID {
	if r.replacements == nil {
		r.replacements = map[ID]ID{}
		if _, off := r.p.LookupEnv("GIT_NO_REPLACE_OBJECTS"); !off && !r.options.NoReplace && r.Config.Bool("core.usereplacerefs", true) {
			for _, ref := range r.Refs("refs/replace/") {
				if original, ok := ParseID(strings.TrimPrefix(ref.Name, "refs/replace/")); ok {
					r.replacements[original] = ref.ID
				}
			}
		}
	}
	for range maxReplaceDepth {
		other, ok := r.replacements[id]
		if !ok {
			return id
		}
		id = other
	}
	Dief("replace depth too high for object %s", id)
	return id
}

// Replaced reports whether another object stands in for id.
func (r *Repo) Replaced(id ID) bool { return r.replacement(id) != id }

func (s *store) locate(id ID) (*pack, int64) {
	for i, p := range s.packs {
		if offset, ok := p.find(id); ok {
			s.packs[0], s.packs[i] = p, s.packs[0] // the next object is likely to be in the same pack
			return p, offset
		}
	}
	return nil, 0
}

func (d *objectDir) file(id ID) string {
	name := id.String()
	return d.path + "/" + name[:2] + "/" + name[2:]
}

// list returns the loose objects whose names start with a byte.
func (d *objectDir) list(k abi.Kernel, first byte) []ID {
	ids, done := d.listed[first]
	if done || !d.present[first] {
		return ids
	}
	start := ID{first}.String()[:2]
	entries, _ := k.ReadDir(d.path+"/"+start, false)
	for _, entry := range entries {
		if id, ok := ParseID(start + entry.Name); ok {
			ids = append(ids, id)
		}
	}
	if d.listed == nil {
		d.listed = map[byte][]ID{}
	}
	d.listed[first] = ids
	return ids
}

// parseLoose unpacks the file of a loose object. The type is zero if it is corrupt.
func parseLoose(packed []byte) (Type, []byte) {
	// The size is inside the stream. A guess spares most objects a second pass.
	whole := make([]byte, min(4*len(packed)+64, 16<<10))
	n, _, err := bulk.Inflate(whole, packed)
	header, _, _ := bytes.Cut(whole[:n], []byte{0})
	name, digits, _ := strings.Cut(string(header), " ")
	size, sizeErr := strconv.Atoi(digits)
	if sizeErr != nil || size < 0 || size > maxExpansion*len(packed) {
		return 0, nil
	}
	start := len(header) + 1
	if errors.Is(err, bulk.ErrFull) {
		whole = make([]byte, start+size)
		n, _, err = bulk.Inflate(whole, packed)
	}
	if err != nil || n != start+size {
		return 0, nil
	}
	return ParseType(name), whole[start:n:n]
}
