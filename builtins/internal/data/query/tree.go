package query

import "github.com/itchyny/gojq"

// These make the nodes of gojq's syntax trees.

func term(t gojq.Term) *gojq.Query { return &gojq.Query{Term: &t} }

func identity() *gojq.Query { return term(gojq.Term{Type: gojq.TermTypeIdentity}) }

func null() *gojq.Query { return term(gojq.Term{Type: gojq.TermTypeNull}) }

func literal(text string) *gojq.Query {
	return term(gojq.Term{Type: gojq.TermTypeString, Str: &gojq.String{Str: text}})
}

func group(q *gojq.Query) *gojq.Query { return term(gojq.Term{Type: gojq.TermTypeQuery, Query: q}) }

// call also refers to a variable.
func call(name string, args ...*gojq.Query) *gojq.Query {
	return term(gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}})
}

func pipe(left, right *gojq.Query) *gojq.Query {
	return &gojq.Query{Left: left, Op: gojq.OpPipe, Right: right}
}

// bind is "source as name | body".
func bind(source *gojq.Query, name string, body *gojq.Query) *gojq.Query {
	return group(&gojq.Query{Left: source, Op: gojq.OpPipe, Patterns: []*gojq.Pattern{{Name: name}}, Right: body})
}

func attempt(q *gojq.Query) *gojq.Query {
	return term(gojq.Term{Type: gojq.TermTypeTry, Try: &gojq.Try{Body: q}})
}

func index(x gojq.Index) *gojq.Query { return term(gojq.Term{Type: gojq.TermTypeIndex, Index: &x}) }

// elements is gojq's own ".[]", which suits arrays alone.
func elements() *gojq.Query {
	return term(gojq.Term{Type: gojq.TermTypeIdentity, SuffixList: []*gojq.Suffix{{Iter: true}}})
}

// collect is "[items[0], items[1], …]".
func collect(items []*gojq.Query) *gojq.Query {
	all := items[0]
	for _, item := range items[1:] {
		all = &gojq.Query{Left: all, Op: gojq.OpComma, Right: item}
	}
	return term(gojq.Term{Type: gojq.TermTypeArray, Array: &gojq.Array{Query: all}})
}
