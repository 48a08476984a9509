//go:build unix

package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFailedDiskIsReportedUntilARestart(t *testing.T) {
	t.Parallel()
	config := Config{Dir: t.TempDir()}
	n := open(t, config)
	l := n.create("kept")
	// The open file can still be written, but the next cannot be made.
	files := filepath.Join(config.Dir, "nats", "jetstream", "$G", "streams", shellStream.Name, "msgs")
	check(t, os.Rename(files, files+".away"))
	wantError(t, l.Append(t.Context(), commitOf(strings.Repeat("x", 20<<20))), "cannot write to its disk")
	if n.Healthy() {
		t.Error("the node is healthy")
	}
	check(t, os.Rename(files+".away", files))
	n.close()
	holds(t, open(t, config).take(l.key), "kept")
}
