package interp_test

import (
	"context"
	"fmt"
	"log"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

// The audit hook sees each command with its final arguments, whatever started it.
func ExampleEvent() {
	ctx := context.Background()
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{
		Audit: func(e interp.Event) { fmt.Println(e.Args, e.Verdict, e.ExitCode) },
	})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	shell, err := engine.NewShell(ctx, interp.ShellConfig{Policy: policy.Policy{Deny: []string{"rm"}}})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := shell.Run(ctx, interp.Request{Script: `touch a; env rm *`}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [touch a] allowed 0
	// [rm a] refused 126
	// [env rm a] allowed 126
}

func ExampleShell_Check() {
	ctx := context.Background()
	shell, err := sharedEngine.NewShell(ctx, interp.ShellConfig{Policy: policy.Policy{Deny: []string{"rm"}}})
	if err != nil {
		log.Fatal(err)
	}
	defer shell.Close()

	findings, err := shell.Check(ctx, "ls -l\nrm notes\nmake\n$editor")
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		fmt.Println(f.Line, f.Args, f.Verdict)
	}
	// Output:
	// 1 [ls -l] allowed
	// 2 [rm notes] refused
	// 3 [make] not_found
	// 4 [$editor] unknown
}

// A script that hides its errors cannot hide that it was unable to ask its question.
func ExampleNotice() {
	ctx := context.Background()
	shell, err := sharedEngine.NewShell(ctx, interp.ShellConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer shell.Close()

	result, err := shell.Run(ctx, interp.Request{Script: `grep --odd TODO notes 2>/dev/null | head`})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%q %d %s\n", result.Stdout, result.ExitCode, result.Notices[0].Kind)
	// Output: "" 0 unsupported
}
