// Package layout holds the less common filters: those that combine, rearrange or re-encode text.
package layout

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[column]("column"),
		command.Define[comm]("comm"),
		command.Define[csplit]("csplit"),
		command.Define[dos2unix]("dos2unix"),
		command.Define[envsubst]("envsubst"),
		command.Define[expand]("expand"),
		command.Define[reflow]("fmt"),
		command.Define[fold]("fold"),
		command.Define[iconv]("iconv"),
		command.Define[join]("join"),
		command.Define[less]("less"),
		command.Define[more]("more"),
		command.Define[numfmt]("numfmt"),
		command.Define[paste]("paste"),
		command.Define[rev]("rev"),
		command.Define[shuf]("shuf"),
		command.Define[tac]("tac"),
		command.Define[tsort]("tsort"),
		command.Define[unexpand]("unexpand"),
		command.Define[unix2dos]("unix2dos"),
	}
}
