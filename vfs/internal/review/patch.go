package review

import (
	"bufio"
	"bytes"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/diff"
	"github.com/nacre-sh/nacre/vfs/internal/layer"
	"github.com/nacre-sh/nacre/vfs/internal/volume"
)

const (
	// maxText is the size of the largest file that is compared by lines, which takes memory.
	// A larger one is streamed as binary.
	maxText = 16 << 20
	// sniffed is how far git looks for the NUL byte that makes a file binary.
	sniffed = 8000
)

// section is the part of a patch about one file. A side that is missing has a zero Mode.
type section struct {
	overlay      Overlay
	from, to     string // as the patch names them
	old, current layer.Side
	rewritten    bool
}

// WritePatch writes the changes as "git diff --binary" would, with paths relative to the deepest
// directory that holds all the overlays. Comments at the top name the files that git would refuse.
func WritePatch(w io.Writer, overlays []Overlay) error {
	out := bufio.NewWriter(w)
	var sections []section
	for _, o := range overlays {
		sections = append(sections, plan(out, o, commonDir(overlays))...)
	}
	slices.SortStableFunc(sections, func(a, b section) int { return strings.Compare(a.to, b.to) })
	for _, s := range sections {
		if err := s.write(out); err != nil {
			if flushErr := out.Flush(); flushErr != nil {
				return flushErr
			}
			return &fs.PathError{Op: "diff", Path: s.to, Err: volume.HostError(err)}
		}
	}
	return out.Flush()
}

// commonDir returns a clean name, without the leading slash.
func commonDir(overlays []Overlay) string {
	dir := overlays[0].Path[1:]
	for _, o := range overlays {
		for name := o.Path[1:]; name != dir && !volume.Below(name, dir); {
			dir = volume.Parent(dir)
		}
	}
	return dir
}

func plan(notes io.Writer, o Overlay, top string) (sections []section) {
	prefix := strings.TrimPrefix(o.Path[1+len(top):], "/")
	deleted := make(map[string]int) // the section that deletes each regular file
	for _, c := range o.Changes {
		name := path.Join(prefix, c.Name)
		s := section{o, name, name, withoutDir(c.Old), withoutDir(c.New), c.Rewritten}
		switch {
		case s.old.Mode == 0 && s.current.Mode == 0:
		case !carries(name, s.old.Mode) || !carries(name, s.current.Mode):
			fmt.Fprintf(notes, "# changed, but git would refuse it in a patch: %s\n", quote(name))
		case s.old.Mode != 0 && s.current.Mode != 0 && s.old.Mode.Type() != s.current.Mode.Type():
			sections = append(sections, section{o, name, name, s.old, layer.Side{}, true}, section{o, name, name, layer.Side{}, s.current, true})
		case s.rewritten || gitMode(s.old.Mode) != gitMode(s.current.Mode):
			if c.Old.Mode.IsRegular() && c.New.Mode == 0 {
				deleted[c.Name] = len(sections)
			}
			sections = append(sections, s)
		}
	}
	return pairRenames(sections, deleted)
}

// pairRenames joins the coming and going of each file that only moved, so that its bytes are left out.
func pairRenames(sections []section, deleted map[string]int) []section {
	for i := range sections {
		s := &sections[i]
		retyped := i > 0 && sections[i-1].to == s.to
		if j, moved := deleted[s.current.Origin]; moved && s.old.Mode == 0 && s.current.Mode.IsRegular() && !retyped {
			delete(deleted, s.current.Origin)
			s.from, s.old, s.rewritten = sections[j].from, sections[j].old, false
			sections[j].from = ""
		}
	}
	return slices.DeleteFunc(sections, func(s section) bool { return s.from == "" })
}

func withoutDir(side layer.Side) layer.Side {
	if side.Mode.IsDir() {
		return layer.Side{}
	}
	return side
}

// carries reports whether a patch can speak of such a file.
func carries(name string, mode abi.Mode) bool {
	for element := range strings.FieldsFuncSeq(strings.ToLower(name), func(r rune) bool { return r == '/' || r == '\\' }) {
		element, _, _ = strings.Cut(element, ":")
		element = strings.TrimRight(element, ". ") // as NTFS would read it, against which git guards everywhere
		if element == ".git" || element == "git~1" || element == ".gitmodules" && mode.IsSymlink() {
			return false
		}
	}
	return mode == 0 || mode.IsRegular() || mode.IsSymlink()
}

func gitMode(mode abi.Mode) string {
	switch {
	case mode.IsSymlink():
		return "120000"
	case mode&0o100 != 0:
		return "100755"
	}
	return "100644"
}

// quote spells a name as git does by default.
func quote(name string) string {
	var b strings.Builder
	for _, c := range []byte(name) {
		if i := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); i >= 0 {
			b.WriteString(`\` + `abtnvfr"\`[i:i+1])
		} else if c < ' ' || c > '~' {
			fmt.Fprintf(&b, `\%03o`, c)
		} else {
			b.WriteByte(c)
		}
	}
	if b.Len() == len(name) {
		return name
	}
	return `"` + b.String() + `"`
}

func (s *section) write(out *bufio.Writer) error {
	fmt.Fprintf(out, "diff --git %s %s\n", quote("a/"+s.from), quote("b/"+s.to))
	before, after, unchangedMode := gitMode(s.old.Mode), gitMode(s.current.Mode), ""
	switch {
	case s.old.Mode == 0:
		fmt.Fprintf(out, "new file mode %s\n", after)
	case s.current.Mode == 0:
		fmt.Fprintf(out, "deleted file mode %s\n", before)
	case before != after:
		fmt.Fprintf(out, "old mode %s\nnew mode %s\n", before, after)
	default:
		unchangedMode = " " + after
	}
	if s.from != s.to {
		fmt.Fprintf(out, "similarity index 100%%\nrename from %s\nrename to %s\n", quote(s.from), quote(s.to))
	}
	if !s.rewritten {
		return nil
	}
	return s.writeContents(out, unchangedMode)
}

func (s *section) writeContents(out *bufio.Writer, mode string) error {
	old, err := s.examine(&s.old)
	if err != nil {
		return err
	}
	current, err := s.examine(&s.current)
	if err != nil {
		return err
	}
	if old.binary || current.binary {
		fmt.Fprintf(out, "index %s..%s%s\nGIT binary patch\n", old.id, current.id, mode)
		if err := s.writeLiteral(out, &s.current); err != nil {
			return err
		}
		return s.writeLiteral(out, &s.old)
	}
	fmt.Fprintf(out, "index %.7s..%.7s%s\n", old.id, current.id, mode)
	hunks := diff.Compare(old.text, current.text, diff.Options{Algorithm: diff.Git, Context: 3}).AppendUnified(nil, diff.GitHeading)
	if len(hunks) > 0 {
		fmt.Fprintf(out, "--- %s\n+++ %s\n", label("a/"+s.from, &s.old), label("b/"+s.to, &s.current))
	}
	_, err = out.Write(hunks)
	return err
}

func label(name string, side *layer.Side) string {
	switch {
	case side.Mode == 0:
		return "/dev/null"
	case strings.Contains(name, " "):
		return quote(name) + "\t"
	}
	return quote(name)
}

type blob struct {
	id     string
	binary bool
	text   []byte
}

func (s *section) examine(side *layer.Side) (blob, error) {
	if side.Mode == 0 {
		return blob{id: strings.Repeat("0", 2*sha1.Size)}, nil
	}
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", side.Size)
	var text bytes.Buffer
	var w io.Writer = hash
	if side.Size <= maxText {
		text.Grow(int(side.Size))
		w = io.MultiWriter(hash, &text)
	}
	err := s.copy(w, side)
	head := text.Bytes()[:min(text.Len(), sniffed)]
	return blob{hex.EncodeToString(hash.Sum(nil)), side.Size > maxText || bytes.IndexByte(head, 0) >= 0, text.Bytes()}, err
}

func (s *section) copy(w io.Writer, side *layer.Side) error {
	r, err := s.overlay.Open(side)
	if err != nil {
		return err
	}
	defer r.Close()
	n, err := io.Copy(w, io.LimitReader(r, side.Size+1))
	if err == nil && n != side.Size {
		return errChanging
	}
	return err
}
