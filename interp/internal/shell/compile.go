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

func newCompiler(source *script.Source) compiler {
	room := new(struct { // one allocation for a single command
		body body
		ops  [1]op
	})
	room.body.ops = room.ops[:0]
	return compiler{source, &room.body}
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
	c := newCompiler(source)
	switch {
	case len(stmts) == 0:
		c.body.ops = append(c.body.ops, op{act: succeed})
	case len(stmts) == 1 && !isRunnerConstruct(stmts[0]):
		c.body.ops = append(c.body.ops, op{act: c.action(stmts[0], at.last), tested: at.tested})
	default:
		if whole := c.block(stmts, at); !isOp(whole) {
			c.body.tree = whole.Cmd
		}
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

func isOp(rewritten *syntax.Stmt) bool {
	_, is := rewritten.Cmd.(*syntax.CallExpr)
	return is
}

// list rewrites stmts, and appends them to those that are rewritten already.
func (c *compiler) list(rewritten, stmts []*syntax.Stmt, at place) []*syntax.Stmt {
	for i, stmt := range stmts {
		first := len(c.body.ops)
		next := c.stmt(stmt, place{at.tested, at.last && i == len(stmts)-1})
		if n := len(rewritten) - 1; n >= 0 && isOp(rewritten[n]) && isOp(*headOf(&next)) {
			c.body.ops[first].follows = afterAny
			*headOf(&next), rewritten = rewritten[n], rewritten[:n]
		}
		rewritten = append(rewritten, next)
	}
	return rewritten
}

// headOf returns the place of the first condition of an if, or else that of the statement itself.
// The ops before it can take that place, as "a; if b" is "if a; b".
func headOf(rewritten **syntax.Stmt) **syntax.Stmt {
	if clause, ok := (*rewritten).Cmd.(*syntax.IfClause); ok {
		return &clause.Cond[0]
	}
	return rewritten
}

func (c *compiler) block(stmts []*syntax.Stmt, at place) *syntax.Stmt {
	rewritten := c.list(nil, stmts, at)
	if len(rewritten) == 1 {
		return rewritten[0] // each level costs the Runner some kilobytes of stack
	}
	return &syntax.Stmt{Cmd: &syntax.Block{Stmts: rewritten}}
}

func (c *compiler) stmt(stmt *syntax.Stmt, at place) *syntax.Stmt {
	if !isRunnerConstruct(stmt) {
		return c.op(c.action(stmt, at.last), at)
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return c.andOr(cmd, at)
	case *syntax.IfClause:
		return &syntax.Stmt{Cmd: c.ifClause(cmd, at)}
	}
	return c.block(stmt.Cmd.(*syntax.Block).Stmts, at)
}

func (c *compiler) andOr(cmd *syntax.BinaryCmd, at place) *syntax.Stmt {
	x := c.stmt(cmd.X, place{tested: true})
	first := len(c.body.ops)
	y := c.stmt(cmd.Y, at)
	if !isOp(x) || !isOp(y) || len(c.body.ops) > first+1 {
		return &syntax.Stmt{Cmd: &syntax.BinaryCmd{Op: cmd.Op, X: x, Y: y}}
	}
	if c.body.ops[first].follows = afterSuccess; cmd.Op == syntax.OrStmt {
		c.body.ops[first].follows = afterFailure
	}
	return x
}

// ifClause sees to it that the status is 0 if no branch is taken: by the last condition if that is an
// op, or else by an else.
func (c *compiler) ifClause(clause *syntax.IfClause, at place) *syntax.IfClause {
	if clause == nil {
		return &syntax.IfClause{Then: []*syntax.Stmt{c.op(succeed, at)}}
	}
	if len(clause.Cond) == 0 {
		return &syntax.IfClause{Then: c.list(nil, clause.Then, at)}
	}
	rewritten := &syntax.IfClause{Cond: c.list(nil, clause.Cond, place{tested: true})}
	isLastChance := clause.Else == nil && isOp(rewritten.Cond[len(rewritten.Cond)-1])
	c.body.ops[len(c.body.ops)-1].endsIf = isLastChance
	if rewritten.Then = c.list(nil, clause.Then, at); !isLastChance {
		rewritten.Else = c.ifClause(clause.Else, at)
	}
	return rewritten
}

// always is a condition that holds, and leaves $? alone.
func (c *compiler) always() []*syntax.Stmt { return []*syntax.Stmt{{}} }

// op returns a command that performs act.
func (c *compiler) op(act action, at place) *syntax.Stmt {
	n := new(struct { // one allocation
		stmt  syntax.Stmt
		call  syntax.CallExpr
		word  syntax.Word
		name  syntax.SglQuoted // which the Runner expands fastest
		args  [1]*syntax.Word
		parts [1]syntax.WordPart
	})
	n.name.Value = strconv.Itoa(len(c.body.ops))
	n.parts[0], n.args[0] = &n.name, &n.word
	n.word.Parts, n.call.Args, n.stmt.Cmd = n.parts[:], n.args[:], &n.call
	c.body.ops = append(c.body.ops, op{act: act, tested: at.tested})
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
