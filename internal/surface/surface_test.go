package surface

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/platform"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/policy"
)

const root = "../.."

func TestSurfaceOfTheGoAPI(t *testing.T) {
	facts := GoAPI(t, root, platform.Released[0])
	Check(t, root+"/api/go.txt", facts)
	for _, target := range platform.Released[1:] {
		other := GoAPI(t, root, target)
		if differ := append(without(facts, other), without(other, facts)...); len(differ) > 0 {
			t.Errorf("the API is not the same on %s:\n%s", target, strings.Join(differ, "\n"))
		}
	}
}

func TestSurfaceOfJSON(t *testing.T) {
	var facts []string
	for _, pkg := range []string{"interp", "interp/tool", "cmd/nacre"} {
		facts = append(facts, JSONFields(t, root, pkg)...)
	}
	Check(t, root+"/api/json.txt", facts)
}

func TestSurfaceOfPolicyFiles(t *testing.T) {
	Check(t, root+"/api/policy.txt", Keys(func(file string) error {
		_, err := policy.Parse([]byte(file))
		return err
	}))
	Check(t, root+"/api/policy-auggy.txt", Keys(func(file string) error {
		if !strings.HasPrefix(file, "type:") {
			file = "type: bash\n" + file
		}
		_, _, err := tool.ParsePolicy([]byte(file))
		return err
	}))
}

// failures records what a check reports.
type failures struct {
	testing.TB
	text string
}

func (f *failures) Errorf(format string, args ...any) { f.text += fmt.Sprintf(format, args...) }

func TestTheCheckCatchesEachKindOfChange(t *testing.T) {
	const released = `package p
		const ( A Kind = iota; B )
		type Kind int
		type T struct { X, Y int; hidden bool }
		type I interface { M() }
		func F(n int) error { return nil }
		func (t *T) Close() {}`
	dir := t.TempDir()
	listing := filepath.Join(dir, "go.txt")
	check := func(source string, adding bool) string {
		if err := os.MkdirAll(dir+"/p", 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(dir+"/p/p.go", []byte(source), 0o644); err != nil {
			t.Fatal(err)
		}
		defer func(was bool) { *add = was }(*add)
		*add = adding
		f := &failures{TB: t}
		Check(f, listing, GoAPI(t, dir, platform.Released[0]))
		return f.text
	}
	if first, second := check(released, true), check(released, false); first+second != "" {
		t.Fatal(first, second)
	}
	for _, c := range []struct{ old, new, want string }{
		{"n int", "count int", ""},
		{"hidden bool", "other string", ""},
		{"X, Y", "X, Y, Z", "-add:\np: type T struct, Z int"},
		{"X, Y", "X", "put it back:\np: type T struct, Y int"},
		{"func (t *T) Close() {}", "", "put it back:\np: func (*T) Close()"},
		{"n int", "n int64", "put it back:\np: func F(int) error"},
		{"iota;", "iota + 1;", "put it back:\np: const A Kind = 0\np: const B Kind = 1"},
		{"M()", "M(); N()", "put it back:\np: type I interface { M func() }"},
	} {
		got := check(strings.Replace(released, c.old, c.new, 1), false)
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%q to %q: got %q, want %q", c.old, c.new, got, c.want)
		}
	}
	renamed := strings.Replace(released, "func F", "func G", 1)
	if slices.Contains([]string{check(renamed, true), check(renamed, false)}, "") {
		t.Error("-add let a name go")
	}
}
