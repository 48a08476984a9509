//go:build unix && !native

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestWarmSaysWhenNothingIsKept(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o600); err != nil {
		t.Fatal(err)
	}
	t.Setenv("XDG_CACHE_HOME", "")
	for _, home := range []string{"", file} {
		t.Setenv("HOME", home)
		if err := checkCache(t.Context()); err != errNoCache {
			t.Errorf("HOME=%s: got %v", home, err)
		}
	}
}
