package repo

import (
	"bytes"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
)

// endings says how a file's line endings differ between the work tree and the repository.
type endings struct {
	convert bool // the repository has LF
	guess   bool // but only if the file looks like text
	crlf    bool // and the work tree CRLF
}

func (r *Repo) endings(attrs Attrs) endings {
	text, eol := attrs.Get("text"), attrs.Get("eol")
	if text == AttrUnspecified {
		text = attrs.Get("crlf")
	}
	autocrlf := r.Config.String("core.autocrlf")
	input := strings.EqualFold(autocrlf, "input")
	always := !input && r.Config.Bool("core.autocrlf", false)
	e := endings{convert: true, guess: text == "auto", crlf: always || !input && r.Config.String("core.eol") == "crlf"}
	switch {
	case text == AttrUnset:
		return endings{}
	case eol == "lf" || eol == "crlf":
		e.crlf = eol == "crlf"
	case text == "input":
		e.crlf = false
	case text != AttrSet && text != "auto":
		return endings{convert: always || input, guess: true, crlf: always}
	}
	return e
}

// refuseFilters ends the command if converting a file would take a program.
func (r *Repo) refuseFilters(path string, attrs Attrs, direction string) {
	if name := string(attrs.Get("filter")); name != "" {
		if r.Config.String("filter."+name+"."+direction) != "" || r.Config.String("filter."+name+".process") != "" {
			DieUnsupported("running the filter '"+name+"' on "+path, "leave it out with ':!"+path+"', or "+UseHostGit)
		}
	}
	if encoding := attrs.Get("working-tree-encoding"); encoding != AttrUnspecified && encoding != AttrUnset && !strings.EqualFold(string(encoding), "UTF-8") {
		DieUnsupported("the working-tree-encoding of "+path, "leave it out with ':!"+path+"', or "+UseHostGit)
	}
}

// ToGit returns what git would store for a file of the work tree.
func (r *Repo) ToGit(path string, data []byte) []byte {
	attrs := r.Attrs(path)
	r.refuseFilters(path, attrs, "clean")
	if bulk.Index(data, []byte("\r\n")) >= 0 && r.normalizes(path, r.endings(attrs), data) {
		data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
	}
	if attrs.Get("ident") == AttrSet {
		data = collapseIdents(data)
	}
	return data
}

// normalizes reports whether the CRLFs of data become LFs in the repository.
func (r *Repo) normalizes(path string, e endings, data []byte) bool {
	if !e.convert || !e.guess {
		return e.convert
	}
	if !looksLikeText(data) {
		return false
	}
	// A file that was committed with CRLF keeps them.
	if entry := r.Index().Find(path, 0); entry != nil && entry.Mode.IsRegular() {
		staged := r.Blob(entry.ID)
		return bulk.Index(staged, []byte("\r\n")) < 0 || !looksLikeText(staged)
	}
	return true
}

// WarnOfEndings warns if a checkout would not give back the line endings that a file has now.
func (r *Repo) WarnOfEndings(path string, data []byte) {
	e := r.endings(r.Attrs(path))
	if !e.convert || r.Config.String("core.safecrlf") == "false" || e.guess && !looksLikeText(data) {
		return
	}
	pairs := bytes.Count(data, []byte("\r\n"))
	switch {
	case pairs > 0 && !r.normalizes(path, e, data):
	case pairs > 0 && !e.crlf:
		r.Warn("in the working copy of '" + path + "', CRLF will be replaced by LF the next time Git touches it")
	case e.crlf && bulk.Count(data, '\n') > pairs:
		r.Warn("in the working copy of '" + path + "', LF will be replaced by CRLF the next time Git touches it")
	}
}

// FromGit returns what git would write to the work tree for a file's stored contents.
func (r *Repo) FromGit(path string, data []byte) []byte {
	attrs := r.Attrs(path)
	r.refuseFilters(path, attrs, "smudge")
	if attrs.Get("ident") == AttrSet {
		data = bytes.ReplaceAll(data, []byte("$Id$"), []byte("$Id: "+Hash(TypeBlob, data).String()+" $"))
	}
	if e := r.endings(attrs); !e.convert || !e.crlf || e.guess && (bytes.IndexByte(data, '\r') >= 0 || !looksLikeText(data)) {
		return data
	}
	return bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\n"), []byte("\r\n"))
}

// DescribeEndings names the line endings of a path in its entry, which may be nil, in the work tree
// and in its attributes, as "git ls-files --eol" does.
func (r *Repo) DescribeEndings(path string, e *Entry) (staged, current, declared string) {
	if e != nil && e.Mode.IsRegular() {
		staged = endingsIn(r.Blob(e.ID))
	}
	if stat, err := r.p.Lstat(r.Abs(path)); err == nil && stat.Mode.IsRegular() {
		if data, err := r.ReadRaw(path, ModeFile); err == nil {
			current = endingsIn(data)
		}
	}
	return staged, current, declaredEndings(r.Attrs(path))
}

func endingsIn(data []byte) string {
	pairs, all := bytes.Count(data, []byte("\r\n")), bulk.Count(data, '\n')
	switch {
	case !looksLikeText(data):
		return "-text"
	case all == 0:
		return "none"
	case pairs == 0:
		return "lf"
	case pairs == all:
		return "crlf"
	}
	return "mixed"
}

func declaredEndings(attrs Attrs) string {
	text, eol := attrs.Get("text"), attrs.Get("eol")
	if text == AttrUnspecified {
		text = attrs.Get("crlf")
	}
	kind := "text"
	if text == "auto" {
		kind = "text=auto"
	}
	switch {
	case text == AttrUnset:
		return "-text"
	case eol == "lf" || eol == "crlf":
		return kind + " eol=" + string(eol)
	case text == "input":
		return "text eol=lf"
	case text == AttrSet || text == "auto":
		return kind
	}
	return ""
}

// looksLikeText is the guess of text=auto: no NUL, no lone CR, and few control characters.
func looksLikeText(data []byte) bool {
	printable, control := 0, 0
	for i, c := range data {
		switch {
		case c >= ' ' && c != 0x7f, c == '\b', c == '\t', c == '\f', c == 0x1b:
			printable++
		case c == 0, c == '\r' && (i+1 == len(data) || data[i+1] != '\n'):
			return false
		case c != '\r' && c != '\n' && (c != 0x1a || i+1 < len(data)):
			control++
		}
	}
	return printable>>7 >= control
}

// collapseIdents turns each "$Id: ... $" into "$Id$".
func collapseIdents(data []byte) (out []byte) {
	for {
		before, after, found := bytes.Cut(data, []byte("$Id:"))
		end := bytes.IndexAny(after, "$\n")
		if !found || end < 0 {
			return append(out, data...)
		}
		if out = append(out, before...); after[end] == '$' {
			out, data = append(out, "$Id$"...), after[end+1:]
		} else {
			out, data = append(out, "$Id:"...), after
		}
	}
}

// IsBinary is the guess that diff and grep make: a NUL near the start.
func IsBinary(data []byte) bool { return bulk.IndexByte(data[:min(len(data), 8000)], 0) >= 0 }
