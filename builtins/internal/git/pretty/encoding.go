package pretty

import (
	"cmp"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// InUTF8 returns a commit as git shows it: converted from the encoding that it declares.
func InUTF8(c *repo.Commit) *repo.Commit {
	switch name := c.Header("encoding"); strings.ToLower(strings.ReplaceAll(name, "-", "")) {
	case "", "utf8":
	case "iso88591", "latin1":
		converted := *c
		converted.Raw, converted.Message = fromLatin1(c.Raw), fromLatin1(c.Message)
		return &converted
	default:
		if !isASCII(c.Raw) {
			repo.DieUnsupported("the encoding "+name+" of commit "+c.ID.String(), "git cat-file prints its bytes")
		}
	}
	return c
}

// NeedUTF8Output ends the command if the configuration would have git print a commit in another encoding.
func NeedUTF8Output(config *repo.Config, c *repo.Commit) {
	name := cmp.Or(config.String("i18n.logoutputencoding"), config.String("i18n.commitencoding"))
	if name != "" && !strings.EqualFold(strings.ReplaceAll(name, "-", ""), "utf8") && !isASCII(c.Raw) {
		repo.DieOfSetting("i18n.logOutputEncoding", "UTF-8")
	}
}

func fromLatin1(text string) string {
	runes := make([]rune, len(text))
	for i := range len(text) {
		runes[i] = rune(text[i])
	}
	return string(runes)
}
