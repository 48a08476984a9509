package changes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
	"github.com/nacre-sh/nacre/builtins/internal/ignore"
)

// order sorts changes by the first pattern of diff.orderFile that matches each, or a directory above it.
func (d *Differ) order(list []Change) []Change {
	if d.orderFile == "" || len(list) == 0 {
		return list
	}
	name := d.orderFile
	if !path.IsAbs(name) && d.r.WorkTree != "" {
		name = d.r.Abs(name)
	}
	data, err := repo.ReadFile(d.r.Proc(), name)
	if err != nil {
		repo.Dief("failed to read orderfile '%s': %v", d.orderFile, err)
	}
	patterns := slices.DeleteFunc(strings.Split(string(data), "\n"), func(line string) bool { return line == "" || line[0] == '#' })
	ranks := make(map[string]uint, len(list))
	for _, c := range list {
		// No match is -1, which becomes the last rank.
		ranks[c.New.Path] = uint(slices.IndexFunc(patterns, func(pattern string) bool {
			for name := c.New.Path; name != ""; name = name[:max(strings.LastIndexByte(name, '/'), 0)] {
				if ignore.Wildmatch(pattern, name, 0) {
					return true
				}
			}
			return false
		}))
	}
	slices.SortStableFunc(list, func(a, b Change) int { return cmp.Compare(ranks[a.New.Path], ranks[b.New.Path]) })
	return list
}
