package query

import (
	"cmp"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// rewriter turns a program into one that calls this package wherever gojq would differ from jq.
// Its methods may change the trees that they are given.
type rewriter struct {
	machine *machine
	scope   []signature // the program's own functions
	names   int         // how many have been made up

	linked  map[signature]bool // whether each builtin met so far is this package's
	natives []gojq.CompilerOption
	prelude []*gojq.FuncDef
}

func (r *rewriter) query(q *gojq.Query) *gojq.Query {
	if q == nil {
		return nil
	}
	defer func(outer int) { r.scope = r.scope[:outer] }(len(r.scope))
	for _, def := range q.FuncDefs {
		r.scope = append(r.scope, signature{def.Name, len(def.Args)})
		r.body(def)
	}
	result := identity()
	if q.Term != nil {
		result = r.chain(q.Term)
	} else if q.Left != nil {
		result = r.operation(q)
	}
	if q.FuncDefs != nil {
		return &gojq.Query{FuncDefs: q.FuncDefs, Term: group(result).Term}
	}
	return result
}

func (r *rewriter) each(queries ...**gojq.Query) {
	for _, q := range queries {
		*q = r.query(*q)
	}
}

func (r *rewriter) body(def *gojq.FuncDef) {
	outer := len(r.scope)
	for _, parameter := range def.Args {
		r.scope = append(r.scope, signature{name: strings.TrimPrefix(parameter, "$")})
	}
	def.Body = r.query(def.Body)
	r.scope = r.scope[:outer]
}

func (r *rewriter) patterns(patterns ...*gojq.Pattern) {
	for _, p := range patterns {
		r.patterns(p.Array...)
		for _, member := range p.Object {
			if member.KeyQuery = r.query(member.KeyQuery); member.KeyString != nil {
				member.KeyQuery, member.KeyString = r.text(member.KeyString, "@text"), nil
			}
			if member.Val != nil {
				r.patterns(member.Val)
			}
		}
	}
}

func isAssignment(op gojq.Operator) bool { return op >= gojq.OpAssign && op <= gojq.OpUpdateAlt }

func (r *rewriter) operation(q *gojq.Query) *gojq.Query {
	if source := q.Left; q.Patterns != nil && source.Term == nil {
		// In jq 1.6, "as" takes the last term alone: "a + b as $x | c" is "a + (b as $x | c)".
		source.Right = &gojq.Query{Left: source.Right, Op: q.Op, Patterns: q.Patterns, Right: q.Right}
		return r.operation(source)
	}
	left, right := r.query(q.Left), r.query(q.Right)
	switch q.Op {
	case gojq.OpAdd, gojq.OpSub, gojq.OpMul, gojq.OpDiv, gojq.OpMod:
		return r.builtin(q.Op.String(), left, right)
	}
	if isAssignment(q.Op) {
		return r.assignment(r.builtin("_draft"), q.Op, left, right)
	}
	r.patterns(q.Patterns...)
	return &gojq.Query{Left: left, Op: q.Op, Patterns: q.Patterns, Right: right}
}

// assignment makes its changes in the draft that the first argument yields.
func (r *rewriter) assignment(draft *gojq.Query, op gojq.Operator, paths, right *gojq.Query) *gojq.Query {
	if op == gojq.OpModify {
		return r.builtin("_update", draft, paths, right)
	}
	return r.builtin("_assign", draft, paths, literal(strings.TrimSuffix(op.String(), "=")), right)
}

// chain rewrites a term with its suffixes.
func (r *rewriter) chain(t *gojq.Term) *gojq.Query {
	suffixes, result := t.SuffixList, identity()
	if t.SuffixList = nil; t.Type == gojq.TermTypeIndex {
		suffixes = slices.Insert(suffixes, 0, &gojq.Suffix{Index: t.Index})
	} else {
		result = r.term(t)
	}
	for i, s := range suffixes {
		// After a step, a question mark forgives that step alone.
		guard := func(step *gojq.Query) *gojq.Query {
			if r.machine.Forgiving || i+1 < len(suffixes) && suffixes[i+1].Optional {
				return attempt(step)
			}
			return step
		}
		switch {
		case s.Iter:
			result = pipe(result, guard(r.iteration()))
		case s.Index != nil:
			result = r.index(result, s.Index, guard)
		case i == 0 || suffixes[i-1].Optional:
			result = attempt(result)
		}
	}
	return result
}

func (r *rewriter) iteration() *gojq.Query {
	members := index(gojq.Index{Start: pipe(r.builtin("keys_unsorted"), elements())})
	return term(gojq.Term{Type: gojq.TermTypeIf, If: &gojq.If{Cond: r.builtin("_is_array"), Then: elements(), Else: members}})
}

// index leaves the indexing itself to gojq, which tracks paths, and puts jq's checks before it.
func (r *rewriter) index(subject *gojq.Query, x *gojq.Index, guard func(*gojq.Query) *gojq.Query) *gojq.Query {
	if name := x.Name; name != "" {
		check := r.filter(func(v value.Value, _ value.Array) value.Value {
			if _, ok := v.(value.Object); !ok && v != nil {
				return cannotIndex(v, name)
			}
			return v
		})
		return pipe(subject, guard(pipe(check, index(*x))))
	}
	start, first := r.query(x.Start), r.unique("$%")
	if x.Str != nil {
		start = r.text(x.Str, "@text")
	}
	if !x.IsSlice {
		return bind(start, first, pipe(subject, guard(index(gojq.Index{Start: r.builtin("_key", call(first))}))))
	}
	second := r.unique("$%")
	step := pipe(r.builtin("_sliceable", call(first), call(second)), index(gojq.Index{Start: call(first), End: call(second), IsSlice: true}))
	return bind(cmp.Or(start, null()), first, bind(cmp.Or(r.query(x.End), null()), second, pipe(subject, guard(step))))
}

func (r *rewriter) term(t *gojq.Term) *gojq.Query {
	switch t.Type {
	case gojq.TermTypeRecurse:
		return r.builtin("recurse")
	case gojq.TermTypeFunc:
		return r.call(t.Func)
	case gojq.TermTypeObject:
		return r.object(t.Object.KeyVals)
	case gojq.TermTypeString:
		return r.text(t.Str, "@text")
	case gojq.TermTypeFormat:
		if t.Str == nil {
			return r.format(t.Format)
		}
		return r.text(t.Str, t.Format)
	case gojq.TermTypeUnary:
		if t.Unary.Op == gojq.OpSub {
			return pipe(r.chain(t.Unary.Term), r.builtin("_negate"))
		}
		t.Unary.Term = group(r.chain(t.Unary.Term)).Term
	case gojq.TermTypeReduce:
		return r.reduce(t)
	default:
		r.children(t)
	}
	return &gojq.Query{Term: t}
}

// children rewrites what is inside a term that itself stays as it is.
func (r *rewriter) children(t *gojq.Term) {
	switch t.Type {
	case gojq.TermTypeQuery:
		r.each(&t.Query)
	case gojq.TermTypeArray:
		r.each(&t.Array.Query)
	case gojq.TermTypeTry:
		r.each(&t.Try.Body, &t.Try.Catch)
	case gojq.TermTypeLabel:
		r.each(&t.Label.Body)
	case gojq.TermTypeIf:
		r.each(&t.If.Cond, &t.If.Then, &t.If.Else)
		for _, branch := range t.If.Elif {
			r.each(&branch.Cond, &branch.Then)
		}
	case gojq.TermTypeForeach:
		r.each(&t.Foreach.Query, &t.Foreach.Start, &t.Foreach.Update, &t.Foreach.Extract)
		r.patterns(t.Foreach.Patterns...)
	}
}

// reduce lets steps that are each one assignment share a draft, so that filling an object takes linear time.
func (r *rewriter) reduce(t *gojq.Term) *gojq.Query {
	e, result := t.Reduce, &gojq.Query{Term: t}
	r.each(&e.Query, &e.Start)
	r.patterns(e.Patterns...)
	if !isAssignment(e.Update.Op) || e.Update.FuncDefs != nil {
		r.each(&e.Update)
		return result
	}
	draft, right := r.unique("$%"), r.query(e.Update.Right)
	if e.Update.Op != gojq.OpModify {
		// Only the last result counts, and an earlier one would change what the later ones see.
		right = r.builtin("_final", right)
	}
	e.Update = r.assignment(call(draft), e.Update.Op, r.query(e.Update.Left), right)
	return bind(r.builtin("_draft"), draft, result)
}

func (r *rewriter) call(f *gojq.Func) *gojq.Query {
	for i := range f.Args {
		r.each(&f.Args[i])
	}
	if f.Name[0] == '$' || slices.Contains(r.scope, signature{f.Name, len(f.Args)}) {
		return call(f.Name, f.Args...)
	}
	return r.builtin(f.Name, f.Args...)
}

func (r *rewriter) format(name string) *gojq.Query { return r.builtin("format", literal(name[1:])) }

// text rewrites a string, whose interpolated values are shown in the given format.
func (r *rewriter) text(s *gojq.String, format string) *gojq.Query {
	for i, part := range s.Queries {
		if part.Term.Str == nil {
			s.Queries[i] = group(pipe(r.query(part), r.format(format)))
		}
	}
	return term(gojq.Term{Type: gojq.TermTypeString, Str: s})
}

// object rewrites a literal. If its keys are plain names, gojq builds it, and only their order is added.
func (r *rewriter) object(members []*gojq.ObjectKeyVal) *gojq.Query {
	var keys []string
	for _, m := range members {
		if m.Key == "" || m.Key[0] == '$' || slices.Contains(keys, m.Key) {
			return r.computedObject(members)
		}
		keys = append(keys, m.Key)
	}
	for _, m := range members {
		_, m.Val = r.member(m)
	}
	order := r.machine.Order
	return pipe(term(gojq.Term{Type: gojq.TermTypeObject, Object: &gojq.Object{KeyVals: members}}),
		r.filter(func(v value.Value, _ value.Array) value.Value { return order.Record(v.(value.Object), keys) }))
}

// member returns the key and value of a member. The value is nil if it is the input's for a quoted key.
func (r *rewriter) member(m *gojq.ObjectKeyVal) (key, val *gojq.Query) {
	isVariable := strings.HasPrefix(m.Key, "$")
	switch val = r.query(m.Val); {
	case m.KeyString != nil:
		return r.text(m.KeyString, "@text"), val
	case m.KeyQuery != nil:
		return r.query(m.KeyQuery), val
	case isVariable && val == nil:
		return literal(m.Key[1:]), call(m.Key)
	case isVariable:
		return call(m.Key), val
	case val == nil:
		val = r.query(index(gojq.Index{Name: m.Key}))
	}
	return literal(m.Key), val
}

// computedObject binds each key and value in turn, since any of them may be a generator.
func (r *rewriter) computedObject(members []*gojq.ObjectKeyVal) *gojq.Query {
	var sources, variables []*gojq.Query
	for _, m := range members {
		key, val := r.member(m)
		name := r.unique("$%")
		if val == nil {
			val = r.query(index(gojq.Index{Start: call(name)}))
		}
		sources, variables = append(sources, key, val), append(variables, call(name), call(r.unique("$%")))
	}
	result := pipe(collect(variables), r.builtin("_object"))
	for i, source := range slices.Backward(sources) {
		result = bind(source, variables[i].Term.Func.Name, result)
	}
	return result
}
