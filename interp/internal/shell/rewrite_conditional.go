package shell

import (
	"cmp"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/guest/cond"
	"github.com/nacre-sh/nacre/internal/guest/regex"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// condition is part of a [[ ]], and gives 0 for true, 1 for false or 2 for an error. The Runner's
// does not short-circuit, asks the host about files, and matches with Go's regular expressions.
type condition func(*shell) int

func rewriteTest(here located, clause *syntax.TestClause) action {
	test, line := compileCondition(here.source, clause.X), here.line()
	return func(sh *shell) {
		if !sh.begin(here, line) {
			return
		}
		mark := len(sh.saved)
		status := test(sh)
		sh.expanded()
		sh.restore(mark)
		sh.conclude(status)
	}
}

// compileCondition regroups the tree, in which the parser lets ! and && take all that follows.
func compileCondition(source *script.Source, expr syntax.TestExpr) condition {
	var alternatives [][]condition
	var terms []condition
	for negated := false; expr != nil; {
		if not, ok := expr.(*syntax.UnaryTest); ok && not.Op == syntax.TsNot {
			negated, expr = !negated, not.X
			continue
		}
		list, ok := expr.(*syntax.BinaryTest)
		if !ok || list.Op != syntax.AndTest && list.Op != syntax.OrTest {
			list = &syntax.BinaryTest{Op: syntax.OrTest, X: expr}
		}
		if terms = append(terms, compilePrimary(source, list.X, negated)); list.Op == syntax.OrTest {
			alternatives, terms = append(alternatives, terms), nil
		}
		negated, expr = false, list.Y
	}
	return func(sh *shell) (status int) {
		for _, terms := range alternatives {
			for _, term := range terms {
				if status = term(sh); status != 0 {
					break
				}
			}
			if status == 0 {
				break
			}
		}
		return status
	}
}

func compilePrimary(source *script.Source, expr syntax.TestExpr, negated bool) condition {
	word := func(expr syntax.TestExpr) *words.Word { return new(words.Compile(source.Of(expr))) }
	p := primary{negated: negated}
	var test condition
	switch expr := expr.(type) {
	case *syntax.ParenTest:
		test = compileCondition(source, expr.X)
	case *syntax.UnaryTest:
		p.op, p.right, test = expr.Op.String(), word(expr.X), p.unary
	case *syntax.BinaryTest:
		p.op, p.left, p.right, test = expr.Op.String(), word(expr.X), word(expr.Y), p.binary
	default:
		p.op, p.right, test = "-n", word(expr), p.unary
	}
	if !negated {
		return test
	}
	return func(sh *shell) int { return statusOf(test(sh) != 0) }
}

type primary struct {
	op          string
	left, right *words.Word
	negated     bool
}

func (p *primary) trace(sh *shell, left, right string) {
	if !sh.tracing() {
		return
	}
	text := p.op + " " + cmp.Or(right, "''")
	if p.left != nil {
		text = cmp.Or(left, "''") + " " + text
	}
	if p.negated {
		text = "! " + text
	}
	sh.traceText("[[ ", text, " ]]")
}

func (p *primary) unary(sh *shell) int {
	operand := sh.x.String(p.right)
	switch p.trace(sh, "", operand); p.op {
	case "-n":
		return statusOf(operand != "")
	case "-z":
		return statusOf(operand == "")
	}
	return statusOf(sh.tester().Unary(p.op, operand))
}

func (p *primary) binary(sh *shell) int {
	left := sh.x.String(p.left)
	switch p.op {
	case "=", "==", "!=":
		if sh.tracing() {
			text := sh.x.TracedPattern(p.right)
			p.trace(sh, left, text)
			return statusOf(sh.x.MatchPattern(text, left, true) == (p.op != "!="))
		}
		return statusOf(sh.x.Match(p.right, left, true) == (p.op != "!="))
	case "=~":
		expression := sh.x.Regexp(p.right)
		p.trace(sh, left, expression)
		return sh.matchRegexp(expression, left)
	}
	right := sh.x.String(p.right)
	switch p.trace(sh, left, right); p.op {
	case "<":
		return statusOf(left < right)
	case ">":
		return statusOf(left > right)
	case "-nt", "-ot", "-ef":
		return statusOf(sh.tester().CompareFiles(p.op, left, right))
	}
	if !sh.expanded() {
		return 1
	}
	order := cmp.Compare(sh.x.Evaluate(left), sh.x.Evaluate(right))
	return statusOf(!sh.complain("[[: ") && cond.Holds(p.op, order))
}

// matchRegexp is =~, which sets BASH_REMATCH.
func (sh *shell) matchRegexp(expression, text string) int {
	key := regexpKey{expression, sh.options.Has(option.NoCaseMatch), sh.x.IsByteLocale()}
	re, err := sh.compileRegexp(key)
	if err != nil {
		return 2
	}
	var groups []string
	if spans := make([]int, 2*re.Groups()+2); re.SubmatchesString(text, 0, spans) {
		for ; len(spans) > 0; spans = spans[2:] {
			groups = append(groups, text[max(spans[0], 0):max(spans[1], 0)])
		}
	}
	sh.vars.Restore("BASH_REMATCH", vars.List(groups))
	return statusOf(groups != nil)
}

type regexpKey struct {
	expression        string
	ignoreCase, bytes bool
}

func (sh *shell) compileRegexp(key regexpKey) (*regex.Regexp, error) {
	const maxCached = 16
	if re := sh.regexps[key]; re != nil {
		return re, nil
	}
	re, err := regex.Compile(key.expression, regex.Options{Syntax: regex.Extended, IgnoreCase: key.ignoreCase, Bytes: key.bytes})
	if sh.regexps == nil || len(sh.regexps) == maxCached {
		sh.regexps = map[regexpKey]*regex.Regexp{}
	}
	sh.regexps[key] = re
	return re, err
}
