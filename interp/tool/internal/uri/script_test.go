package uri

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/nacre-sh/nacre/internal/fsys"
	"github.com/nacre-sh/nacre/internal/wiring"
	_ "github.com/nacre-sh/nacre/vfs" // sets its part of package wiring
)

func TestScriptChangesNothingButSchemes(t *testing.T) {
	tree, err := wiring.NewTree(nil, fsys.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	r := Resolver{Tree: tree, Roots: map[string]string{"u": "/tmp"}, Prepare: func(_, _ string) error { return nil }}
	undo := strings.NewReplacer(`'/tmp/''`, `'u://`, `'/tmp/'"`, `"u://`, `'/tmp/'`, "u://")
	unquoted := strings.NewReplacer(`'`, "", `"`, "")
	pieces := []string{"u://", "a", " ", "\n", "'", `"`, `\`, "$", "(", ")", "`", "<", "#", "=", "-"}
	rapid.Check(t, func(t *rapid.T) {
		script := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "script"), "")
		if got, err := r.Script(script); err == nil && unquoted.Replace(undo.Replace(got)) != unquoted.Replace(script) {
			t.Fatalf("%q became %q", script, got)
		}
	})
}
