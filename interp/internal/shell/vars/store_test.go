package vars

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/wire"
)

func snapshot(s *Store) string {
	var e wire.Encoder
	s.Encode(&e)
	return string(e.Buf) + strings.Join(s.Environ(), "\x00")
}

// change does what a script might, and checks that each subshell leaves no trace.
func change(t *rapid.T, s *Store, depth int) {
	for range rapid.IntRange(0, 5).Draw(t, "steps") {
		name, value := rapid.SampledFrom(names).Draw(t, "name"), rapid.StringN(0, 2, -1).Draw(t, "value")
		if s.Get(name) != s.table[name] {
			t.Fatalf("a stale variable is remembered for %s", name)
		}
		edit := rapid.SampledFrom([]func(string) *Var{s.Edit, s.EditLocal, s.EditGlobal, s.EditInnermost}).Draw(t, "where")
		switch step := rapid.IntRange(0, 6).Draw(t, "step"); {
		case step == 0:
			s.Unset(name)
		case step == 1:
			v := edit(name)
			v.MakeArray(Indexed)
			v.Array.Put(int64(len(value)), value)
		case step == 2:
			v := edit(name)
			s.SetAttrs(v, v.Attrs|Exported)
		case step == 3 || depth == 0:
			if v := edit(name); !v.Has(AnyArray) {
				v.Value, v.Set = value, true
			}
		case step == 4:
			s.Push(len(value) == 1)
			change(t, s, depth-1)
			s.Pop()
		default:
			before := snapshot(s)
			s.Begin()
			change(t, s, depth-1)
			s.Environ()
			if s.Rollback(); snapshot(s) != before {
				t.Fatalf("a subshell changed %q to %q", before, snapshot(s))
			}
		}
	}
}

func TestRollbackUndoesEverything(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { change(t, NewStore(), 4) })
}

// names has two that share a place among the recent ones.
var names = []string{"a", "b", "axb", "ayb"}
