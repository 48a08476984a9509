package wasm

import (
	"os/exec"
	"testing"

	"github.com/nacre-sh/nacre/internal/boundary/boundarytest"
	"github.com/nacre-sh/nacre/internal/gowasm"
	"github.com/nacre-sh/nacre/internal/postlink"
)

// optimized compiles a Go command as nacre's own modules are.
func optimized(t testing.TB, r *Runtime, binary []byte) *WASIProgram {
	return &WASIProgram{r, must(r.addProgram(t.Context(), "optimized", must(postlink.Guest(binary)), foreignImports))}
}

func TestOptimizedCodeAgreesWithNativeGo(t *testing.T) {
	const source = "./testdata/workout"
	want := must(exec.Command("go", "run", source).Output())
	program := optimized(t, newTestRuntime(t), must(gowasm.Build(t.Context(), source, gowasm.Command)))
	// A collector that hardly rests makes functions resume at every kind of place.
	for _, percent := range []string{"100", "5"} {
		p := boundarytest.New("workout")
		p.Begin.Env = []string{postlink.GuestEnv, "GOGC=" + percent}
		code, err := asProcess(func() (int, error) { return program.Run(p) })
		if code != 0 || err != nil || p.Stdout.String() != string(want) {
			t.Errorf("GOGC=%s: exit %d, %v:\n%s\nwant\n%s", percent, code, err, &p.Stdout, want)
		}
	}
}
