package wasm

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"github.com/nacre-sh/nacre/internal/postlink/wasmtest"
)

// compiles loads a module in a new Runtime, checks that it is itself, and reports whether that
// took a compile.
func compiles(t *testing.T, cacheDir string) (compiled bool) {
	r := must(NewRuntime(Config{CacheDir: cacheDir, Progress: func(_ string, done bool) { compiled = done }}))
	defer r.Close()
	program, err := r.CompileWASI(t.Context(), wasmtest.Of(wasmtest.Forever("")))
	if err == nil {
		_, err = runMortal(program, 1)
	}
	if !errors.Is(err, errKilled) {
		t.Errorf("the module did not run: %v", err)
	}
	return compiled
}

// filledCache returns a cache that holds the module, and the file of its machine code.
func filledCache(t *testing.T) (dir, file string) {
	dir = filepath.Join(t.TempDir(), "new", "cache")
	if !compiles(t, dir) {
		t.Fatal("an empty cache spared the compile")
	}
	seals := must(filepath.Glob(filepath.Join(dir, "*", "*", "*"+sealSuffix)))
	if len(seals) == 0 && runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64" {
		t.Skip("wazero has no compiler here")
	}
	return dir, seals[0][:len(seals[0])-len(sealSuffix)]
}

func TestCacheSparesTheCompile(t *testing.T) {
	if dir, _ := filledCache(t); compiles(t, dir) {
		t.Error("compiled again")
	}
}

func TestCacheMendsItself(t *testing.T) {
	for name, damage := range map[string]func(file string) error{
		"missing": os.Remove,
		"no seal": func(file string) error { return os.Remove(file + sealSuffix) },
		"cut":     func(file string) error { return os.Truncate(file, 30) },
		"flipped": func(file string) error {
			b := must(os.ReadFile(file))
			b[20] ^= 0x80
			return os.WriteFile(file, b, 0o600)
		},
		// In a module of any size the seal leaves most of the machine code to wazero's own checksum.
		"flipped where the seal does not look": func(file string) error {
			b := must(os.ReadFile(file))
			b[len(b)-16] ^= 0x80
			return errors.Join(os.WriteFile(file, b, 0o600), os.WriteFile(file+sealSuffix, must(seal(file)), 0o600))
		},
		"garbage":     func(file string) error { return os.WriteFile(file, bytes.Repeat([]byte{0xff}, 4096), 0o600) },
		"a directory": func(file string) error { return errors.Join(os.Remove(file), os.Mkdir(file, 0o700)) },
		"for another processor": func(file string) error {
			return errors.Join(os.Rename(file, file+"0"), os.Rename(file+sealSuffix, file+"0"+sealSuffix))
		},
	} {
		t.Run(name, func(t *testing.T) {
			dir, file := filledCache(t)
			if err := damage(file); err != nil {
				t.Fatal(err)
			}
			if first, second := compiles(t, dir), compiles(t, dir); !first || second {
				t.Errorf("compiled: %v, then %v", first, second)
			}
		})
	}
}

func TestUnusableCacheIsIgnored(t *testing.T) {
	_, file := filledCache(t)
	if !compiles(t, filepath.Join(file, "below-a-file")) {
		t.Error("did not compile")
	}
}

func TestCacheThatOthersCanWriteIsIgnored(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no modes")
	}
	for _, open := range []string{".", ".."} {
		dir, _ := filledCache(t)
		if err := os.Chmod(filepath.Join(dir, open), 0o777); err != nil || !compiles(t, dir) {
			t.Errorf("%s: the cache was trusted (%v)", open, err)
		}
	}
}

func TestRacingRuntimesLeaveAGoodCache(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	var racers sync.WaitGroup
	for range 8 {
		racers.Go(func() { compiles(t, dir) })
	}
	racers.Wait()
	if entries := must(os.ReadDir(dir)); len(entries) != 1 || compiles(t, dir) {
		t.Errorf("the cache holds %v", entries)
	}
}

func TestCacheDropsOnlyItsOwnOldEntries(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "cache")
	old, foreign := filepath.Join(dir, "core-0123456789abcdef01234567"), filepath.Join(dir, "notes")
	for _, path := range []string{old, foreign} {
		if err := errors.Join(os.MkdirAll(path, 0o700), os.Chtimes(path, time.Time{}, time.Now().Add(-2*maxAge))); err != nil {
			t.Fatal(err)
		}
	}
	compiles(t, dir)
	_, oldErr := os.Stat(old)
	if _, err := os.Stat(foreign); err != nil || oldErr == nil {
		t.Errorf("the old entry: %v; the other directory: %v", oldErr, err)
	}
}
