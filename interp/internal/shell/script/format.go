package script

import (
	"cmp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// FormatBody returns the body of a function laid out as bash prints it, which the library's
// printer does not.
func FormatBody(text string) string {
	f := formatter{source: Parse(text, 1)}
	for _, line := range f.source.Lines {
		f.functionBody(line[0])
	}
	return f.out.String()
}

// Format returns a statement, without its terminator, as BASH_COMMAND and jobs show it.
func (s *Source) Format(stmt *syntax.Stmt) string {
	f := formatter{source: s, inline: true}
	f.stmt(stmt)
	return f.out.String()
}

type formatter struct {
	source *Source
	out    strings.Builder
	depth  int
	inline bool // braces and lists stay on one line
	// keepsLines says that a newline between commands stays one, as it does within $( ).
	keepsLines bool
	// afterDocument makes the next list leave out one semicolon, as bash does.
	afterDocument bool
	// documents are the here-documents that are due at the end of the line.
	documents []*syntax.Redirect
}

func (f *formatter) write(pieces ...string) {
	for _, piece := range pieces {
		f.out.WriteString(piece)
	}
}

func (f *formatter) newline(text string) { f.write("\n", strings.Repeat("    ", f.depth), text) }

// terminate writes the here-documents that are due, or else the separator.
func (f *formatter) terminate(separator string) {
	if len(f.documents) == 0 {
		f.write(separator)
		return
	}
	f.write("\n")
	for _, r := range f.documents {
		document := f.source.Document(r)
		f.write(document.Body, document.Delimiter, "\n")
	}
	f.documents, f.afterDocument = nil, true
}

func (f *formatter) word(node syntax.Node) string { return formatWord(f.source.Of(node), false) }

func (f *formatter) functionBody(body *syntax.Stmt) {
	if _, isBlock := body.Cmd.(*syntax.Block); !isBlock {
		body = &syntax.Stmt{Cmd: &syntax.Block{Stmts: []*syntax.Stmt{body}}}
	}
	f.stmt(body)
	f.terminate("")
}

// list writes statements, of which the last is followed by end.
func (f *formatter) list(stmts []*syntax.Stmt, end string) {
	for i, stmt := range stmts {
		switch f.stmt(stmt); {
		case stmt.Background && i < len(stmts)-1:
			f.write(" & ")
		case stmt.Background:
			f.write(" &")
			f.terminate("")
		case i < len(stmts)-1:
			f.separate(stmt, i == 0)
		default:
			f.terminate(end)
		}
	}
}

// separate writes what comes between stmt and the next statement of its list.
func (f *formatter) separate(stmt *syntax.Stmt, first bool) {
	switch _, isList := stmt.Cmd.(*syntax.BinaryCmd); {
	case len(f.documents) > 0:
		f.terminate("")
		f.afterDocument = first && !isList
		f.newline("")
	case f.keepsLines && !stmt.Semicolon.IsValid():
		f.write("\n")
	case f.inline:
		f.write("; ")
	case f.afterDocument:
		f.afterDocument = false
		f.newline("")
	default:
		f.write(";")
		f.newline("")
	}
}

func (f *formatter) indented(stmts []*syntax.Stmt, end string) {
	f.depth++
	f.newline("")
	f.list(stmts, end)
	f.depth--
}

func (f *formatter) stmt(stmt *syntax.Stmt) {
	if stmt.Negated {
		f.write("! ")
	}
	if IsSimple(stmt) {
		f.simple(stmt)
	} else {
		f.compound(stmt)
	}
	for i, r := range stmt.Redirs {
		if i > 0 || stmt.Cmd != nil {
			f.write(" ")
		}
		f.redirect(r)
	}
}

func (f *formatter) simple(stmt *syntax.Stmt) {
	words := f.source.Words(stmt)
	for i, word := range words {
		if n := listStart(word); n > 0 {
			word = word[:n] + strings.Join(Items(word[n:len(word)-1]), " ") + ")"
		}
		words[i] = formatWord(word, false)
	}
	f.write(strings.Join(words, " "))
}

// listStart returns the offset after the ( of a word that is name=(…) or name+=(…), or else 0.
func listStart(word string) int {
	name := nameEnd(word, 0)
	scan := scanner{text: word}
	open := max(scan.match(name, "=("), scan.match(name, "+=("))
	if open < 0 || !scan.assignment(false) || scan.result() != len(word) {
		return 0
	}
	return open
}

func (f *formatter) redirect(r *syntax.Redirect) {
	op, word, fd, usual := r.Op.String(), f.word(r.Word), "", "1"
	f.afterDocument = false
	if op[0] == '<' {
		usual = "0"
	}
	if r.N != nil && r.N.Value != usual {
		fd = r.N.Value
	}
	switch {
	case IsHereDocument(r):
		f.documents = append(f.documents, r)
		if document := f.source.Document(r); document.Quoted {
			word = singleQuote(document.Delimiter)
		}
		f.write(fd, op, word)
	case r.Op != syntax.DplIn && r.Op != syntax.DplOut:
		f.write(fd, op, " ", word)
	case word == "-":
		f.write(cmp.Or(fd, usual), ">&-")
	case strings.Trim(word, "0123456789-") == "":
		f.write(cmp.Or(fd, usual), op, word)
	default:
		f.write(fd, op, word)
	}
}

func (f *formatter) compound(stmt *syntax.Stmt) {
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block:
		if f.write("{ "); f.inline {
			f.list(cmd.Stmts, ";")
			f.write(" }")
		} else {
			f.indented(cmd.Stmts, "")
			f.newline("}")
		}
	case *syntax.Subshell:
		f.write("( ")
		f.list(cmd.Stmts, "")
		f.write(" )")
	case *syntax.BinaryCmd:
		f.stmt(cmd.X)
		f.write(" ", strings.Replace(cmd.Op.String(), "|&", "2>&1 |", 1))
		if len(f.documents) > 0 {
			if cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt {
				f.write(" ")
				f.terminate("")
			} else {
				f.terminate("")
				f.write(" ")
			}
		}
		f.write(" ")
		f.stmt(cmd.Y)
	case *syntax.IfClause:
		f.ifClause(cmd)
	case *syntax.WhileClause:
		if cmd.Until {
			f.write("until ")
		} else {
			f.write("while ")
		}
		f.list(cmd.Cond, ";")
		f.write(" do")
		f.indented(cmd.Do, ";")
		f.newline("done")
	case *syntax.ForClause:
		f.forClause(cmd)
	case *syntax.CaseClause:
		f.caseClause(cmd)
	case *syntax.FuncDecl:
		f.write("function ", cmd.Name.Value, " () ")
		f.newline("")
		f.functionBody(cmd.Body)
		f.afterDocument = false
	case *syntax.TestClause:
		f.write("[[ ")
		f.condition(cmd.X)
		f.write(" ]]")
	case *syntax.ArithmCmd:
		f.write(f.source.Of(cmd))
	case *syntax.TimeClause:
		if f.write("time "); cmd.PosixFormat {
			f.write("-p ")
		}
		if cmd.Stmt != nil {
			f.stmt(cmd.Stmt)
		}
	case *syntax.CoprocClause:
		f.coprocess(cmd)
	}
}

func (f *formatter) coprocess(cmd *syntax.CoprocClause) {
	// Before a simple command bash prints the name too, which would read back as the command.
	if f.write("coproc "); !IsSimple(cmd.Stmt) {
		f.write(f.source.CoprocessName(cmd), " ")
	}
	f.stmt(cmd.Stmt)
}

func (f *formatter) ifClause(clause *syntax.IfClause) {
	f.write("if ")
	f.list(clause.Cond, ";")
	f.write(" then")
	f.indented(clause.Then, ";")
	if other := clause.Else; other != nil {
		stmts := other.Then
		if len(other.Cond) > 0 {
			stmts = []*syntax.Stmt{{Cmd: other}}
		}
		f.newline("else")
		f.indented(stmts, ";")
	}
	f.newline("fi")
}

func (f *formatter) forClause(clause *syntax.ForClause) {
	if clause.Select {
		f.write("select ")
	} else {
		f.write("for ")
	}
	if iteration, ok := clause.Loop.(*syntax.WordIter); !ok {
		clauses := f.source.Clauses(clause.Loop.(*syntax.CStyleLoop))
		f.write("((", strings.Join(clauses[:], "; "), "))")
	} else if iteration.InPos.IsValid() {
		f.write(f.word(iteration.Name), " in ", f.join(iteration.Items, " "), ";")
	} else {
		f.write(f.word(iteration.Name), ` in "$@";`)
	}
	f.newline("do")
	f.indented(clause.Do, ";")
	f.newline("done")
}

func (f *formatter) join(words []*syntax.Word, separator string) string {
	texts := make([]string, len(words))
	for i, word := range words {
		texts[i] = f.word(word)
	}
	return strings.Join(texts, separator)
}

func (f *formatter) caseClause(clause *syntax.CaseClause) {
	f.write("case ", f.word(clause.Word), " in ")
	f.depth++
	for _, item := range clause.Items {
		if f.newline(f.join(item.Patterns, " | ") + ")"); len(item.Stmts) > 0 {
			f.indented(item.Stmts, "")
		} else {
			f.write("\n")
		}
		f.newline(item.Op.String())
	}
	f.depth--
	f.newline("esac")
}

func (f *formatter) condition(expr syntax.TestExpr) {
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		f.write("( ")
		f.condition(expr.X)
		f.write(" )")
	case *syntax.UnaryTest:
		if f.write(expr.Op.String(), " "); expr.Op == syntax.TsNot {
			f.condition(expr.X)
		} else {
			f.write(f.word(expr.X))
		}
	case *syntax.BinaryTest:
		if expr.Op != syntax.AndTest && expr.Op != syntax.OrTest {
			f.write(f.word(expr.X), " ", expr.Op.String(), " ", f.word(expr.Y))
			return
		}
		f.condition(expr.X)
		f.write(" ", expr.Op.String(), " ")
		f.condition(expr.Y)
	default:
		f.write("-n ", f.word(expr))
	}
}
