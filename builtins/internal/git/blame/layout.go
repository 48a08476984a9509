package blame

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/git/cli"
	"github.com/nacre-sh/nacre/builtins/internal/git/gitdate"
	"github.com/nacre-sh/nacre/builtins/internal/git/mailmap"
	"github.com/nacre-sh/nacre/builtins/internal/git/message"
	"github.com/nacre-sh/nacre/builtins/internal/git/pretty"
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/width"
)

// layout is how the result is printed.
type layout struct {
	noAuthor, email, paths, numbers, rawTime, tabbed bool
	blankBoundary, root, porcelain, repeat           bool
	abbrev                                           cli.Abbrev
	dateName                                         string

	git    *cli.Git
	people *mailmap.Map
	date   gitdate.Format
	now    time.Time
}

func (l *layout) declare(d *command.Decl) {
	d.Flag("-s", "leave out the author and the date").On(&l.noAuthor)
	d.Flag("-e, --show-email", "show the author's address, not the name").On(&l.email)
	d.Flag("-f, --show-name", "show the path that each line came from").On(&l.paths)
	d.Flag("-n, --show-number", "show the number that each line had").On(&l.numbers)
	command.Set(d.Flag("-l", "show commits in full"), &l.abbrev, repo.HexSize)
	l.abbrev.Declare(d)
	d.Flag("-t", "show times in seconds").On(&l.rawTime)
	d.Flag("--date=FORMAT", "show dates as git log does").String(&l.dateName)
	d.Flag("-c", "use the layout of git annotate").On(&l.tabbed)
	d.Flag("-b", "leave out the commits at the boundary").On(&l.blankBoundary)
	d.Flag("--root", "do not take a root commit for a boundary").On(&l.root)
	d.Flag("-p, --porcelain", "print a format for programs").On(&l.porcelain)
	d.Flag("--line-porcelain", "as -p, with the commit's details for every line").On(&l.porcelain).On(&l.repeat)
	cli.DeclareColor(d)
}

func (l *layout) print(g *cli.Git, t *tracer, runs []run) {
	config := t.repo.Config
	l.git, l.people, l.now = g, g.Mailmap(), g.Now()
	l.date = cli.DateFormat(cmp.Or(l.dateName, config.String("blame.date"), "iso"))
	l.root = l.root || config.Bool("blame.showroot", false)
	l.email = l.email || config.Bool("blame.showemail", false)
	l.blankBoundary = l.blankBoundary || config.Bool("blame.blankboundary", false)
	for _, r := range runs {
		pretty.NeedUTF8Output(config, r.in.commit)
	}
	if l.porcelain {
		l.printPorcelain(t, runs)
	} else {
		l.printColumns(t, runs)
	}
}

func (l *layout) isBoundary(t *tracer, commit *repo.Commit) bool {
	return t.outside(commit) || len(commit.Parents) == 0 && !l.root
}

func (l *layout) printLine(t *tracer, i int) {
	line := t.lines.Line(i)
	if l.git.Out.Write(line); line[len(line)-1] != '\n' {
		l.git.Out.WriteByte('\n')
	}
}

func (l *layout) author(commit *repo.Commit) string {
	who := pretty.InUTF8(commit).Author()
	name, email := l.people.Lookup(who.Name, who.Email)
	if l.email {
		return "<" + email + ">"
	}
	return name
}

// time returns the author's date, padded so that all are as wide.
func (l *layout) time(commit *repo.Commit) string {
	who, columns := pretty.InUTF8(commit).Author(), 0
	if l.rawTime {
		return string(gitdate.Format{Style: gitdate.Raw}.Append(nil, who.Time, who.Zone, l.now))
	}
	switch l.date.Style {
	case gitdate.Default:
		columns = 30
	case gitdate.RFC2822:
		columns = 31
	case gitdate.Relative:
		columns = 22
	case gitdate.Raw, gitdate.Human:
		columns = 16
	case gitdate.Unix:
		columns = 10
	case gitdate.Strftime:
		columns = len(l.date.Append(nil, 0, 0, l.now))
	}
	text := l.date.Append(nil, who.Time, who.Zone, l.now)
	return fmt.Sprintf("%10s", message.AppendSpaces(text, columns-width.String(string(text))))
}

// widths are the columns of each field.
type widths struct{ id, path, author, number, final int }

func (l *layout) measure(t *tracer, runs []run) (w widths) {
	for _, r := range runs {
		w.id = max(w.id, cmp.Or(int(l.abbrev), len(t.repo.Abbrev(r.in.commit.ID, 0)))+1)
		w.path, w.author = max(w.path, len(r.in.path)), max(w.author, width.String(l.author(r.in.commit)))
		w.number, w.final = max(w.number, len(strconv.Itoa(r.End))), len(strconv.Itoa(r.final+r.Len()))
		l.paths = l.paths || r.in.path != t.path
	}
	w.id = min(w.id, repo.HexSize)
	return w
}

func (l *layout) printColumns(t *tracer, runs []run) {
	w, out := l.measure(t, runs), l.git.Out
	for _, r := range runs {
		commit, details := r.in.commit, " "
		lead := commit.ID.String()[:w.id]
		if l.isBoundary(t, commit) && l.blankBoundary {
			lead = strings.Repeat(" ", w.id)
		} else if l.isBoundary(t, commit) && !l.tabbed {
			lead = "^" + lead[:w.id-1]
		}
		if l.paths && !l.tabbed {
			lead += " " + r.in.path + strings.Repeat(" ", w.path-len(r.in.path))
		}
		if name := l.author(commit); l.tabbed {
			details = "\t(" + strings.Repeat(" ", max(10-len(name), 0)) + name + "\t" + l.time(commit) + "\t"
		} else if !l.noAuthor {
			details = " (" + name + strings.Repeat(" ", w.author-width.String(name)+1) + l.time(commit) + " "
		}
		for i := range r.Len() {
			if out.WriteString(lead); l.numbers && !l.tabbed {
				out.WriteInt(int64(r.Start+i+1), w.number+1)
			}
			if out.WriteString(details); l.tabbed {
				out.Printf("%d)", r.final+i+1)
			} else {
				out.WriteInt(int64(r.final+i+1), w.final)
				out.WriteString(") ")
			}
			l.printLine(t, r.final+i)
		}
	}
}

func (l *layout) printPorcelain(t *tracer, runs []run) {
	out, described := l.git.Out, map[repo.ID]bool{}
	firstPath, manyPaths := map[repo.ID]string{}, map[repo.ID]bool{}
	for _, r := range runs {
		id := r.in.commit.ID
		firstPath[id] = cmp.Or(firstPath[id], r.in.path)
		manyPaths[id] = manyPaths[id] || firstPath[id] != r.in.path
	}
	for _, r := range runs {
		id := r.in.commit.ID
		for i := range r.Len() {
			if out.Printf("%s %d %d", id, r.Start+i+1, r.final+i+1); i == 0 {
				out.Printf(" %d", r.Len())
			}
			fresh := l.repeat || !described[id]
			if out.WriteByte('\n'); fresh {
				l.describe(t, r.in.commit)
				described[id] = true
			}
			if fresh || i == 0 && manyPaths[id] {
				if before := r.in.previous; before != nil {
					out.Printf("previous %s %s\n", before.commit.ID, t.repo.Quote(before.path))
				}
				out.WriteString("filename " + t.repo.Quote(r.in.path) + "\n")
			}
			out.WriteByte('\t')
			l.printLine(t, r.final+i)
		}
	}
}

func (l *layout) describe(t *tracer, commit *repo.Commit) {
	out := l.git.Out
	commit = pretty.InUTF8(commit)
	for _, role := range [...]string{"author", "committer"} {
		who := repo.ParseSignature(commit.Header(role))
		name, email := l.people.Lookup(who.Name, who.Email)
		out.Printf("%s %s\n%[1]s-mail <%[3]s>\n%[1]s-time %[4]d\n%[1]s-tz %+05[5]d\n", role, name, email, who.Time, who.Zone)
	}
	summary, _, _ := strings.Cut(message.SkipBlankLines(commit.Message), "\n")
	if out.WriteString("summary " + cmp.Or(summary, "("+commit.ID.String()+")") + "\n"); l.isBoundary(t, commit) {
		out.WriteString("boundary\n")
	}
}
