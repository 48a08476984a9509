package tool_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

func Example() {
	ctx := context.Background()
	engine := must(interp.NewEngine(ctx, interp.EngineConfig{}))
	defer engine.Close()
	shell := must(engine.NewShell(ctx, interp.ShellConfig{}))
	tools := must(tool.New(shell, tool.Config{}))

	for _, t := range tools.Tools() { // give these to the model
		fmt.Println(t.Name)
	}
	result := must(tools.Call(ctx, tool.Call{Name: "bash", Input: []byte(`{"command": "seq 3 | tac"}`)}))
	fmt.Println(result.Text)
	// Output:
	// bash
	// job
	// 3
	// 2
	// 1
	// [exit code 0]
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// A dialect takes another agent's input, and answers as its tool does.
func ExampleDialect() {
	ctx := context.Background()
	engine := must(interp.NewEngine(ctx, interp.EngineConfig{}))
	defer engine.Close()
	shell := must(engine.NewShell(ctx, interp.ShellConfig{}))
	tools := must(tool.New(shell, tool.Config{Dialect: tool.Skill}))

	result := must(tools.Call(ctx, tool.Call{Name: "bash", Input: []byte(`{"command": "echo hi", "timeout": 5000}`)}))
	fmt.Printf("%s\n", result.JSON)
	// Output: {"success":true,"output":"hi\n","exitCode":0}
}
