package pretty

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

func (p *Printer) appendBuiltin(b []byte, e *Entry) []byte {
	switch p.Style {
	case Oneline:
		subject, _ := message.Split(e.Message)
		return append(b, subject...)
	case Email:
		return p.appendEmail(b, e)
	case Raw:
		header, _, _ := strings.Cut(e.Raw, "\n\n")
		for line := range strings.Lines(header + "\n") {
			if !strings.HasPrefix(line, "encoding ") { // It has been converted.
				b = append(b, line...)
			}
		}
	default:
		b = p.appendHeader(b, e)
	}
	b = append(b, '\n')
	for line := range strings.Lines(message.SkipBlankLines(e.Message)) {
		if line = strings.TrimRight(line, message.Space); line == "" && p.Style == Short {
			break
		}
		b = append(p.appendExpanded(append(b, "    "...), line), '\n')
	}
	return append(bytes.TrimRight(b, message.Space), '\n')
}

func (p *Printer) appendHeader(b []byte, e *Entry) []byte {
	if len(e.Parents) > 1 {
		b = append(b, "Merge:"...)
		for _, id := range e.Parents {
			b = append(append(b, ' '), p.Abbreviate(id)...)
		}
		b = append(b, '\n')
	}
	switch p.Style {
	case Fuller:
		b = p.AppendPerson(b, "Author", e.Author())
		return p.AppendPerson(b, "Commit", e.Committer())
	case Full:
		return p.AppendPerson(p.AppendPerson(b, "Author", e.Author()), "Commit", e.Committer())
	}
	return p.AppendPerson(b, "Author", e.Author())
}

// AppendPerson appends the lines that the style has for someone, whose role has six letters.
func (p *Printer) AppendPerson(b []byte, role string, who repo.Signature) []byte {
	if p.UseMailmap {
		who.Name, who.Email = p.Mailmap().Lookup(who.Name, who.Email)
	}
	if b = append(append(b, role...), ": "...); p.Style == Fuller {
		b = append(b, "    "...)
	}
	b = append(append(append(append(b, who.Name...), " <"...), who.Email...), ">\n"...)
	switch p.Style {
	case Medium:
		b = append(b, "Date:   "...)
	case Fuller:
		b = append(append(b, role...), "Date: "...)
	default:
		return b
	}
	return append(p.Date.Append(b, who.Time, who.Zone, p.Now), '\n')
}

func (p *Printer) appendExpanded(b []byte, line string) []byte {
	for p.TabWidth > 0 {
		before, after, found := strings.Cut(line, "\t")
		if !found || !utf8.ValidString(before) || strings.ContainsFunc(before, func(r rune) bool { return width.Rune(r) < 0 }) {
			break
		}
		b, line = message.AppendSpaces(append(b, before...), p.TabWidth-width.String(before)%p.TabWidth), after
	}
	return append(b, line...)
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (p *Printer) appendEmail(b []byte, e *Entry) []byte {
	who := e.Author()
	if p.UseMailmap {
		who.Name, who.Email = p.Mailmap().Lookup(who.Name, who.Email)
	}
	if isASCII(who.Name) && strings.ContainsAny(who.Name, `()<>[]:;@,."\`) {
		who.Name = `"` + strings.NewReplacer(`"`, `\"`, `\`, `\\`).Replace(who.Name) + `"`
	}
	b = appendMailHeader(b, "From: ", who.Name, "\"#$%&'(),.:;<>@[\\]^`{|}~")
	if lastLine := len(b) - bytes.LastIndexByte(b, '\n') - 1; lastLine+len(who.Email)+3 > mailWidth {
		b = append(b, '\n')
	}
	b = append(b, " <"+who.Email+">\nDate: "...)
	b = append(gitdate.Format{Style: gitdate.RFC2822}.Append(b, who.Time, who.Zone, p.Now), '\n')
	subject, body := message.Split(e.Message)
	if b = append(appendMailHeader(b, "Subject: [PATCH] ", subject, ""), '\n'); !isASCII(e.Message) {
		b = append(b, "MIME-Version: 1.0\nContent-Type: text/plain; charset=UTF-8\nContent-Transfer-Encoding: 8bit\n"...)
	}
	b = append(b, '\n')
	for line := range strings.Lines(strings.TrimRight(body, message.Space)) {
		b = append(append(b, strings.TrimRight(line, message.Space)...), '\n')
	}
	return b
}

const mailWidth = 78

// appendMailHeader folds a header, and encodes it as RFC 2047 says if it is not ASCII.
func appendMailHeader(b []byte, label, text, alsoEscaped string) []byte {
	if b = append(b, label...); isASCII(text) && !strings.Contains(text, "=?") {
		return message.Wrapping{Width: mailWidth, First: -len(label), Rest: 1}.Append(b, text)
	}
	const opening, hex = "=?UTF-8?q?", "0123456789ABCDEF"
	b = append(b, opening...)
	for column := len(label) + len(opening); text != ""; {
		_, size := utf8.DecodeRuneInString(text)
		encoded := []byte(text[:size])
		if c := text[0]; c <= ' ' || c > '~' || strings.Contains("=?_"+alsoEscaped, text[:1]) {
			encoded = nil
			for _, c := range []byte(text[:size]) {
				encoded = append(encoded, '=', hex[c>>4], hex[c&15])
			}
		}
		if column+len(encoded) > 74 {
			b, column = append(b, "?=\n "+opening...), 1+len(opening)
		}
		b, column, text = append(b, encoded...), column+len(encoded), text[size:]
	}
	return append(b, "?="...)
}
