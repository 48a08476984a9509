package find

import (
	"errors"
	"slices"

	"github.com/nacre-sh/nacre/builtins/internal/files/walk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// maxNesting bounds the recursion of the parser and of the tests that it builds.
const maxNesting = 500

// parse reads the whole expression, and adds -print if it has no action.
func (c *find) parse() (test, error) {
	expression := test(always)
	if len(c.args) > 0 {
		var err error
		if expression, err = c.list(""); err != nil {
			return nil, err
		}
	}
	switch {
	case len(c.args) > 0:
		return nil, errors.New("you have too many ')'")
	case c.deletes && c.prunes && !c.depthSet:
		return nil, errors.New("The -delete action automatically turns on -depth, but -prune does nothing when -depth is in effect.  " +
			"If you want to carry on anyway, just explicitly use the -depth option.")
	case c.acts:
		return expression, nil
	}
	return allOf([]test{expression, printName(c.p.Out, '\n')}), nil
}

func (c *find) at(words ...string) bool { return len(c.args) > 0 && slices.Contains(words, c.args[0]) }

func (c *find) take() string {
	arg := c.args[0]
	c.args = c.args[1:]
	return arg
}

// Each level of the grammar is told which operator came before it, for its messages.

func (c *find) list(after string) (test, error) {
	tests, err := c.series(after, c.alternatives, ",")
	if len(tests) == 1 {
		return tests[0], err
	}
	return func(e *walk.Entry) (last bool) {
		for _, t := range tests {
			last = !c.quit && t(e)
		}
		return last
	}, err
}

func (c *find) alternatives(after string) (test, error) {
	tests, err := c.series(after, c.conjunction, "-o", "-or")
	if len(tests) == 1 {
		return tests[0], err
	}
	return func(e *walk.Entry) bool {
		for _, t := range tests {
			if c.quit || t(e) {
				return !c.quit
			}
		}
		return false
	}, err
}

func (c *find) series(after string, operand func(after string) (test, error), operators ...string) (tests []test, err error) {
	for {
		t, err := operand(after)
		if tests = append(tests, t); err != nil || !c.at(operators...) {
			return tests, err
		}
		after = c.take()
	}
}

func (c *find) conjunction(after string) (test, error) {
	var tests []test
	for {
		t, err := c.negation(after)
		if tests = append(tests, t); err != nil || len(c.args) == 0 || c.at(")", ",", "-o", "-or") {
			return allOf(tests), err
		}
		if c.at("-a", "-and") {
			after = c.take()
		}
	}
}

func allOf(tests []test) test {
	if len(tests) == 1 {
		return tests[0]
	}
	return func(e *walk.Entry) bool {
		for _, t := range tests {
			if !t(e) {
				return false
			}
		}
		return true
	}
}

func (c *find) negation(after string) (test, error) {
	negated := false
	for c.at("!", "-not") {
		after, negated = c.take(), !negated
	}
	t, err := c.operand(after)
	if !negated {
		return t, err
	}
	return func(e *walk.Entry) bool { return !t(e) && !c.quit }, err
}

func (c *find) operand(after string) (test, error) {
	switch {
	case len(c.args) == 0 && after == "(":
		return nil, errors.New("invalid expression; expected to find a ')' but didn't see one. Perhaps you need an extra predicate after '('")
	case len(c.args) == 0 && c.acts:
		return nil, errors.New("invalid expression")
	case len(c.args) == 0:
		return nil, errors.New("expected an expression after '" + after + "'")
	case c.at(")") && after == "(":
		return nil, errors.New("invalid expression; empty parentheses are not allowed.")
	case c.at(")"):
		return nil, errors.New("expected an expression between '" + after + "' and ')'")
	case c.at(",", "-o", "-or", "-a", "-and"):
		return nil, errors.New("invalid expression; you have used a binary operator '" + c.take() + "' with nothing before it.")
	case c.at("("):
		return c.group()
	case looksLikePrimary(c.args[0]):
		c.previous = c.take()
		return c.primary(c.previous)
	}
	c.p.Warn("paths must precede expression: `" + c.args[0] + "'")
	if c.p.Access(c.args[0], 0) == nil {
		c.p.Warn("possible unquoted pattern after predicate `" + c.previous + "'?")
	}
	return nil, command.Exit(1)
}

func (c *find) group() (test, error) {
	if c.nesting++; c.nesting > maxNesting {
		return nil, errors.New("invalid expression; parentheses are nested too deeply")
	}
	t, err := c.list(c.take())
	if err != nil {
		return nil, err
	}
	if len(c.args) == 0 {
		return nil, errors.New("invalid expression; I was expecting to find a ')' somewhere but did not see one.")
	}
	c.take()
	c.nesting--
	return t, nil
}

func always(*walk.Entry) bool { return true }

func never(*walk.Entry) bool { return false }
