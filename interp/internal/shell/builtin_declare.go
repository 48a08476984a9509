package shell

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// declaration is a call of declare, typeset, local, export or readonly. The Runner's lack -i, -l,
// -u, -F and every + flag, and print in a form of their own.
type declaration struct {
	*call
	add, remove vars.Attrs
	// local and global say where variables go. With neither, the visible one is changed.
	local, global                bool
	prints, functions, namesOnly bool
	inherits                     bool
}

func builtinDeclare(c *call) int {
	d := declaration{call: c}
	if c.name == "local" && !c.inFunction() {
		return c.fail("can only be used in a function")
	}
	if !d.parseAttributes() {
		return 2
	}
	if len(c.args) == 0 {
		d.list()
		return 0
	}
	status := 0
	for _, arg := range c.args {
		switch {
		case c.flow != running:
		case d.functions:
			status |= d.declareFunction(arg)
		case d.prints && !d.onlyMarks():
			status |= d.printVariable(arg)
		default:
			status |= d.declare(arg)
		}
	}
	return status
}

// onlyMarks reports whether the builtin is export or readonly.
func (d *declaration) onlyMarks() bool { return d.name == "export" || d.name == "readonly" }

func (d *declaration) parseAttributes() bool {
	letters := "aAfFgiIlnprtux"
	switch d.name {
	case "export":
		letters, d.add = "aAfnp", vars.Exported
	case "readonly":
		letters, d.add = "aAfp", vars.ReadOnly

	}
	for len(d.args) > 0 && len(d.args[0]) > 1 && (d.args[0][0] == '-' || d.args[0][0] == '+' && !d.onlyMarks()) {
		arg := d.args[0]
		if d.args = d.args[1:]; arg == "--" {
			break
		}
		for _, letter := range []byte(arg[1:]) {
			if strings.IndexByte(letters, letter) < 0 {
				d.usage(string([]byte{arg[0], letter}) + ": invalid option")
				return false
			}
			d.applyFlag(arg[0] == '-', letter)
		}
	}
	d.local = !d.global && !d.onlyMarks() && d.inFunction()
	return true
}

func (d *declaration) applyFlag(on bool, letter byte) {
	switch attr := vars.AttrFor(letter); {
	case letter == 'n' && d.name == "export":
		d.add, d.remove = d.add&^vars.Exported, vars.Exported
	case letter == 'f' || letter == 'F':
		d.functions, d.namesOnly = true, d.namesOnly || letter == 'F'
	case letter == 'p':
		d.prints = true
	case letter == 'g':
		d.global = on
	case letter == 'I':
		d.inherits = on
	case !on:
		d.remove |= attr
	case attr&(vars.Lower|vars.Upper) != 0:
		d.add, d.remove = d.add|attr, d.remove|(vars.Lower|vars.Upper)&^attr
	default:
		d.add |= attr
	}
}

// operand is an argument of a declaration.
type operand struct {
	ref              words.Ref
	value            string
	assigns, appends bool
	isList           bool
	elements         []words.Element
}

func (d *declaration) declare(arg string) int {
	if arg == "-" && d.name == "local" {
		d.localizeOptions()
		return 0
	}
	var o operand
	if o.ref, o.appends, o.value, o.assigns = words.SplitAssignment(arg); !o.assigns {
		var valid bool
		if o.ref, valid = words.ParseRef(arg); !valid {
			return d.badName(arg)
		}
	}
	if o.ref.IsElement() && d.onlyMarks() {
		return d.badName(o.ref.String())
	}
	existing := d.find(&o)
	if o.ref.Name == "" {
		return 1
	}
	if problem := d.check(&o, existing); problem != "" {
		if d.onlyMarks() && existing.Has(vars.ReadOnly) {
			d.Warn(problem)
			return 1
		}
		return d.fail(problem)
	}
	if d.expandList(&o, arg, existing); !d.expanded() {
		return 1
	}
	d.apply(&o, existing)
	return statusOf(!d.complain(d.name + ": "))
}

// find returns the variable that o changes, or nil if that is new. It follows name references.
func (d *declaration) find(o *operand) *vars.Var {
	v := d.x.Lookup(o.ref.Name)
	switch {
	case d.local && !d.vars.IsLocal(v) && !v.Has(vars.ReadOnly):
		return nil
	case d.global && d.vars.Get(o.ref.Name) != nil:
		return d.vars.Global(o.ref.Name)
	case v.Has(vars.NameRef) && (d.add|d.remove)&vars.NameRef == 0:
		o.ref, v = d.x.Resolve(o.ref)
		d.local = false
	}
	return v
}

func (d *declaration) check(o *operand, v *vars.Var) (problem string) {
	name := o.ref.Name
	switch target, valid := words.ParseRef(o.value); {
	case v.Has(vars.ReadOnly) && (o.assigns || d.remove&vars.ReadOnly != 0 || d.local && !d.vars.IsLocal(v)):
		return name + ": readonly variable"
	case v.Has(vars.Indexed) && d.add&vars.Associative != 0:
		return name + ": cannot convert indexed to associative array"
	case v.Has(vars.Associative) && d.add&vars.Indexed != 0:
		return name + ": cannot convert associative to indexed array"
	case v.Has(d.remove & vars.AnyArray):
		return name + ": cannot destroy array variables in this way"
	case d.add&vars.NameRef == 0:
	case o.ref.IsElement() || v.Has(vars.AnyArray):
		return o.ref.String() + ": reference variable cannot be an array"
	case o.assigns && !valid && !o.appends:
		return "`" + o.value + "': invalid variable name for name reference"
	case o.assigns && target.Name == name && !d.local:
		return name + ": nameref variable self references not allowed"
	case !o.assigns && v != nil && v.Set:
		if _, valid := words.ParseRef(v.Value); !valid {
			return "`" + v.Value + "': invalid variable name for name reference"
		}
	}
	return ""
}

// expandList expands a value in parentheses, if it was written as a list or is for an array.
func (d *declaration) expandList(o *operand, arg string, v *vars.Var) {
	if !strings.HasPrefix(o.value, "(") {
		return
	}
	written := slices.ContainsFunc(d.from.declared, func(a *words.Assignment) bool {
		return a != nil && a.IsList && a.Left()+a.Value.Text == arg
	})
	var a words.Assignment
	if (written || d.add&vars.AnyArray != 0 || v.Has(vars.AnyArray) && !o.ref.IsElement() && !d.onlyMarks()) && a.CompileList(o.value) {
		o.isList, o.elements = true, d.x.Elements(&a, d.add&vars.Associative != 0 || v.Has(vars.Associative))
	}
}

func (d *declaration) apply(o *operand, existing *vars.Var) {
	name := o.ref.Name
	if o.assigns && !o.isList && !d.local && !d.Assigning(name, o.value) {
		return
	}
	v := d.edit(name, existing)
	switch {
	case d.onlyMarks() && !o.assigns:
	case d.add&vars.Associative != 0:
		v.MakeArray(vars.Associative)
	case d.add&vars.Indexed != 0 || o.ref.IsElement():
		v.MakeArray(vars.Indexed)
	}
	d.vars.SetAttrs(v, (v.Attrs|d.add&^(vars.AnyArray|vars.ReadOnly))&^d.remove)
	if o.isList {
		d.x.StoreElements(name, v, o.elements, o.appends)
	} else if o.assigns {
		if d.onlyMarks() {
			d.traceAssignment(&words.Assignment{Ref: o.ref, Append: o.appends}, o.value)
		}
		d.x.Store(o.ref, v, o.value, o.appends)
	}
	d.vars.SetAttrs(v, v.Attrs|d.add&vars.ReadOnly)
}

func (d *declaration) edit(name string, existing *vars.Var) *vars.Var {
	outer := d.vars.Get(name)
	switch {
	case d.global:
		return d.vars.EditGlobal(name)
	case !d.local:
		if d.add&(vars.Exported|vars.ReadOnly) != 0 {
			d.vars.Keep(name)
		}
		v := d.vars.Edit(name)
		if outer == nil && existing != nil {
			v.CopyFrom(existing)
		}
		return v
	}
	v := d.vars.EditLocal(name)
	switch {
	case name == "OPTIND":
		d.optionOffset = 0
	case existing != nil || outer == nil:
	case d.inherits || d.options.Has(option.LocalVarInherit) || d.vars.IsTemporary(outer):
		v.CopyFrom(outer)
	default:
		v.Attrs = outer.Attrs & vars.Exported
	}
	return v
}

// localizeOptions is "local -".
func (sh *shell) localizeOptions() {
	if sh.frames[len(sh.frames)-1].options == nil {
		sh.frames = slices.Clone(sh.frames) // they may be a parent's
		f := &sh.frames[len(sh.frames)-1]
		f.options = new(sh.options)
	}
}

func (d *declaration) printVariable(name string) int {
	var v *vars.Var
	if name != "" {
		v = d.x.Lookup(name)
	}
	if v == nil {
		return d.fail(name + ": not found")
	}
	d.print(words.Declaration(name, v), "\n")
	return 0
}

func (d *declaration) list() {
	switch {
	case d.functions:
		d.listFunctions()
		return
	case d.add == 0 && !d.prints && d.name != "local":
		d.listVariables()
		return
	}
	for _, name := range d.x.Names() {
		v := d.x.Lookup(name)
		kinds, others := d.add&vars.AnyArray, d.add&^vars.AnyArray
		if (kinds == 0 || v.Has(kinds)) && (others == 0 || v.Has(others)) && (d.name != "local" || d.vars.IsLocal(v)) {
			d.print(words.Declaration(name, v), "\n")
		}
	}
}

func (f *function) attributes() (attrs vars.Attrs) {
	if f.exported {
		attrs |= vars.Exported
	}
	if f.readOnly {
		attrs |= vars.ReadOnly
	}
	return attrs
}

func (d *declaration) listFunctions() {
	for _, name := range sortedKeys(d.shell.functions) {
		attrs := d.shell.functions[name].attributes()
		if d.add != 0 && attrs&d.add == 0 {
			continue
		}
		if !d.namesOnly {
			d.printFunction(name)
		}
		if d.namesOnly || attrs != 0 {
			d.print("declare -f", attrs.String(), " ", name, "\n")
		}
	}
}

func (d *declaration) declareFunction(name string) int {
	switch f := d.shell.functions[name]; {
	case f == nil && d.onlyMarks():
		return d.fail(name + ": not a function")
	case f == nil:
		return 1
	case d.add|d.remove != 0:
		changed, attrs := *f, (f.attributes()|d.add)&^d.remove
		changed.exported, changed.readOnly = attrs&vars.Exported != 0, f.readOnly || attrs&vars.ReadOnly != 0
		d.setFunction(name, &changed)
	case d.namesOnly:
		d.print(name, "\n")
	default:
		d.printFunction(name)
	}
	return 0
}

func (c *call) printFunction(name string) {
	c.print(name, " () \n", script.FormatBody(c.functions[name].text), "\n")
}
