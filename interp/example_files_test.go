package interp_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
	"github.com/nacre-sh/nacre/vfs"
)

// Under the overlay profile a script's edits stay in memory, until they are applied or discarded.
func ExampleShell_Patch() {
	ctx := context.Background()
	shell, err := sharedEngine.NewShell(ctx, interp.ShellConfig{
		Mounts: []vfs.Mount{{Path: "/workspace", HostDir: "."}},
		Dir:    "/workspace",
		Policy: policy.Policy{Profile: policy.Overlay},
	})
	if err != nil {
		log.Fatal(err)
	}
	defer shell.Close()
	printRun(shell, "echo hello > NOTES")

	changes, err := shell.Changes(ctx)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(changes[0].Kind, changes[0].Path)
	if err := shell.Patch(ctx, os.Stdout); err != nil {
		log.Fatal(err)
	}
	// Output:
	// added /workspace/NOTES
	// diff --git a/NOTES b/NOTES
	// new file mode 100644
	// index 0000000..ce01362
	// --- /dev/null
	// +++ b/NOTES
	// @@ -0,0 +1 @@
	// +hello
}

// A fork can try something out and be thrown away.
func ExampleShell_Fork() {
	shell := newExampleShell()
	defer shell.Close()
	printRun(shell, "echo first > plan")

	trial, err := shell.Fork(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	defer trial.Close()
	printRun(trial, "echo second >> plan; wc -l < plan")
	printRun(shell, "wc -l < plan")
	// Output:
	// 2
	// 1
}

func ExampleEngine_RestoreShell() {
	ctx := context.Background()
	shell := newExampleShell()
	defer shell.Close()
	printRun(shell, "name=world; echo hello > greeting")

	var snapshot bytes.Buffer
	if err := shell.Save(ctx, &snapshot); err != nil {
		log.Fatal(err)
	}
	restored, err := sharedEngine.RestoreShell(ctx, interp.ShellConfig{}, &snapshot)
	if err != nil {
		log.Fatal(err)
	}
	defer restored.Close()
	printRun(restored, `echo "$(< greeting), $name"`)
	// Output: hello, world
}

func ExampleShell_Files() {
	shell := newExampleShell()
	defer shell.Close()

	f, err := shell.Files().Create("/tmp/input")
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	if _, err := io.WriteString(f, "from Go\n"); err != nil {
		log.Fatal(err)
	}
	printRun(shell, "cat /tmp/input")
	// Output: from Go
}

func newExampleShell() *interp.Shell {
	shell, err := sharedEngine.NewShell(context.Background(), interp.ShellConfig{})
	if err != nil {
		log.Fatal(err)
	}
	return shell
}

func printRun(shell *interp.Shell, script string) {
	if _, err := shell.Run(context.Background(), interp.Request{Script: script, Stdout: os.Stdout, Stderr: os.Stdout}); err != nil {
		log.Fatal(err)
	}
}
