package interp_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/vfs"
)

func Example() {
	ctx := context.Background()
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	shell, err := engine.NewShell(ctx, interp.ShellConfig{
		Mounts: []vfs.Mount{{Path: "/workspace", HostDir: ".."}},
		Dir:    "/workspace",
	})
	if err != nil {
		log.Fatal(err)
	}
	defer shell.Close()

	result, err := shell.Run(ctx, interp.Request{
		Script: `grep -n -- "$1" go.mod | head; echo edited > go.mod`,
		Args:   []string{"^module "},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s%s%d\n", result.Stdout, result.Stderr, result.ExitCode)
	// Output:
	// 1:module github.com/nacre-sh/nacre
	// bash: line 1: go.mod: Read-only file system
	// 1
}

// Variables, functions and files last from run to run.
func ExampleShell_Run() {
	ctx := context.Background()
	shell, err := sharedEngine.NewShell(ctx, interp.ShellConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer shell.Close()

	for _, request := range []interp.Request{
		{Script: `cd /tmp; sort > names; first() { head -n1 "$@"; }`, Stdin: strings.NewReader("pearl\nabalone\n")},
		{Script: `echo "$PWD: $(first names)"`, Stdout: os.Stdout},
	} {
		if _, err := shell.Run(ctx, request); err != nil {
			log.Fatal(err)
		}
	}
	// Output: /tmp: abalone
}
