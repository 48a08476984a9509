package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// loop is a loop of any kind, as "while true; do turn; body; done", where the turn breaks. The
// Runner's own loops run the commands after a continue inside an if, lose their last status, and in
// for (( )) stop when the body fails.
type loop struct{ body *body }

// turns is a loop in progress.
type turns struct {
	// next prepares another turn, and reports whether there is one.
	next func() bool
	// status is that of the last turn, once begun is set.
	status int
	begun  bool
}

func compileLoop(source *script.Source, stmts []*syntax.Stmt) loop {
	c := newCompiler(source)
	turn := c.op(takeTurn, place{})
	// Ops that are all joined leave the Runner nothing to decide.
	if do := c.list([]*syntax.Stmt{turn}, stmts, place{}); len(do) > 1 || !isOp(do[0]) {
		c.body.tree = &syntax.WhileClause{Cond: c.always(), Do: do}
	}
	return loop{c.body}
}

func takeTurn(sh *shell) {
	t := sh.turns
	if t.begun {
		t.status = sh.status
	}
	t.begun = true
	if !t.next() && sh.flow == running {
		sh.flow, sh.levels, sh.status = breaking, 1, t.status
	}
}

func (l loop) run(sh *shell, next func() bool) {
	outer := sh.turns
	sh.turns = &turns{next: next}
	sh.loops++
	for sh.run(l.body); sh.flow == running || sh.flow == continuing && sh.levels == 1; sh.run(l.body) {
		sh.flow = running
	}
	sh.loops--
	sh.turns = outer
	if sh.flow == breaking || sh.flow == continuing {
		if sh.levels--; sh.levels == 0 {
			sh.flow = running
		}
	}
}

func rewriteWhile(source *script.Source, clause *syntax.WhileClause) action {
	condition, l := compile(source, clause.Cond, place{tested: true}), compileLoop(source, clause.Do)
	return func(sh *shell) {
		l.run(sh, func() bool {
			sh.run(condition)
			return (sh.status == 0) != clause.Until
		})
	}
}

func rewriteFor(here located, clause *syntax.ForClause) action {
	l := compileLoop(here.source, clause.Do)
	iteration, ok := clause.Loop.(*syntax.WordIter)
	if !ok {
		return rewriteArithmeticFor(here, clause.Loop.(*syntax.CStyleLoop), l)
	}
	name, list := here.source.Of(iteration.Name), []words.Word{words.Compile(`"$@"`)}
	if iteration.InPos.IsValid() {
		list = list[:0]
		for _, item := range iteration.Items {
			list = append(list, words.Compile(here.source.Of(item)))
		}
	}
	f := &forLoop{here.line(), l, name, list, clause.Select}
	return f.run
}

// forLoop is for or select, over words.
type forLoop struct {
	line     int
	loop     loop
	name     string
	list     []words.Word
	isSelect bool
}

func (f *forLoop) run(sh *shell) {
	if sh.line = f.line; !vars.IsName(f.name) {
		sh.Warn("`" + f.name + "': not a valid identifier")
		sh.conclude(1)
		return
	}
	mark := len(sh.saved)
	var items []string
	for i := range f.list {
		items = sh.x.Fields(items, &f.list[i])
	}
	switch {
	case !sh.expanded():
	case f.isSelect:
		f.loop.run(sh, f.chooser(sh, items))
	default:
		f.loop.run(sh, func() bool {
			if len(items) == 0 {
				return false
			}
			item := items[0]
			items = items[1:]
			return f.assign(sh, item)
		})
	}
	sh.restore(mark)
}

func (f *forLoop) assign(sh *shell, item string) bool {
	if sh.line = f.line; (sh.tracing() || len(sh.traps.actions) > 0) && !f.isSelect {
		header := "for " + f.name + " in"
		for i := range f.list {
			header += " " + f.list[i].Text
		}
		if sh.traceText(header); !sh.beginHead(f.line, header) {
			return false
		}
	}
	if v := sh.vars.Get(f.name); v.Has(vars.NameRef) && !v.Has(vars.ReadOnly) {
		v = sh.vars.Edit(f.name)
		v.Value, v.Set = item, true
	} else if sh.x.Set(words.Ref{Name: f.name}, item); sh.complain("") {
		sh.turns.status = 1
		return false
	}
	return true
}

func rewriteArithmeticFor(here located, header *syntax.CStyleLoop, l loop) action {
	var clauses [3]words.Word // start, condition, step
	for i, text := range here.source.Clauses(header) {
		clauses[i] = words.CompileArithmetic(text)
	}
	line := here.line()
	return func(sh *shell) {
		evaluate := func(clause *words.Word) (int64, bool) {
			if !sh.beginHead(line, "((", clause.Text, "))") {
				return 0, false
			}
			return sh.arithmeticCommand(clause)
		}
		first := &clauses[0]
		l.run(sh, func() bool {
			n, ok := evaluate(first)
			if first = &clauses[2]; ok {
				n, ok = evaluate(&clauses[1])
			}
			if !ok {
				sh.turns.status = 1
			}
			return ok && n != 0
		})
	}
}
