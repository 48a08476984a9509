package main

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/mod/modfile"
	modzip "golang.org/x/mod/zip"

	"github.com/nacre-sh/nacre/internal/platform"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestArchivesHoldTheirFiles(t *testing.T) {
	files := []file{{"nacre", []byte("\x7fELF"), true}, {"docs/a.md", []byte("# A\n"), false}}
	var tarred, zipped bytes.Buffer
	if tarErr, zipErr := writeTar(&tarred, "top", files), writeZip(&zipped, "top", files); tarErr != nil || zipErr != nil {
		t.Fatal(tarErr, zipErr)
	}
	var got []file
	add := func(name string, mode fs.FileMode, r io.Reader) {
		got = append(got, file{name, must(io.ReadAll(r)), mode&0o111 != 0})
	}
	members := tar.NewReader(must(gzip.NewReader(&tarred)))
	for header, err := members.Next(); err == nil; header, err = members.Next() {
		add(header.Name, header.FileInfo().Mode(), members)
	}
	for _, f := range must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len()))).File {
		add(f.Name, f.Mode(), must(f.Open()))
	}
	files[0].name, files[1].name = "top/nacre", "top/docs/a.md"
	if want := slices.Concat(files, files); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoticesCoverTheHostAndTheGuests(t *testing.T) {
	notices := string(must(thirdPartyNotices(platform.Released[0])))
	for _, name := range []string{"Go: LICENSE", "github.com/tetratelabs/wazero ", "github.com/itchyny/gojq ", "mvdan.cc/sh/v3 "} {
		if !strings.Contains(notices, "\n==== "+name) {
			t.Errorf("no notice for %s", name)
		}
	}
	if strings.Contains(notices, "==== pgregory.net/rapid") {
		t.Error("a notice for a library that only tests use")
	}
}

// "go install PATH@VERSION" goes through a zip of the module, and ignores none of its go.mod.
func TestTheModuleCanBeInstalledByPath(t *testing.T) {
	t.Chdir("../../..")
	checked, err := modzip.CheckDir(".")
	if err != nil {
		t.Error(err)
	}
	for _, omitted := range checked.Omitted {
		// The benchmark's peers are modules of their own, so that nacre does not depend on them.
		if !regexp.MustCompile(`^\.|node_modules|^bench/peers/`).MatchString(filepath.ToSlash(omitted.Path)) {
			t.Errorf("the zip would lack %v", omitted)
		}
	}
	if mod := must(modfile.Parse("go.mod", must(os.ReadFile("go.mod")), nil)); len(mod.Replace)+len(mod.Exclude) > 0 {
		t.Error("go.mod has a replace or exclude directive")
	}
}
