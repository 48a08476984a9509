package platform_test

import (
	"bytes"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/nacre-sh/nacre/internal/platform"
)

// listed is a package as "go list" describes it.
type listed struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
	Module          struct{ Main bool }
}

// TestTheCommandsTypeCheckForEveryTarget finds what a cross build would, short of the linker's
// errors. It takes seconds and not minutes, since it skips the functions of other modules.
func TestTheCommandsTypeCheckForEveryTarget(t *testing.T) {
	c := checker{files: token.NewFileSet(), parsed: map[string]*ast.File{}}
	for _, target := range platform.Released {
		if target == (platform.Target{OS: runtime.GOOS, Arch: runtime.GOARCH}) {
			continue
		}
		t.Run(target.String(), func(t *testing.T) { c.check(t, target) })
	}
}

type checker struct {
	files  *token.FileSet
	parsed map[string]*ast.File
}

func (c checker) check(t *testing.T, target platform.Target) {
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for _, p := range packagesOf(t, target) {
		if checked[p.ImportPath] != nil {
			continue
		}
		config := types.Config{
			Importer: importer{checked, p.ImportMap}, Sizes: types.SizesFor("gc", target.Arch),
			IgnoreFuncBodies: !p.Module.Main, Error: func(err error) { t.Error(err) },
		}
		checked[p.ImportPath], _ = config.Check(p.ImportPath, c.files, c.parse(t, p), nil) // Error has had each one
	}
}

func (c checker) parse(t *testing.T, p listed) (files []*ast.File) {
	for _, name := range p.GoFiles {
		path := filepath.Join(p.Dir, name)
		if c.parsed[path] == nil {
			file, err := parser.ParseFile(c.files, path, nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			c.parsed[path] = file
		}
		files = append(files, c.parsed[path])
	}
	return files
}

// packagesOf lists what the commands are made of, each package after those that it imports.
func packagesOf(t *testing.T, target platform.Target) (packages []listed) {
	cmd := exec.CommandContext(t.Context(), "go", "list", "-deps", "-json=ImportPath,Dir,GoFiles,ImportMap,Module", "../../cmd/...")
	cmd.Env, cmd.Stderr = append(os.Environ(), "GOOS="+target.OS, "GOARCH="+target.Arch, "CGO_ENABLED=0"), t.Output()
	out, err := cmd.Output()
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		var p listed
		err = decoder.Decode(&p)
		packages = append(packages, p)
	}
	if err != nil || len(packages) == 0 {
		t.Fatalf("go list gave %d packages: %v", len(packages), err)
	}
	return packages
}

type importer struct {
	checked  map[string]*types.Package
	vendored map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if full, ok := i.vendored[path]; ok {
		path = full
	}
	return i.checked[path], nil
}
