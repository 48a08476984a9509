package refs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// fields gives the values of atoms.
type fields struct {
	git       *cli.Git
	repo      *repo.Repo
	head      repo.Ref
	worktrees []checkout
}

func newFields(g *cli.Git) *fields { return &fields{git: g, repo: g.Repo(), head: g.Repo().Head()} }

// value is an atom's text, and for some the number by which it sorts.
type value struct {
	text    string
	number  int64
	numeric bool
}

func count(n int) value { return value{strconv.Itoa(n), int64(n), true} }

func (f *fields) value(ref repo.Ref, a atom) value {
	if text, ok := f.ofRef(ref, a); ok {
		return value{text: text}
	}
	if !a.peeled {
		return f.ofObject(ref.ID, a)
	}
	if f.repo.TypeOf(ref.ID) == repo.TypeTag {
		return f.ofObject(f.repo.Tag(ref.ID).Target, a)
	}
	return value{}
}

func (f *fields) ofRef(ref repo.Ref, a atom) (string, bool) {
	switch a.name {
	case "refname":
		if ref.Name == "HEAD" {
			return f.detachedName(), true
		}
		if a.peeled {
			return f.refName(ref.Name, a) + "^{}", true
		}
		return f.refName(ref.Name, a), true
	case "symref":
		return f.refName(ref.Target, a), true
	case "upstream", "push":
		return f.remoteField(ref, a), true
	case "HEAD":
		if ref.Name == f.head.Target || ref.Name == "HEAD" {
			return "*", true
		}
		return " ", true
	case "worktreepath":
		return f.worktreePath(ref.Name), true
	}
	return "", a.name == "color"
}

func (f *fields) worktreePath(name string) string {
	if f.worktrees == nil {
		f.worktrees = checkouts(f.repo)
	}
	if i := slices.IndexFunc(f.worktrees, func(c checkout) bool { return c.head.Target == name }); i >= 0 {
		return f.worktrees[i].path
	}
	return ""
}

// detachedName is how a list of branches shows a detached HEAD.
func (f *fields) detachedName() string {
	for _, state := range [...][2]string{
		{"rebase-merge/head-name", "rebasing"}, {"rebase-apply/head-name", "rebasing"}, {"BISECT_START", "bisect started on"},
	} {
		if data, ok := f.repo.GitFile(state[0]); ok {
			name := strings.TrimPrefix(strings.TrimSpace(string(data)), headsPrefix)
			if id, ok := repo.ParseID(name); ok {
				name = f.repo.Abbrev(id, 0)
			} else if name == "detached HEAD" {
				from, _ := f.repo.DetachedFrom()
				name += " " + from
			}
			return "(no branch, " + state[1] + " " + name + ")"
		}
	}
	switch name, still := f.repo.DetachedFrom(); {
	case still:
		return "(HEAD detached at " + name + ")"
	case name != "":
		return "(HEAD detached from " + name + ")"
	}
	return "(no branch)"
}

func (f *fields) refName(name string, a atom) string {
	how, number, _ := strings.Cut(a.option, "=")
	n, err := strconv.Atoi(number)
	switch {
	case a.option == "" || name == "":
		return name
	case a.option == "short":
		return f.repo.ShortRef(name)
	case err != nil || how != "strip" && how != "lstrip" && how != "rstrip":
		a.dieOfOption()
	}
	return stripComponents(name, n, how != "rstrip")
}

// stripComponents drops n parts from one end of a name, or if n is negative all but -n.
func stripComponents(name string, n int, left bool) string {
	parts := strings.Split(name, "/")
	if n < 0 {
		n = max(len(parts)+n, 0)
	}
	if n = min(n, len(parts)); left {
		return strings.Join(parts[n:], "/")
	}
	return strings.Join(parts[:len(parts)-n], "/")
}

func (f *fields) remoteField(ref repo.Ref, a atom) string {
	name, isBranch := strings.CutPrefix(ref.Name, headsPrefix)
	upstream := f.repo.Upstream(name)
	if isBranch && a.name == "push" {
		upstream, _ = f.repo.PushTarget(name) // It may have none.
	}
	if !isBranch || upstream == "" {
		return ""
	}
	switch a.option {
	case "remotename":
		if own := cmp.Or(f.repo.Config.String("branch."+name+".pushremote"), f.repo.Config.String("remote.pushdefault")); own != "" && a.name == "push" {
			return own
		}
		return f.repo.Config.String("branch." + name + ".remote")
	case "remoteref":
		if a.name == "push" {
			repo.DieUnsupported("%(push:remoteref)", "use %(push)")
		}
		return f.repo.Config.String("branch." + name + ".merge")
	case "track,nobracket", "nobracket,track":
		words, _ := f.distance(ref.ID, upstream)
		return words
	case "track":
		if words, _ := f.distance(ref.ID, upstream); words != "" {
			return "[" + words + "]"
		}
		return ""
	case "trackshort":
		_, signs := f.distance(ref.ID, upstream)
		return signs
	}
	return f.refName(upstream, a)
}

func (f *fields) distance(id repo.ID, upstream string) (words, signs string) {
	theirs, ok := f.repo.Ref(upstream)
	if !ok {
		return "gone", ""
	}
	switch ahead, behind := f.repo.AheadBehind(id, theirs.ID); {
	case ahead > 0 && behind > 0:
		return "ahead " + strconv.Itoa(ahead) + ", behind " + strconv.Itoa(behind), "<>"
	case ahead > 0:
		return "ahead " + strconv.Itoa(ahead), ">"
	case behind > 0:
		return "behind " + strconv.Itoa(behind), "<"
	}
	return "", "="
}

func (f *fields) objectName(id repo.ID, a atom) string {
	how, number, sized := strings.Cut(a.option, "=")
	digits, err := strconv.Atoi(number)
	switch {
	case a.option == "":
		return id.String()
	case how != "short" || sized && (err != nil || digits <= 0):
		a.dieOfOption()
	case sized:
		digits = max(digits, repo.MinAbbrev)
	}
	return f.repo.Abbrev(id, digits)
}

func (f *fields) ofObject(id repo.ID, a atom) value {
	if a.name == "objectname" {
		return value{text: f.objectName(id, a)}
	}
	kind, data := f.repo.Object(id)
	switch {
	case a.name == "objecttype":
		return value{text: kind.String()}
	case a.name == "objectsize" || a.name == "raw" && a.option == "size":
		return count(len(data))
	case a.name == "raw":
		return value{text: string(data)}
	case kind != repo.TypeCommit && kind != repo.TypeTag:
		return value{}
	}
	head, text, _ := strings.Cut(string(data), "\n\n")
	switch a.name {
	case "subject", "body", "trailers", "contents":
		if a.name == "trailers" || strings.HasPrefix(a.option, "trailers") {
			cli.NeedPlainTrailers(f.repo.Config)
		}
		return messageField(text, a)
	case "tree", "parent":
		names := headers(head, a.name)
		for i, name := range names {
			id, _ := repo.ParseID(name)
			names[i] = f.objectName(id, a)
		}
		return value{text: strings.Join(names, " ")}
	case "numparent":
		if kind == repo.TypeCommit {
			return count(len(headers(head, "parent")))
		}
	case "object", "type", "tag":
		return value{text: strings.Join(headers(head, a.name), " ")}
	}
	return f.personField(head, kind, a)
}

func headers(head, name string) (values []string) {
	for line := range strings.SplitSeq(head, "\n") {
		if value, ok := strings.CutPrefix(line, name+" "); ok {
			values = append(values, value)
		}
	}
	return values
}

func (f *fields) personField(head string, kind repo.Type, a atom) value {
	role := strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(a.name, "name"), "email"), "date")
	part := a.name[len(role):]
	if role == "creator" {
		if role = "committer"; kind == repo.TypeTag {
			role = "tagger"
		}
	}
	lines := headers(head, role)
	if lines == nil {
		return value{}
	}
	switch who := repo.ParseSignature(lines[0]); {
	case part == "":
		return value{text: lines[0]}
	case part == "name":
		return value{text: who.Name}
	case part == "date":
		format := gitdate.Format{}
		if a.option != "" {
			format = cli.DateFormat(a.option)
		}
		return value{string(format.Append(nil, who.Time, who.Zone, f.git.Now())), who.Time, true}
	case a.option == "trim":
		return value{text: who.Email}
	case a.option == "localpart":
		local, _, _ := strings.Cut(who.Email, "@")
		return value{text: local}
	default:
		if a.option != "" {
			repo.Dief("unrecognized email option: %s", a.option)
		}
		return value{text: "<" + who.Email + ">"}
	}
}

// unsigned returns a tag's message without its signature.
func unsigned(text string) string {
	at := strings.LastIndex("\n"+text, "\n-----BEGIN ")
	if line, _, _ := strings.Cut(text[max(at, 0):], "\n"); at >= 0 && strings.Contains(line, " SIGN") {
		return text[:at]
	}
	return text
}

func messageField(text string, a atom) value {
	text = strings.TrimLeft(text, "\n")
	plain := unsigned(text)
	subject, body, found := strings.Cut(plain, "\n\n")
	if !found {
		subject, body, _ = strings.Cut(plain, "\r\n\r\n")
	}
	subject = strings.NewReplacer("\r\n", " ", "\n", " ").Replace(strings.TrimRight(subject, "\r\n"))
	body = strings.TrimLeft(body, "\r\n")
	what, options := a.name, a.option
	if what == "contents" {
		what, options, _ = strings.Cut(a.option, ":")
	}
	lines, err := strconv.Atoi(strings.TrimPrefix(what, "lines="))
	switch {
	case what == "trailers":
		format, unknown := message.ParseTrailerFormat(options)
		if text = string(format.Append(nil, plain)); unknown != "" {
			repo.Dief("unknown %%(trailers) argument: %s", unknown)
		}
	case what == "subject" && options == "sanitize":
		text = message.FileName(subject)
	case options != "":
		a.dieOfOption()
	case what == "subject":
		text = subject
	case a.name == "body":
		text = body + text[len(plain):]
	case what == "body":
		text = body
	case what == "signature":
		text = text[len(plain):]
	case what == "size":
		text = strconv.Itoa(len(text))
	case err == nil && lines >= 0:
		all := strings.Split(strings.TrimSuffix(plain, "\n"), "\n")
		text = strings.Join(all[:min(lines, len(all))], "\n    ")
	case what != "":
		a.dieOfOption()
	}
	return value{text: text}
}
