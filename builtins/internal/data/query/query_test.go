package query

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/itchyny/gojq"
	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

type noInputs struct{}

func (noInputs) Next() (value.Value, error) { return nil, io.EOF }
func (noInputs) Position() (string, int)    { return "", 0 }

func environment() Environment {
	return Environment{Order: value.NewOrder(), Inputs: noInputs{}, Variables: value.Object{"ENV": nil}}
}

// The prelude is linked on demand, so a fault in it would otherwise show only when it is used.
func TestEveryDefinitionOfThePreludeLinks(t *testing.T) {
	parsed, err := gojq.Parse(prelude)
	if err != nil {
		t.Fatal(err)
	}
	for _, def := range parsed.FuncDefs {
		r := rewriter{machine: &machine{}, linked: map[signature]bool{}}
		if !r.linkDefinition(signature{def.Name, len(def.Args)}) {
			t.Errorf("%s/%d is not found", def.Name, len(def.Args))
		}
		source := def.Name
		if len(def.Args) > 0 {
			source += "(" + strings.Join(slices.Repeat([]string{"."}, len(def.Args)), ";") + ")"
		}
		if _, err := Compile(source, environment()); err != nil {
			t.Errorf("%s: %v", source, err)
		}
	}
}

// results returns the text of a program's results, and whether it then failed.
func results(t *rapid.T, source string) (texts []string, failed bool) {
	env := environment()
	program, err := Compile(source, env)
	if err != nil {
		t.Fatal(err)
	}
	var values value.Array
	for v, err := range program.Run(nil) {
		if failed = err != nil; !failed {
			values = append(values, v)
		}
	}
	for _, v := range values {
		texts = append(texts, env.Order.JSON(v))
	}
	return texts, failed
}

func TestAssigningInPlaceEqualsCopyingAtEachStep(t *testing.T) {
	step := rapid.SampledFrom([]string{".a", ".b", ".a.b", ".b.a", ".a.b.c", ".l[0]", ".l[-1]", ".l[0].a", ".l[2].b", ".l[:1][0]", ".", `.["k\($i)"]`})
	rapid.Check(t, func(t *rapid.T) {
		paths := strings.Join(rapid.SliceOfN(step, 1, 5).Draw(t, "paths"), ", ")
		operand := rapid.SampledFrom([]string{"{}", ".", "{a: ., b: .}", "{b: .a}", "{c: $i}", "{l: [.]}"}).Draw(t, "operand")
		forms := rapid.SampledFrom([][2]string{
			{"(%s) = %s", "%[2]s as $v | reduce path(%[1]s) as $p (.; setpath($p; $v))"},
			{"(%s) += %s", "%[2]s as $v | reduce path(%[1]s) as $p (.; setpath($p; getpath($p) + $v))"},
			{"(%s) |= %s", "reduce path(%s) as $p (.; setpath($p; getpath($p) | %s))"},
		}).Draw(t, "form")
		const frame = "{b: {}, l: [{}, null]} as $start | (reduce (1, 2) as $i ($start; %s)), $start"
		got, failed := results(t, fmt.Sprintf(frame, fmt.Sprintf(forms[0], paths, operand)))
		want, shouldFail := results(t, fmt.Sprintf(frame, fmt.Sprintf(forms[1], paths, operand)))
		if failed != shouldFail || !slices.Equal(got, want) {
			t.Fatalf("got %.300q, want %.300q", got, want)
		}
	})
}
