package grep

import (
	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// token is a pattern, unless it has an operator.
type token struct{ operator, pattern string }

// expression is a pattern, or an operator with its operands.
type expression struct {
	re          *regex.Regexp
	operator    string
	left, right *expression
}

func (e *expression) matches(line []byte) bool {
	switch e.operator {
	case "--not":
		return !e.left.matches(line)
	case "--and":
		return e.left.matches(line) && e.right.matches(line)
	case "--or":
		return e.left.matches(line) || e.right.matches(line)
	}
	return e.re.Match(line)
}

// needsPattern reports whether only lines that some pattern matches can satisfy e.
func (e *expression) needsPattern() bool {
	return e.re != nil || e.operator != "--not" && e.left.needsPattern() && (e.operator == "--and" || e.right.needsPattern())
}

func (c *grep) compile() {
	var patterns []string
	for _, t := range c.tokens {
		if t.operator == "" {
			patterns = append(patterns, t.pattern)
		}
	}
	if c.expr = c.parseOr(); len(c.tokens) > 0 {
		repo.Dief("incomplete pattern expression: %s", c.tokens[0].operator)
	}
	if c.any = c.expr.re; c.any == nil {
		c.any, _ = regex.CompileAny(patterns, c.syntax) // each has compiled alone
	}
}

func (c *grep) accept(operator string) bool {
	if len(c.tokens) == 0 || c.tokens[0].operator != operator {
		return false
	}
	c.tokens = c.tokens[1:]
	return true
}

func (c *grep) parseOr() *expression {
	e := c.parseOperand()
	for c.accept("--and") {
		e = &expression{operator: "--and", left: e, right: c.parseOperand()}
	}
	if c.accept("--or") || len(c.tokens) > 0 && c.tokens[0].operator != "--close" {
		return &expression{operator: "--or", left: e, right: c.parseOr()}
	}
	return e
}

func (c *grep) parseOperand() *expression {
	switch {
	case c.accept("--not"):
		return &expression{operator: "--not", left: c.parseOperand()}
	case c.accept("--open"):
		e := c.parseOr()
		if !c.accept("--close") {
			repo.Dief("unmatched parenthesis")
		}
		return e
	case len(c.tokens) == 0 || c.tokens[0].operator != "":
		repo.Dief("incomplete pattern expression")
	}
	pattern := c.tokens[0].pattern
	c.tokens = c.tokens[1:]
	re, err := regex.Compile(pattern, c.syntax)
	if err != nil {
		repo.Dief("command line, '%s': %v", pattern, err)
	}
	return &expression{re: re}
}
