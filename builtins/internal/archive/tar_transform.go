package archive

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/internal/guest/command"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// nameKind is a use of a name in an archive, as the letter that exempts it from a transform.
type nameKind rune

const (
	memberName     nameKind = 'R'
	symlinkTarget  nameKind = 'S'
	hardLinkTarget nameKind = 'H'
)

// transform is one s command of --transform.
type transform struct {
	pattern            *regex.Regexp
	replacement, flags string
}

func (o *tarOptions) addTransforms(script string) error {
	for script != "" {
		if len(script) < 2 || script[0] != 's' {
			return tarUsage("Invalid transform expression")
		}
		pattern, rest, closed := cutUnescaped(script[2:], script[1])
		replacement, rest, alsoClosed := cutUnescaped(rest, script[1])
		if !closed || !alsoClosed {
			return tarUsage("Invalid transform expression")
		}
		t := transform{replacement: replacement}
		t.flags, script, _ = strings.Cut(rest, ";")
		if strings.Trim(t.flags, "gixrRsShH") != "" || changesCase(replacement) {
			return command.Unsupported("a count, a change of case or another flag in --transform", "rename the files with mv")
		}
		options := regex.Options{IgnoreCase: strings.Contains(t.flags, "i")}
		if strings.Contains(t.flags, "x") {
			options.Syntax = regex.Extended
		}
		var err error
		if t.pattern, err = regex.Compile(pattern, options); err != nil {
			return tarUsage("Invalid transform expression: " + err.Error())
		}
		o.transforms = append(o.transforms, t)
	}
	return nil
}

func cutUnescaped(text string, delimiter byte) (before, after string, found bool) {
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case delimiter:
			return text[:i], text[i+1:], true
		case '\\':
			i++
		}
	}
	return text, "", false
}

func changesCase(replacement string) bool {
	for _, escape := range strings.Split(strings.ReplaceAll(replacement, `\\`, ""), `\`)[1:] {
		if strings.IndexAny(escape, "ULulE") == 0 {
			return true
		}
	}
	return false
}

func (o *tarOptions) transformed(name string, kind nameKind) string {
	for _, t := range o.transforms {
		if !strings.ContainsRune(t.flags, rune(kind)) {
			name = t.apply(name)
		}
	}
	return name
}

func (t *transform) apply(name string) string {
	var b []byte
	var spans [20]int
	copied := 0
	for from := 0; from <= len(name) && t.pattern.SubmatchesString(name, from, spans[:]); {
		b = append(b, name[copied:spans[0]]...)
		for i := 0; i < len(t.replacement); i++ {
			group := -1
			switch t.replacement[i] {
			case '&':
				group = 0
			case '\\': // is never last
				if i++; ascii.IsDigit(t.replacement[i]) {
					group = int(t.replacement[i] - '0')
				}
			}
			if group < 0 {
				b = append(b, t.replacement[i])
			} else if group <= t.pattern.Groups() && spans[2*group] >= 0 {
				b = append(b, name[spans[2*group]:spans[2*group+1]]...)
			}
		}
		if copied, from = spans[1], max(spans[1], spans[0]+1); !strings.Contains(t.flags, "g") || copied == len(name) {
			break
		}
	}
	return string(b) + name[copied:]
}
