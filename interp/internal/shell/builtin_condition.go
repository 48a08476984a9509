package shell

import (
	"github.com/nacre-sh/nacre/internal/guest/cond"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// builtinTest is test and [. The Runner's parses by grammar, where bash first counts the arguments.
func builtinTest(c *call) int {
	evaluate := c.tester().Test
	if c.name == "[" {
		evaluate = c.tester().Bracket
	}
	holds, err := evaluate(c.args)
	if err != nil {
		return 1 + c.fail(err.Error())
	}
	return statusOf(c.expanded() && holds)
}

func (sh *shell) tester() *cond.Tester {
	if sh.conditions == nil {
		sh.conditions = &cond.Tester{
			Kernel:    sh.k,
			IsSet:     sh.x.IsSet,
			IsNameRef: func(name string) bool { return sh.vars.Get(name).Has(vars.NameRef) },
			IsOptionOn: func(name string) bool {
				o, known := option.OfSet().Find(name)
				return known && sh.options.Has(o)
			},
		}
	}
	return sh.conditions
}
