package tool_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
	"github.com/nacre-sh/nacre/vfs"
)

var engine *interp.Engine

func TestMain(m *testing.M) {
	engine = must(interp.NewEngine(context.Background(), interp.EngineConfig{}))
	goleak.VerifyTestMain(closesEngine{m})
}

type closesEngine struct{ *testing.M }

func (m closesEngine) Run() int {
	defer engine.Close()
	return m.M.Run()
}

// rig is a Set over a Shell whose /workspace has sub/f, and a link "out" to /tmp.
type rig struct {
	*tool.Set
	t *testing.T
}

func newRig(t *testing.T, config tool.Config, sandbox interp.ShellConfig) rig {
	t.Helper()
	dir := t.TempDir()
	noError(t, os.Mkdir(filepath.Join(dir, "sub"), 0o755))
	noError(t, os.WriteFile(filepath.Join(dir, "sub", "f"), []byte("in sub\n"), 0o644))
	noError(t, os.Symlink("/tmp", filepath.Join(dir, "out")))
	sandbox.Mounts, sandbox.Dir = []vfs.Mount{{Path: "/workspace", HostDir: dir}}, "/workspace"
	shell, err := engine.NewShell(t.Context(), sandbox)
	noError(t, err)
	t.Cleanup(func() { shell.Close() })
	set, err := tool.New(shell, config)
	noError(t, err)
	t.Cleanup(set.Close)
	return rig{set, t}
}

func plainRig(t *testing.T, config tool.Config) rig { return newRig(t, config, interp.ShellConfig{}) }

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r rig) do(ctx context.Context, call tool.Call) tool.Result {
	r.t.Helper()
	result, err := r.Call(ctx, call)
	noError(r.t, err)
	if !json.Valid(result.JSON) {
		r.t.Errorf("not JSON: %s", result.JSON)
	}
	return result
}

// expect makes a call, whose text must match want, in which each ‹…› is a regular expression.
func (r rig) expect(name, input, want string) tool.Result {
	r.t.Helper()
	result := r.do(r.t.Context(), tool.Call{Name: name, Input: []byte(input)})
	match(r.t, input, result.Text, want)
	return result
}

// fails is expect for a call that must be an error.
func (r rig) fails(name, input, want string) tool.Result {
	r.t.Helper()
	result := r.expect(name, input, want)
	if !result.IsError {
		r.t.Errorf("%s: not an error", input)
	}
	return result
}

// cancelled makes a call, and cancels it at its first output.
func (r rig) cancelled(name, input, want string) {
	r.t.Helper()
	ctx, cancel := context.WithCancel(r.t.Context())
	defer cancel()
	match(r.t, input, r.do(ctx, tool.Call{Name: name, Input: []byte(input), Progress: func(string) { cancel() }}).Text, want)
}

// timesOut is fails for a command that prints a line "a" and then hangs. A busy machine may stop it
// sooner, so in want the text ifPrinted gives way to otherwise if no output came.
func (r rig) timesOut(name, input, want, ifPrinted, otherwise string) {
	r.t.Helper()
	result := r.do(r.t.Context(), tool.Call{Name: name, Input: []byte(input), Progress: func(string) { otherwise = ifPrinted }})
	if match(r.t, input, result.Text, strings.Replace(want, ifPrinted, otherwise, 1)); !result.IsError {
		r.t.Errorf("%s: not an error", input)
	}
}

func match(t *testing.T, subject, got, want string) {
	t.Helper()
	pattern := ""
	for _, part := range strings.Split("›"+want, "‹") {
		expression, literal, _ := strings.Cut(part, "›")
		pattern += "(?:" + expression + ")" + regexp.QuoteMeta(literal)
	}
	if !regexp.MustCompile(`\A(?s)` + pattern + `\z`).MatchString(got) {
		if len(got) > 1500 {
			got = got[:700] + " ⋯ " + got[len(got)-700:]
		}
		t.Errorf("%s\n got %q\nwant %.1500q", subject, got, want)
	}
}

// command returns the input for a script.
func command(script string) string { return `{"command":` + string(must(json.Marshal(script))) + `}` }

func (r rig) names() string {
	var names []string
	for _, t := range r.Tools() {
		names = append(names, t.Name)
	}
	return strings.Join(names, " ")
}

// fields returns the names in the first tool's schema.
func (r rig) fields() string {
	var names []string
	for _, m := range regexp.MustCompile(`"(\w+)":\{"type"`).FindAllSubmatch(r.Tools()[0].InputSchema, -1) {
		if name := string(m[1]); name != "items" && name != "additionalProperties" {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

// gated gives a Shell the command "gate", which waits until the command "release" has run.
func gated() interp.ShellConfig {
	released := make(chan struct{})
	return interp.ShellConfig{Commands: map[string]interp.Command{
		"release": interp.CommandFunc(func(context.Context, *interp.Call) int { close(released); return 0 }),
		"gate": interp.CommandFunc(func(ctx context.Context, _ *interp.Call) int {
			select {
			case <-released:
			case <-ctx.Done():
			}
			return 0
		}),
	}}
}
