// Release builds the archives of a release, and a file of their checksums. Run it at the top of a checkout:
//
//	go run ./internal/cmd/release [-o dist] [-only linux/amd64] v1.2.3
//
// The result depends only on the source and the version of Go.
package main

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/nacre-sh/nacre/internal/platform"
)

const module = "github.com/nacre-sh/nacre"

// manuals are the files and directories that go into an archive as they are.
var manuals = []string{
	"LICENSE", "README.md", "CONTRIBUTING.md", "docs", "policies", "skills", "api", "internal/server/api/openapi.yaml",
}

var versionName = regexp.MustCompile(`^v\d+\.\d+\.\d+(-[0-9A-Za-z.-]+)?$`)

func main() {
	log.SetFlags(0)
	log.SetPrefix("release: ")
	dir := flag.String("o", "dist", "write to this `directory`")
	only := flag.String("only", "", "build for this `os/arch` alone")
	flag.Parse()
	if flag.NArg() != 1 || !versionName.MatchString(flag.Arg(0)) {
		log.Fatal("give the version, such as v1.2.3, after any flags")
	}
	targets := slices.DeleteFunc(slices.Clone(platform.Released), func(t platform.Target) bool {
		return *only != "" && *only != t.String()
	})
	if len(targets) == 0 {
		log.Fatalf("-only %s: choose one of %v", *only, platform.Released)
	}
	if err := release(*dir, flag.Arg(0), targets); err != nil {
		log.Fatal(err)
	}
}

func release(dir, version string, targets []platform.Target) error {
	if _, err := os.Stat("internal/cmd/release"); err != nil {
		return errors.New("run it at the top of a checkout")
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	var sums []byte
	for _, target := range targets {
		files, err := contents(version, target)
		if err != nil {
			return fmt.Errorf("%s: %w", target, err)
		}
		top := fmt.Sprintf("nacre_%s_%s_%s", version[1:], target.OS, target.Arch)
		name, pack := top+".tar.gz", writeTar
		if target.OS == "windows" {
			name, pack = top+".zip", writeZip
		}
		var archive bytes.Buffer
		if err := pack(&archive, top, files); err != nil {
			return err
		}
		if err := os.WriteFile(filepath.Join(dir, name), archive.Bytes(), 0o644); err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(archive.Bytes()), name)
		fmt.Println(filepath.Join(dir, name))
	}
	return os.WriteFile(filepath.Join(dir, "SHA256SUMS"), sums, 0o644)
}

// contents returns the files of a target's archive.
func contents(version string, target platform.Target) ([]file, error) {
	built, err := os.MkdirTemp("", "nacre-release")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(built)
	_, err = runGo(target, "build", "-trimpath", "-buildvcs=false", "-o", built,
		"-ldflags=-s -w -X "+module+"/internal/version.stamp="+version, module+"/cmd/...")
	if err != nil {
		return nil, err
	}
	commands, err := readFiles(os.DirFS(built), ".")
	if err != nil {
		return nil, err
	}
	for i := range commands {
		commands[i].executable = true // whatever system built them
	}
	notices, err := thirdPartyNotices(target)
	if err != nil {
		return nil, err
	}
	docs, err := readFiles(os.DirFS("."), manuals...)
	return slices.Concat(commands, []file{{name: "THIRD_PARTY_NOTICES", data: notices}}, docs), err
}

func readFiles(fsys fs.FS, roots ...string) (files []file, err error) {
	for _, root := range roots {
		err = errors.Join(err, fs.WalkDir(fsys, root, func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := fs.ReadFile(fsys, name)
			files = append(files, file{name, data, bytes.HasPrefix(data, []byte("#!"))})
			return err
		}))
	}
	return files, err
}

// runGo runs the go command for a target, without cgo, and returns its output.
func runGo(target platform.Target, args ...string) ([]byte, error) {
	var messages bytes.Buffer
	cmd := exec.Command("go", args...)
	cmd.Env = append(os.Environ(), "GOOS="+target.OS, "GOARCH="+target.Arch, "GOAMD64=v1", "GOARM64=v8.0",
		"CGO_ENABLED=0", "GOFLAGS=-mod=readonly", "GOWORK=off")
	cmd.Stderr = &messages
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s: %w\n%s", args[0], err, &messages)
	}
	return out, nil
}
