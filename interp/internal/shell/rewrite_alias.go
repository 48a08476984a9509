package shell

import (
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
)

// expandAliases returns line i of source with its aliases replaced, or nil if it has none. The
// Runner keeps aliases where they cannot be saved, and allows only words in them.
func (sh *shell) expandAliases(source *script.Source, i int) *script.Source {
	if len(sh.aliases) == 0 || !sh.options.Has(option.ExpandAliases) {
		return nil
	}
	text, line := source.Extent(i)
	expanded := sh.replaceAliases(text, nil)
	if expanded == text {
		return nil
	}
	if source = script.Parse(expanded, line); source.Fault != nil {
		sh.reportFault(source.Fault, "")
	}
	return source
}

// replaceAliases replaces the name of each command in text, unless it is one of active.
func (sh *shell) replaceAliases(text string, active []string) string {
	var out strings.Builder
	done := 0
	for _, start := range script.Parse(text, 1).CommandNames() {
		for more := start >= done; more; {
			end := script.WordEnd(text, start)
			name := text[start:end]
			value, isAlias := sh.aliases[name]
			if !isAlias || slices.Contains(active, name) {
				break
			}
			out.WriteString(text[done:start] + sh.replaceAliases(value, append(active, name)))
			more = strings.HasSuffix(value, " ") || strings.HasSuffix(value, "\t")
			done, start = end, len(text)-len(strings.TrimLeft(text[end:], " \t"))
		}
	}
	return out.String() + text[done:]
}
