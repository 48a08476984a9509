// Package doctest_test holds the documentation to the product.
package doctest_test

import (
	"os"
	"strings"
	"testing"
)

const root = "../.."

// block is a fenced block of code.
type block struct{ language, text string }

// readPage returns the text of a Markdown file that is outside its fenced blocks, and those blocks.
func readPage(t *testing.T, name string) (prose string, blocks []block) {
	t.Helper()
	page, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	var outside strings.Builder
	fenced := false
	for line := range strings.Lines(strings.ReplaceAll(string(page), "\r\n", "\n")) {
		switch language, isFence := strings.CutPrefix(strings.TrimSpace(line), "```"); {
		case isFence:
			if fenced = !fenced; fenced {
				blocks = append(blocks, block{language: language})
			}
		case fenced:
			blocks[len(blocks)-1].text += line
		default:
			outside.WriteString(line)
		}
	}
	return outside.String(), blocks
}
