package main

import (
	"os"
	"testing"
)

func TestThePageIsCurrent(t *testing.T) {
	written, err := os.ReadFile(page)
	if err != nil || string(written) != manual() {
		t.Errorf(`docs/commands.md is stale (%v): run "go generate ./builtins/..."`, err)
	}
}
