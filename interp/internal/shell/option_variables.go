package shell

import (
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// optionVariables list the options that are on. They are computed unless they have been exported,
// which passes the options to further shells.
var optionVariables = [...]struct {
	name   string
	family option.Family
}{{"SHELLOPTS", option.OfSet()}, {"BASHOPTS", option.OfShopt()}}

// importOptions turns on the options that the environment lists.
func (sh *shell) importOptions() {
	for _, list := range optionVariables {
		names, _ := sh.vars.Get(list.name).First()
		for name := range strings.FieldsFuncSeq(names, func(r rune) bool { return r == ':' }) {
			if o, known := list.family.Find(name); known && o.Supports(true) {
				sh.options.Put(o, true)
			}
		}
	}
	sh.refreshOptionVariables()
}

func (sh *shell) refreshOptionVariables() {
	for _, list := range optionVariables {
		if stored := sh.vars.Get(list.name); stored != nil {
			current := sh.optionList(list.family)
			current.Attrs |= stored.Attrs & vars.Exported
			sh.vars.Restore(list.name, current)
		}
	}
}

// resetFlags gives the options of set their values in from.
func (sh *shell) resetFlags(from option.Set) {
	before := sh.options
	if sh.options.ResetFlags(from); sh.options != before {
		sh.refreshOptionVariables()
	}
}

func (sh *shell) optionList(family option.Family) *vars.Var {
	var names []string
	for o := range family.All {
		if sh.options.Has(o) {
			names = append(names, o.String())
		}
	}
	return &vars.Var{Attrs: vars.ReadOnly, Set: true, Value: strings.Join(names, ":")}
}
