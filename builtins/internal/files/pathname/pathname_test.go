package pathname

import (
	"path"
	"testing"

	"pgregory.net/rapid"
)

func TestRelativeLeadsFromDirToPath(t *testing.T) {
	canonical := rapid.StringMatching(`/((a|b|ab)(/(a|b|ab)){0,3})?`)
	rapid.Check(t, func(t *rapid.T) {
		target, dir := canonical.Draw(t, "path"), canonical.Draw(t, "dir")
		if way := Relative(target, dir); path.Join(dir, way) != target || path.Clean(way) != way {
			t.Fatalf("got %q", way)
		}
	})
}
