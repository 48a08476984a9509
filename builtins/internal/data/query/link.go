package query

import (
	_ "embed" // for the prelude
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

//go:embed prelude.jq
var prelude string

// signature identifies a function.
type signature struct {
	name  string
	arity int
}

// ownPrefix starts the names under which gojq knows the functions of this package. No program can spell it.
const ownPrefix = "_%"

// builtin calls the function that a name means where the program has not defined it: one of this
// package's, which is linked in on first use, or else gojq's.
func (r *rewriter) builtin(name string, args ...*gojq.Query) *gojq.Query {
	if original, ok := strings.CutPrefix(name, "gojq::"); ok {
		return call(original, args...)
	}
	if name == "keys" && r.machine.Forgiving {
		name = "keys_unsorted"
	}
	s := signature{name, len(args)}
	if _, known := r.linked[s]; !known {
		r.linked[s] = true // for a definition that calls itself
		r.linked[s] = r.linkNative(s) || r.linkDefinition(s)
	}
	if r.linked[s] {
		name = ownPrefix + name
	}
	return call(name, args...)
}

func (r *rewriter) linkNative(s signature) bool {
	i := slices.IndexFunc(natives[:], func(n native) bool { return n.name == s.name && n.arity == s.arity })
	if i < 0 {
		return false
	}
	m, run := r.machine, natives[i].run
	r.natives = append(r.natives, gojq.WithFunction(ownPrefix+s.name, s.arity, s.arity,
		func(v value.Value, args value.Array) value.Value { return run(m, v, args) }))
	return true
}

// linkDefinition looks in the prelude. Parsing all of it would take longer than most programs run.
func (r *rewriter) linkDefinition(s signature) bool {
	start := "\ndef " + s.name + "("
	if s.arity == 0 {
		start = "\ndef " + s.name + ":"
	}
	for rest := prelude; ; {
		_, after, found := strings.Cut(rest, start)
		if !found {
			return false
		}
		source, _, _ := strings.Cut(after, "\ndef ")
		if parameters, _, _ := strings.Cut(source, ":"); s.arity == 0 || strings.Count(parameters, ";") == s.arity-1 {
			r.define(start + source)
			return true
		}
		rest = after
	}
}

func (r *rewriter) define(source string) {
	parsed, err := gojq.Parse(source)
	if err != nil {
		panic(err)
	}
	def, outer := parsed.FuncDefs[0], r.scope
	r.scope = nil
	r.body(def)
	def.Name, r.scope, r.prelude = ownPrefix+def.Name, outer, append(r.prelude, def)
}

// filter links a function of the input that is made for one place in the program.
func (r *rewriter) filter(fn func(v value.Value, _ value.Array) value.Value) *gojq.Query {
	name := r.unique(ownPrefix)
	r.natives = append(r.natives, gojq.WithFunction(name, 0, 0, fn))
	return call(name)
}

func (r *rewriter) unique(prefix string) string {
	r.names++
	return prefix + strconv.Itoa(r.names)
}
