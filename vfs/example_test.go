package vfs_test

import (
	"context"
	"log"
	"os"

	"github.com/spf13/afero"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/vfs"
)

// Any afero file system can be mounted, and mounts can nest.
func ExampleMount() {
	data := afero.NewMemMapFs()
	if err := afero.WriteFile(data, "/greeting", []byte("hello\n"), 0o644); err != nil {
		log.Fatal(err)
	}

	ctx := context.Background()
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()
	shell, err := engine.NewShell(ctx, interp.ShellConfig{
		Mounts: []vfs.Mount{
			{Path: "/workspace", HostDir: "."},
			{Path: "/workspace/data", FS: data, ReadOnly: true},
		},
		Dir: "/workspace",
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := shell.Run(ctx, interp.Request{Script: "echo vfs.* data/*; cat data/greeting", Stdout: os.Stdout}); err != nil {
		log.Fatal(err)
	}
	// Output:
	// vfs.go data/greeting
	// hello
}
