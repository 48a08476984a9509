package git

import (
	"bytes"
	"compress/zlib"
	"crypto/sha1"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/command/commandtest"
)

// sample builds a small repository in which one part may be replaced. Whatever names, compresses or
// sums that part is made to fit it, so that the replacement reaches its reader.
type sample struct {
	replaced    int
	replacement string

	parts []part
	files map[string]string
}

// part is a piece of the repository that has a format, and some commands that read it.
type part struct {
	text    string
	readers []string
	// packaging says that no change to it may alter what its readers print, unless they fail.
	packaging bool
}

func (s *sample) part(text string, readers ...string) string {
	if s.parts = append(s.parts, part{text: text, readers: readers}); len(s.parts)-1 == s.replaced {
		return s.replacement
	}
	return text
}

func (s *sample) packaging(text string) string {
	text = s.part(text, "cat-file -p HEAD:a", "cat-file -p HEAD:d/b", "cat-file -p HEAD~:a")
	s.parts[len(s.parts)-1].packaging = true
	return text
}

func (s *sample) file(name, text string, readers ...string) {
	s.files["/"+name] = s.part(text, readers...)
}

func (s *sample) loose(t repo.Type, text string) repo.ID {
	id := repo.Hash(t, []byte(text))
	s.files[loosePath(id)] = deflate(fmt.Sprintf("%s %d\x00%s", t, len(text), text))
	return id
}

func loosePath(id repo.ID) string { return "/.git/objects/" + id.String()[:2] + "/" + id.String()[2:] }

var compressor, _ = zlib.NewWriterLevel(nil, zlib.NoCompression)

func deflate(text string) string {
	var b bytes.Buffer
	compressor.Reset(&b)
	_, _ = compressor.Write([]byte(text))
	_ = compressor.Close()
	return b.String()
}

func word(n int) string { return string(binary.BigEndian.AppendUint32(nil, uint32(n))) }

func raw(id repo.ID) string { return string(id[:]) }

// pack stores a blob, a delta against its offset, and a delta against that one's name.
func (s *sample) pack() (ids [3]repo.ID) {
	for i, text := range [...]string{"one\ntwo\n", "one\ntwo\nthree\n", "two\nthree\nfour\n"} {
		ids[i] = repo.Hash(repo.TypeBlob, []byte(text))
	}
	entry := func(kind int, base, data string) string {
		return string(binary.AppendUvarint([]byte{byte(0x80 | kind<<4 | len(data)&15)}, uint64(len(data)>>4))) + base + deflate(data)
	}
	pack, offsets := "PACK"+word(2)+word(3), map[repo.ID]int{}
	offsets[ids[0]], pack = len(pack), pack+entry(3, "", "one\ntwo\n")
	offsets[ids[1]], pack = len(pack), pack+entry(6, string(rune(len(pack)-offsets[ids[0]])), s.packaging("\x08\x0e\x90\x08\x06three\n"))
	offsets[ids[2]], pack = len(pack), pack+entry(7, raw(ids[1]), s.packaging("\x0e\x0f\x91\x04\x0a\x05four\n"))

	sorted := slices.SortedFunc(maps.Keys(offsets), func(a, b repo.ID) int { return bytes.Compare(a[:], b[:]) })
	var fanout []byte
	for first, n := 0, 0; first < 256; first++ {
		for n < len(sorted) && int(sorted[n][0]) == first {
			n++
		}
		fanout = binary.BigEndian.AppendUint32(fanout, uint32(n))
	}
	var names, places, rows string
	for _, id := range sorted {
		names, places, rows = names+raw(id), places+word(offsets[id]), rows+word(offsets[id])+raw(id)
	}
	// The last offset is in the table of large ones.
	tables := names + strings.Repeat(word(0), 3) + places[:8] + "\x80\x00\x00\x00" + word(0) + places[8:]
	index := s.packaging("\xfftOc" + word(2) + string(fanout) + s.packaging(tables))
	if old := s.packaging(string(fanout) + rows); s.replaced == len(s.parts)-1 {
		index = old
	}
	pack = s.packaging(pack)
	sum := raw(sha1.Sum([]byte(pack)))
	s.files["/.git/objects/pack/p.pack"], s.files["/.git/objects/pack/p.idx"] = pack+sum, index+sum+sum
	return ids
}

func (s *sample) index(a, b, dir repo.ID) {
	entry := func(mode int, id repo.ID, flags string) string {
		return strings.Repeat(word(0), 6) + word(mode) + word(0) + word(0) + word(4) + raw(id) + flags
	}
	readers := []string{"status", "status --porcelain=v2 --ignored", "diff", "diff --cached", "ls-files -stm", "grep --cached o", "show :2:c"}
	body := s.part("DIRC"+word(2)+word(2)+entry(0o100644, b, "\x00\x01a\x00")+entry(0o100755, a, "\x00\x03d/b\x00\x00\x00\x00\x00\x00\x00")+
		"TREE"+word(32)+"\x00-1 1\nd\x001 0\n"+raw(dir), readers...)
	other := s.part("DIRC"+word(4)+word(4)+entry(0o100644, a, "\x40\x01\x20\x00\x00a\x00")+entry(0o100644, a, "\x20\x01\x01c\x00")+
		entry(0o120000, b, "\x30\x01\x00\x00")+entry(0o40000, dir, "\x40\x02\x40\x00\x01d/\x00")+"sdir"+word(0), readers...)
	if s.replaced == len(s.parts)-1 {
		body = other
	}
	s.files["/.git/index"] = body + raw(sha1.Sum([]byte(body)))
}

func newSample(replaced int, replacement string) *sample {
	s := &sample{replaced: replaced, replacement: replacement, files: map[string]string{}}
	const who = "A U Thor <a@example.com> 1700000000 +0100"
	blobs := s.pack()
	b := repo.Hash(repo.TypeBlob, []byte("bee\n"))
	s.files[loosePath(b)] = s.packaging(deflate(s.packaging("blob 4\x00bee\n")))
	dir := s.loose(repo.TypeTree, "100644 b\x00"+raw(b))
	first := s.loose(repo.TypeCommit, fmt.Sprintf("tree %s\nauthor %s\ncommitter %[2]s\n\nfirst\n", s.loose(repo.TypeTree, "100644 a\x00"+raw(blobs[1])), who))
	tree := s.loose(repo.TypeTree, s.part("100644 a\x00"+raw(blobs[2])+"40000 d\x00"+raw(dir)+"120000 l\x00"+raw(blobs[0])+"160000 s\x00"+raw(first),
		"ls-tree -rtl HEAD", "show -C --stat --summary -p", "status -s", "grep -n o HEAD", "diff HEAD", "blame -C HEAD a", "log --follow a"))
	second := s.loose(repo.TypeCommit, s.part(fmt.Sprintf("tree %s\nparent %s\nauthor %s\ncommitter %[3]s\nencoding ISO-8859-1\ngpgsig a\n b\n\n"+
		"second\n\n\tcaf\xe9\n\nSigned-off-by: %[3]s\n", tree, first, who),
		"log --graph --all --pretty=fuller", "log --format=%h%d%aN%ar%cI%f%<(9,trunc)%s%w(9,1)%b%(trailers:only,unfold)", "log --pretty=email --date=human",
		"shortlog -se HEAD", "blame -p a", "log -L1,2:a", "branch -vv", "describe --all HEAD~", "rev-list --objects HEAD"))
	tag := s.loose(repo.TypeTag, s.part(fmt.Sprintf("object %s\ntype commit\ntag v1\ntagger %s\n\nrelease\n\nnotes\n-----BEGIN PGP SIGNATURE-----\n", first, who),
		"show v1", "tag -n9 --sort=v:refname", "describe", "for-each-ref --format=%(*objectname)%(taggerdate:iso)%(contents:body)%(if)%(tag)%(then)x%(end)", "name-rev HEAD~"))
	s.index(blobs[1], b, dir)

	s.file(".git/HEAD", "ref: refs/heads/main\n", "status -sb", "branch -a",
		"rev-parse HEAD~1^{tree} v1^{} @{u} main@{1} @{-1} :/first HEAD^{/fir} :0:a HEAD:./d main...v1 HEAD^- HEAD^! v1-1-g"+second.String()[:7],
		"log main@{2023-11-15} --since=2.years.ago -- :(glob,icase)**/B :!a")
	s.file(".git/refs/heads/main", second.String()+"\n", "show-ref -d", "log --oneline --decorate")
	s.file(".git/packed-refs", fmt.Sprintf("# pack-refs with: peeled sorted \n%s refs/remotes/origin/main\n%s refs/tags/v1\n^%[1]s\n", first, tag),
		"for-each-ref", "branch -avv", "log --all --decorate", "describe --tags")
	s.file(".git/logs/HEAD", fmt.Sprintf("%s %s %s\tcheckout: moving from v1 to main\n", first, second, who), "reflog --date=iso", "rev-parse @{-1} HEAD@{1}", "log -g")
	s.files["/.git/logs/refs/heads/main"] = s.files["/.git/logs/HEAD"]
	s.file(".git/shallow", first.String()+"\n", "log --decorate")
	s.file(".git/objects/info/alternates", "# none\n../objects\n", "log")
	s.file(".git/config", "[core]\n\tautocrlf = input ; c\n\tabbrev = 8\n[remote \"origin\"]\n\turl = \"a\\tb\"\\\n\tfetch\n\tfetch = +refs/heads/*:refs/remotes/origin/*\n"+
		"[branch.main]\n\tremote = origin\n\tmerge = refs/heads/main\n[includeIf \"onbranch:m*\"]\n\tpath = more\n[alias]\n\tl = log '-1'\n"+
		"[diff \"x\"]\n\txfuncname = ^(t.*)$\n[diff]\n\tcontext = 0\n[pretty]\n\tp = %h\n[format]\n\tpretty = p\n",
		"config -l --show-origin", "status", "l -p", "remote -v", "branch -vv", "diff", "rev-parse @{push}")
	s.file(".gitignore", "*.o\n!/k[a-z].o\n**/e/\n\\#x\\ \n", "status --ignored", "check-ignore -v x.o d/e/f", "ls-files -oi --exclude-standard --directory")
	s.file(".gitattributes", "[attr]m text eol=crlf\n* m !x\n\"a\" diff=x ident whitespace=tab-in-indent\nd/** -diff\n", "diff", "diff --check HEAD", "hash-object a", "grep -p o")
	s.file(".mailmap", "B <b@example.com> A U Thor <a@example.com>\n<c@example.com> <b@example.com> # c\n", "shortlog -e HEAD", "blame a")
	s.file("a", "two\r\n$Id: x $\n\tfour ", "diff --word-diff HEAD", "diff -W -b HEAD", "blame -M a")
	s.file("p", "diff --git a/d/b b/d/c\nrename from d/b\nrename to d/c\n--- a/d/b\n+++ b/d/c\n@@ -1 +1 @@\n-bee\n+sea \n", "apply --check -v p", "apply --stat --summary p")
	maps.Copy(s.files, map[string]string{"/d/b": "bee\n", "/x.o": "", "/d/e/f": ""})
	return s
}

// FuzzRepository runs any command on a repository with any one part replaced. Git must end with one of
// its own statuses, give a reason if it fails, and never print an object wrongly.
func FuzzRepository(f *testing.F) {
	main := command.Main(Commands())
	run := func(s *sample, line string) commandtest.Result {
		world := commandtest.World{Files: s.files, Env: []string{"HOME=/home"}}
		return world.Run(main, append([]string{"git"}, strings.Fields(line)...)...)
	}
	sound := newSample(-1, "")
	for i, p := range sound.parts {
		for _, line := range p.readers {
			f.Add(uint8(i), p.text, line)
			if got := run(newSample(i, p.text), line); got.Status > 2 && !strings.Contains(line, ":2:c") {
				f.Errorf("the seed %q of part %d reads nothing: %#v", line, i, got)
			}
		}
	}
	f.Fuzz(func(t *testing.T, which uint8, replacement, line string) {
		i := int(which) % len(sound.parts)
		s, p := newSample(i, replacement), sound.parts[i]
		// The part's own reader runs too, so that a spoilt command line does not waste the replacement.
		for _, line := range []string{line, p.readers[len(line)%len(p.readers)]} {
			got := run(s, line)
			if got.Crashed() || got.Status >= 126 && got.Status <= 129 && got.Stderr == "" && !strings.Contains(line, "q") {
				t.Fatalf("git %s: %#v", line, got)
			}
			if p.packaging && slices.Contains(p.readers, line) && got.Status != 128 && got != run(sound, line) {
				t.Fatalf("git %s printed a wrong object: %#v", line, got)
			}
		}
	})
}
