package modules

import (
	"regexp"
	"testing"
)

// The parser stops looking for a short spelling at the first long one.
func TestShortSpellingsComeFirst(t *testing.T) {
	misplaced := regexp.MustCompile(`(?m)^ +(-\S+, )*--\S+, -\w\b.*`)
	for _, module := range All() {
		for _, spec := range module.Commands {
			for _, line := range misplaced.FindAllString(spec.Help(), -1) {
				t.Errorf("%s has a short spelling after a long one: %s", spec.Name, line)
			}
		}
	}
}
