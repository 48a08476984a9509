package pretty

import (
	"bytes"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// expansion is one pass over a template. Its methods read a placeholder from just after the percent
// sign, and return its length: 0 for one that git does not know, and so prints as it stands.
type expansion struct {
	*Printer
	entry *Entry
	out   []byte
	// padding applies to the next placeholder, and wrapping to all from wrapStart on.
	padding   padding
	wrapping  message.Wrapping
	wrapStart int
}

// Expand appends template with its placeholders filled in.
func (p *Printer) Expand(b []byte, template string, e *Entry) []byte {
	x := expansion{Printer: p, entry: e, out: b[len(b):]}
	for {
		text, rest, found := strings.Cut(template, "%")
		if x.add(text); !found {
			break
		}
		size := x.conditional(rest)
		if size == 0 {
			x.add("%")
		}
		template = rest[size:]
	}
	x.rewrap(message.Wrapping{})
	return append(b, x.out...)
}

func (x *expansion) add(text string) { x.out = append(x.out, text...) }

// conditional reads the +, - or space that makes what comes before depend on the value.
func (x *expansion) conditional(text string) int {
	switch {
	case text == "":
		return 0
	case text[0] == '%':
		x.add("%")
		return 1
	case strings.IndexByte("+- ", text[0]) < 0:
		return x.padded(text)
	case strings.HasPrefix(text[1:], "w"):
		return 0
	}
	start := len(x.out)
	size := x.padded(text[1:])
	switch empty := len(x.out) <= start; {
	case empty && text[0] == '-':
		x.out = bytes.TrimRight(x.out, "\n")
	case !empty && text[0] != '-':
		x.out = append(x.out, 0)
		copy(x.out[start+1:], x.out[start:])
		if x.out[start] = ' '; text[0] == '+' {
			x.out[start] = '\n'
		}
	}
	return size + 1
}

func (x *expansion) placeholder(text string) int {
	if text == "" {
		return 0
	}
	if c, size := message.Literal(text); size > 0 {
		x.out = append(x.out, c)
		return size
	}
	switch text[0] {
	case 'C':
		return x.color(text)
	case 'w':
		return x.readWrapping(text)
	case '<', '>':
		return x.readPadding(text)
	case '(':
		return x.named(text)
	case 'a':
		return x.person(text, x.entry.Author())
	case 'c':
		return x.person(text, x.entry.Committer())
	case 'g':
		return x.reflog(text)
	case 'G':
		return x.signature(text)
	}
	value, ok := x.letter(text[0])
	if x.add(value); ok {
		return 1
	}
	return 0
}

func (x *expansion) letter(c byte) (string, bool) {
	e := x.entry
	switch c {
	case 'H':
		return e.ID.String(), true
	case 'h':
		return x.Abbreviate(e.ID), true
	case 'T':
		return e.Tree.String(), true
	case 't':
		return x.Abbreviate(e.Tree), true
	case 'P':
		return joinIDs(e.Parents, repo.ID.String), true
	case 'p':
		return joinIDs(e.Parents, x.Abbreviate), true
	case 'm':
		return string(rune(e.Mark)), true
	case 'S':
		return e.Source, true
	case 'd':
		if refs := x.Decorate(e.ID); refs != "" {
			return " (" + refs + ")", true
		}
		return "", true
	case 'D':
		return x.Decorate(e.ID), true
	case 'N':
		if x.Note == nil {
			return "", false
		}
		return x.Note(e.ID), true
	case 'e':
		return e.Header("encoding"), true
	case 'B':
		return e.Message, true
	case 's':
		subject, _ := message.Split(e.Message)
		return subject, true
	case 'b':
		_, body := message.Split(e.Message)
		return body, true
	case 'f':
		line, _, _ := strings.Cut(message.SkipBlankLines(e.Message), "\n")
		return message.FileName(line), true
	}
	return "", false
}

func joinIDs(ids []repo.ID, name func(repo.ID) string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		names[i] = name(id)
	}
	return strings.Join(names, " ")
}

func (x *expansion) person(text string, who repo.Signature) int {
	if len(text) < 2 {
		return 0
	}
	part := text[1]
	if part == 'N' || part == 'E' || part == 'L' {
		who.Name, who.Email = x.Mailmap().Lookup(who.Name, who.Email)
		part += 'a' - 'A'
	}
	switch i := strings.IndexByte("rhsiIDt", part); {
	case part == 'n':
		x.add(who.Name)
	case part == 'e':
		x.add(who.Email)
	case part == 'l':
		local, _, _ := strings.Cut(who.Email, "@")
		x.add(local)
	case part == 'd':
		x.out = x.Date.Append(x.out, who.Time, who.Zone, x.Now)
	case i >= 0:
		styles := [...]gitdate.Style{
			gitdate.Relative, gitdate.Human, gitdate.Short, gitdate.ISO, gitdate.ISOStrict, gitdate.RFC2822, gitdate.Unix,
		}
		x.out = gitdate.Format{Style: styles[i]}.Append(x.out, who.Time, who.Zone, x.Now)
	default:
		return 0
	}
	return 2
}

func (x *expansion) reflog(text string) int {
	switch log := x.entry.Reflog; {
	case len(text) < 2 || strings.IndexByte("dDsnNeE", text[1]) < 0:
		return 0
	case log == nil:
	case text[1] == 'd':
		x.add(log.ShortSelector)
	case text[1] == 'D':
		x.add(log.Selector)
	case text[1] == 's':
		x.add(log.Message)
	default:
		return x.person(text, log.Who)
	}
	return 2
}

// signature answers for unsigned commits. Checking a signature takes gpg.
func (x *expansion) signature(text string) int {
	if len(text) < 2 || strings.IndexByte("G?SKFPT", text[1]) < 0 {
		return 0
	}
	switch {
	case x.entry.Header("gpgsig") != "":
		repo.DieUnsupported("checking a signature", "git cat-file commit shows it")
	case text[1] == '?':
		x.add("N")
	case text[1] == 'T':
		x.add("undefined")
	}
	return 2
}

// color skips a colour, as git does when its output is not a terminal.
func (x *expansion) color(text string) int {
	if strings.HasPrefix(text, "C(always,") {
		repo.DieUnsupported("%C(always,...)", "write the escape sequence with %x1b")
	}
	if strings.HasPrefix(text, "C(") {
		return strings.IndexByte(text, ')') + 1
	}
	for _, name := range [...]string{"Cred", "Cgreen", "Cblue", "Creset"} {
		if strings.HasPrefix(text, name) {
			return len(name)
		}
	}
	return 0
}

func (x *expansion) named(text string) int {
	inside, _, closed := strings.Cut(text[1:], ")")
	name, options, _ := strings.Cut(inside, ":")
	if closed && name == "describe" {
		repo.DieUnsupported("%(describe)", "pass the commits to git describe")
	}
	trailers, unknown := message.ParseTrailerFormat(options)
	if !closed || name != "trailers" || unknown != "" {
		return 0
	}
	x.out = trailers.Append(x.out, x.entry.Message)
	return len(inside) + 2
}
