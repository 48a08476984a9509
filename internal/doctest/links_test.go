package doctest_test

import (
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

var (
	codeSpan   = regexp.MustCompile("``.+?``|`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)\s]+)|(?m)^\[[^\]]+\]: +(\S+)`)
	heading    = regexp.MustCompile(`(?m)^#+ +(.+)$`)
	notInASlug = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestLinksResolve(t *testing.T) {
	checked := 0
	err := filepath.WalkDir(root, func(page string, entry fs.DirEntry, err error) error {
		if err == nil && slices.Contains([]string{".git", "testdata", "node_modules", "dist"}, entry.Name()) && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || filepath.Ext(page) != ".md" {
			return err
		}
		prose, _ := readPage(t, page)
		for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(prose, ""), -1) {
			checkLink(t, page, match[1]+match[2])
			checked++
		}
		return nil
	})
	if err != nil || checked == 0 {
		t.Errorf("%d links were found: %v", checked, err)
	}
}

func checkLink(t *testing.T, page, target string) {
	address, err := url.Parse(target)
	if err == nil && address.IsAbs() {
		return // tests use no network
	}
	file := page
	if err == nil && address.Path != "" {
		file = filepath.Join(filepath.Dir(page), address.Path)
		_, err = os.Stat(file)
	}
	if err != nil {
		t.Errorf("%s: %v", page, err)
	} else if address.Fragment != "" && !slices.Contains(anchors(t, file), address.Fragment) {
		t.Errorf("%s: %s names no heading", page, target)
	}
}

// anchors returns the names that GitHub gives to the headings of a page.
func anchors(t *testing.T, page string) (names []string) {
	prose, _ := readPage(t, page)
	for _, match := range heading.FindAllStringSubmatch(prose, -1) {
		slug := strings.ReplaceAll(notInASlug.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-")
		name := slug
		for n := 1; slices.Contains(names, name); n++ {
			name = slug + "-" + strconv.Itoa(n)
		}
		names = append(names, name)
	}
	return names
}
