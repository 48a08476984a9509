package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

const bigFileSize = 32 << 20

// prepareTree returns a directory with the input: src, a copy of Go's source tree, and big.txt, the
// first 32 MiB of its Go files. It makes a temporary one if dir is empty.
func prepareTree(dir string) (tree string, cleanUp func(), err error) {
	cleanUp = func() {}
	if dir == "" {
		if dir, err = os.MkdirTemp("", "nacre-bench"); err != nil {
			return "", nil, err
		}
		cleanUp = func() { _ = os.RemoveAll(dir) }
	}
	if tree, err = filepath.Abs(dir); err == nil {
		if _, err = os.Stat(filepath.Join(tree, "big.txt")); err != nil {
			err = makeTree(tree)
		}
	}
	if err != nil {
		cleanUp()
		return "", nil, fmt.Errorf("making the input in %s: %w", dir, err)
	}
	return tree, cleanUp, nil
}

func makeTree(dir string) error {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(goroot)), "src"))
	if err := os.CopyFS(filepath.Join(dir, "src"), source); err != nil {
		return err
	}
	big, err := concatenate(source)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "big.txt"), big, 0o644)
}

// concatenate returns the Go files outside testdata, in order of name, to the last line that fits.
func concatenate(source fs.FS) ([]byte, error) {
	var names []string
	err := fs.WalkDir(source, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && strings.HasSuffix(name, ".go") && !strings.Contains(name, "/testdata/") {
			names = append(names, name)
		}
		return err
	})
	slices.Sort(names)
	var all []byte
	for _, name := range names {
		if err != nil || len(all) >= bigFileSize {
			break
		}
		var data []byte
		data, err = fs.ReadFile(source, name)
		all = append(all, data...)
	}
	all = all[:min(len(all), bigFileSize)]
	return all[:bytes.LastIndexByte(all, '\n')+1], err
}
