package interp_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"
	"testing"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/interp"
)

// upper prints its files, or its input, in upper case.
func upper(_ context.Context, call *interp.Call) int {
	text, err := io.ReadAll(call.Stdin)
	for _, name := range call.Args[1:] {
		var more []byte
		if more, err = afero.ReadFile(call.Files, name); err != nil {
			break
		}
		text = append(text, more...)
	}
	if err == nil {
		_, err = call.Stdout.Write(bytes.ToUpper(text))
	}
	if err != nil {
		fmt.Fprintln(call.Stderr, "upper:", err)
		return 1
	}
	return 0
}

func ExampleCommandFunc() {
	ctx := context.Background()
	shell, err := sharedEngine.NewShell(ctx, interp.ShellConfig{Commands: map[string]interp.Command{"upper": interp.CommandFunc(upper)}})
	if err != nil {
		log.Fatal(err)
	}
	defer shell.Close()
	script := `cd /tmp; echo pearl >a; echo shell | upper | rev; ls | xargs upper; type upper`
	if _, err := shell.Run(ctx, interp.Request{Script: script, Stdout: os.Stdout}); err != nil {
		fmt.Println(err)
	}
	// Output:
	// LLEHS
	// PEARL
	// upper is /usr/bin/upper
}

func TestAFaultyCommandFailsAlone(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	shell := openShell(t, interp.ShellConfig{Commands: map[string]interp.Command{
		"panics": interp.CommandFunc(func(context.Context, *interp.Call) int { panic("boom") }),
		"hangs":  interp.CommandFunc(func(context.Context, *interp.Call) int { <-release; return 0 }),
		"floods": interp.CommandFunc(func(_ context.Context, call *interp.Call) int {
			for {
				if _, err := io.WriteString(call.Stdout, "y\n"); err != nil {
					return 7
				}
			}
		}),
	}})
	expectOutput(t, shell, `panics 2>&1; echo $?; timeout 0.05 hangs; echo $?; floods | head -1; floods >&-; echo $?; timeout 0.05 floods | sleep 0.2`,
		"panics: panic: boom\n125\n124\ny\n7\n")
}

func TestACommandGetsTheExportedVariables(t *testing.T) {
	show := func(_ context.Context, call *interp.Call) int {
		_, hasLocal := call.Env["local"]
		fmt.Fprintln(call.Stdout, call.Env["A"], call.Env["B"], hasLocal)
		return 0
	}
	shell := openShell(t, interp.ShellConfig{Commands: map[string]interp.Command{"show": interp.CommandFunc(show)}})
	expectOutput(t, shell, `local=1; export A=x=y B=old; B=new show`, "x=y new false\n")
}
