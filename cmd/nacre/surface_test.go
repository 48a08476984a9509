package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/surface"
	"github.com/nacre-sh/nacre/interp/tool"
)

func TestSurfaceOfTheCommandLine(t *testing.T) {
	facts := surface.Command(newRootCommand(streams{}))
	for outcome, args := range map[string][]string{
		"nacre: the script exits with 3":     {"-c", "exit 3"},
		"nacre: it times out":                {"--timeout", "1ms", "-c", "sleep 1000"},
		"nacre: it reaches another limit":    {"-c", strings.Repeat("#", 5<<20)},
		"nacre: a flag is unknown":           {"--odd"},
		"nacre: a command is refused":        {"--policy", "testdata/auggy.yaml", "-c", "true"},
		"nacre: a command is not found":      {"-c", "nope"},
		"nacre: the script's file is absent": {"nope"},
		"nacre check: all is allowed":        {"check", "-c", "true"},
		"nacre check: it cannot be parsed":   {"check", "-c", "if"},
		"nacre check: a command is refused":  {"check", "--policy", "testdata/auggy.yaml", "-c", "true"},
		"nacre check: one is not found":      {"check", "-c", "nope"},
		"nacre doctor: a program is absent":  {"doctor", "--allow", "nope"},
		"nacre tool: the call fails":         {"tool"},
		"nacre tool: it cannot be made":      {"tool", "--name", "nope"},
	} {
		code := run(t.Context(), args, streams{strings.NewReader(""), io.Discard, io.Discard})
		facts = append(facts, fmt.Sprintf("exit %d from %s", code, outcome))
	}
	surface.Check(t, "../../api/nacre.txt", facts)
}

func TestSurfaceOfTheTools(t *testing.T) {
	var facts []string
	for dialect, flags := range map[tool.Dialect][]string{
		tool.Nacre: nil, tool.GJC: {"--async"}, tool.Skill: nil, tool.Otto: nil,
		tool.Auggy: {"--policy", "testdata/auggy-scripts.yaml"},
	} {
		var described strings.Builder
		var tools []tool.Tool
		run(t.Context(), append([]string{"tool", "--describe", "--dialect", string(dialect)}, flags...), streams{nil, &described, t.Output()})
		if err := json.Unmarshal([]byte(described.String()), &tools); err != nil {
			t.Fatal(dialect, err)
		}
		for _, each := range tools {
			facts = append(facts, surface.Schema(t, fmt.Sprintf("%s %s:", dialect, each.Name), each.InputSchema)...)
		}
	}
	surface.Check(t, "../../api/tools.txt", facts)
}
