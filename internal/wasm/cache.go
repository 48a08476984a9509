package wasm

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

const (
	sealSuffix = ".seal"
	// An entry that has not been used for maxAge is removed when another is added.
	maxAge = 14 * 24 * time.Hour
	// touchAfter spares most loads a write.
	touchAfter = 24 * time.Hour
)

// entryName matches what the cache puts in its directory, which may hold other things.
var entryName = regexp.MustCompile(`^[a-z]+-[0-9a-f]{24}(\.[0-9]+)?$`)

// cacheEntry is the directory for one build of one module. wazero keeps a file in it for each of
// its versions and each kind of processor, and beside each file is a seal. Files arrive by rename,
// and one that does not match its seal is dropped, so host processes need no lock.
type cacheEntry struct{ dir string }

// openCacheEntry returns nil if there is no cache that can be trusted with machine code.
func openCacheEntry(root, name string, id [32]byte) *cacheEntry {
	if root == "" || os.MkdirAll(root, 0o700) != nil {
		return nil
	}
	root, err := filepath.Abs(root)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil || !private(root) {
		return nil
	}
	return &cacheEntry{filepath.Join(root, name+"-"+hex.EncodeToString(id[:12]))}
}

// codeFiles lists what wazero has written under dir, by relative path.
func codeFiles(dir string) []string {
	var files []string
	versions, _ := os.ReadDir(dir) // what cannot be listed is as good as missing
	for _, version := range versions {
		entries, _ := os.ReadDir(filepath.Join(dir, version.Name()))
		for _, entry := range entries {
			if !strings.Contains(entry.Name(), ".") {
				files = append(files, filepath.Join(version.Name(), entry.Name()))
			}
		}
	}
	return files
}

// verify drops damaged files, and reports whether the entry is now sound and not empty.
func (e *cacheEntry) verify() bool {
	sound := 0
	for _, name := range codeFiles(e.dir) {
		path := filepath.Join(e.dir, name)
		want, readErr := os.ReadFile(path + sealSuffix)
		if got, err := seal(path); err == nil && readErr == nil && bytes.Equal(got, want) {
			sound++
		} else if os.RemoveAll(path) != nil {
			return false
		}
	}
	if info, err := os.Stat(e.dir); err == nil && time.Since(info.ModTime()) > touchAfter {
		_ = os.Chtimes(e.dir, time.Time{}, time.Now()) // at worst it is compiled again
	}
	return sound > 0
}

// seal sums a file's two ends. wazero sums the machine code between them, but would believe the
// counts and offsets around it.
func seal(path string) ([]byte, error) {
	const head, tail = 8 * (1<<16 + 64), 64 // the head has an offset for each function
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, io.MultiReader(io.NewSectionReader(f, 0, head), io.NewSectionReader(f, max(info.Size()-tail, 0), tail)))
	return fmt.Appendf(nil, "%d %08x\n", info.Size(), sum.Sum32()), err
}

// fill has compile write to two empty directories, and keeps the file in the first under the name
// of the file in the second. Once compile has succeeded, so does fill.
func (e *cacheEntry) fill(compile func(contentDir, nameDir string) error) error {
	e.prune()
	work, err := os.MkdirTemp(filepath.Dir(e.dir), filepath.Base(e.dir)+".*")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	contentDir, nameDir := filepath.Join(work, "content"), filepath.Join(work, "name")
	if err := compile(contentDir, nameDir); err != nil {
		return err
	}
	if contents, names := codeFiles(contentDir), codeFiles(nameDir); len(contents) == 1 && len(names) == 1 {
		_ = install(filepath.Join(contentDir, contents[0]), filepath.Join(e.dir, names[0])) // at worst it is compiled again
	}
	return nil
}

func install(from, to string) error {
	sum, err := seal(from)
	if err != nil {
		return err
	}
	if err := errors.Join(os.WriteFile(from+sealSuffix, sum, 0o600), os.MkdirAll(filepath.Dir(to), 0o700)); err != nil {
		return err
	}
	if err := os.Rename(from+sealSuffix, to+sealSuffix); err != nil {
		return err
	}
	return os.Rename(from, to)
}

// prune removes the entries of builds that are no longer run, and what a killed compile left.
func (e *cacheEntry) prune() {
	root := filepath.Dir(e.dir)
	entries, _ := os.ReadDir(root)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && entryName.MatchString(entry.Name()) && time.Since(info.ModTime()) > maxAge {
			_ = os.RemoveAll(filepath.Join(root, entry.Name())) // a later prune tries again
		}
	}
}
