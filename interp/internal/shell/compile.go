package shell

import (
	"strconv"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// compiler rewrites statements into one body.
type compiler struct {
	source *script.Source
	body   *body
}

// place is where a statement stands.
type place struct {
	tested bool // in a condition
	last   bool // nothing follows it in the process, so a program may replace the shell
}

// located is a statement with its text. With no statement, it is all of a text.
type located struct {
	source *script.Source
	stmt   *syntax.Stmt
}

func (l located) line() int { return l.source.LineOf(l.stmt.Pos()) }

func (l located) text() string {
	switch {
	case l.source == nil:
		return ""
	case l.stmt == nil:
		return l.source.Text
	}
	return l.source.Format(l.stmt)
}

func (l located) task() task { return task{text: l.source.Standalone(l.stmt), line: l.line()} }

// compile returns a body that runs stmts.
func compile(source *script.Source, stmts []*syntax.Stmt, at place) *body {
	for len(stmts) == 1 && isRunnerConstruct(stmts[0]) {
		block, ok := stmts[0].Cmd.(*syntax.Block)
		if !ok {
			break
		}
		stmts = block.Stmts // each level costs the Runner some kilobytes of stack
	}
	c := compiler{source, new(body)}
	switch {
	case len(stmts) == 0:
		c.body.ops = []op{{act: succeed}}
	case len(stmts) > 1:
		c.body.tree = &syntax.Block{Stmts: c.list(stmts, at)}
	case isRunnerConstruct(stmts[0]):
		c.body.tree = c.stmt(stmts[0], at).Cmd
	default:
		c.body.ops = []op{{c.action(stmts[0], at.last), at.tested}}
	}
	return c.body
}

func succeed(sh *shell) { sh.status = 0 }

// isRunnerConstruct reports whether the Runner is left to run stmt.
func isRunnerConstruct(stmt *syntax.Stmt) bool {
	if stmt.Background || stmt.Negated || len(stmt.Redirs) > 0 {
		return false
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.Block, *syntax.IfClause:
		return true
	case *syntax.BinaryCmd:
		return cmd.Op == syntax.AndStmt || cmd.Op == syntax.OrStmt
	}
	return false
}

func (c *compiler) list(stmts []*syntax.Stmt, at place) []*syntax.Stmt {
	rewritten := make([]*syntax.Stmt, len(stmts))
	for i, stmt := range stmts {
		rewritten[i] = c.stmt(stmt, place{at.tested, at.last && i == len(stmts)-1})
	}
	return rewritten
}

func (c *compiler) stmt(stmt *syntax.Stmt, at place) *syntax.Stmt {
	if !isRunnerConstruct(stmt) {
		return c.op(c.action(stmt, at.last), at)
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return &syntax.Stmt{Cmd: &syntax.BinaryCmd{Op: cmd.Op, X: c.stmt(cmd.X, place{tested: true}), Y: c.stmt(cmd.Y, at)}}
	case *syntax.IfClause:
		return &syntax.Stmt{Cmd: c.ifClause(cmd, at)}
	}
	return &syntax.Stmt{Cmd: &syntax.Block{Stmts: c.list(stmt.Cmd.(*syntax.Block).Stmts, at)}}
}

// ifClause gives every if an else, in which an op sets the status to 0.
func (c *compiler) ifClause(clause *syntax.IfClause, at place) *syntax.IfClause {
	if clause == nil {
		return &syntax.IfClause{Then: []*syntax.Stmt{c.op(succeed, at)}}
	}
	if len(clause.Cond) == 0 {
		return &syntax.IfClause{Then: c.list(clause.Then, at)}
	}
	return &syntax.IfClause{
		Cond: c.list(clause.Cond, place{tested: true}),
		Then: c.list(clause.Then, at),
		Else: c.ifClause(clause.Else, at),
	}
}

// always is a condition that holds, and leaves $? alone.
func (c *compiler) always() []*syntax.Stmt { return []*syntax.Stmt{{}} }

// op returns a command that performs act.
func (c *compiler) op(act action, at place) *syntax.Stmt {
	n := new(struct { // one allocation
		stmt  syntax.Stmt
		call  syntax.CallExpr
		word  syntax.Word
		name  syntax.Lit
		args  [1]*syntax.Word
		parts [1]syntax.WordPart
	})
	n.name.Value = strconv.Itoa(len(c.body.ops))
	n.parts[0], n.args[0] = &n.name, &n.word
	n.word.Parts, n.call.Args, n.stmt.Cmd = n.parts[:], n.args[:], &n.call
	c.body.ops = append(c.body.ops, op{act, at.tested})
	return &n.stmt
}

// action returns the op for a statement that is not left to the Runner.
func (c *compiler) action(stmt *syntax.Stmt, last bool) action {
	here := located{c.source, stmt}
	switch {
	case stmt.Background:
		return rewriteBackground(here)
	case stmt.Negated:
		return rewriteNegation(here)
	case c.source.IsNegatedSubshell(stmt):
		return rewriteNegatedSubshell(here)
	case script.IsSimple(stmt):
		return compileSimple(here, last).run
	case len(stmt.Redirs) > 0:
		return rewriteRedirected(here, last)
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return compilePipeline(here).run
	case *syntax.Subshell:
		return rewriteSubshell(here, cmd, last)
	case *syntax.WhileClause:
		return rewriteWhile(c.source, cmd)
	case *syntax.ForClause:
		return rewriteFor(here, cmd)
	case *syntax.CaseClause:
		return rewriteCase(here, cmd)
	case *syntax.FuncDecl:
		return rewriteFunction(here, cmd)
	case *syntax.ArithmCmd:
		return rewriteArithmetic(here, cmd)
	case *syntax.TestClause:
		return rewriteTest(here, cmd)
	case *syntax.TimeClause:
		return rewriteTime(c.source, cmd)
	}
	return rewriteCoprocess(here)
}

// compileChanged compiles a copy of a statement, after change has taken something off it.
func (l located) compileChanged(at place, change func(*syntax.Stmt)) *body {
	stmt := *l.stmt
	change(&stmt)
	return compile(l.source, []*syntax.Stmt{&stmt}, at)
}
