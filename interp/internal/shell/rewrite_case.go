package shell

import (
	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// caseItem is a branch of a case. The Runner matches by way of regular expressions, and knows
// nothing of nocasematch.
type caseItem struct {
	patterns []words.Word
	body     *body
	ending   syntax.CaseOperator
}

func rewriteCase(here located, clause *syntax.CaseClause) action {
	subject := words.Compile(here.source.Of(clause.Word))
	items := make([]caseItem, len(clause.Items))
	for i, item := range clause.Items {
		items[i] = caseItem{body: compile(here.source, item.Stmts, place{}), ending: item.Op}
		for _, pattern := range item.Patterns {
			items[i].patterns = append(items[i].patterns, words.Compile(here.source.Of(pattern)))
		}
	}
	line := here.line()
	return func(sh *shell) {
		if !sh.beginHead(line, "case ", subject.Text, " in ") {
			return
		}
		sh.traceText("case ", subject.Text, " in")
		if text := sh.x.String(&subject); sh.expanded() {
			sh.runCase(items, text)
		}
	}
}

func (sh *shell) runCase(items []caseItem, text string) {
	ran, fallingThrough := false, false
	for i := range items {
		item := &items[i]
		matches := fallingThrough || item.matches(sh, text)
		if !sh.expanded() {
			return
		}
		if !matches {
			continue
		}
		if sh.run(item.body); item.ending == syntax.Break || sh.flow != running {
			return
		}
		ran, fallingThrough = true, item.ending == syntax.Fallthrough
	}
	if !ran {
		sh.status = 0
	}
}

func (item *caseItem) matches(sh *shell, text string) bool {
	for i := range item.patterns {
		if sh.x.Match(&item.patterns[i], text, false) {
			return true
		}
	}
	return false
}
