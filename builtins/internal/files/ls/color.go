package ls

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/filemode"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

const defaultColors = "di=01;34:ln=01;36:pi=33:so=01;35:bd=01;33:cd=01;33:ex=01;32:su=37;41:sg=30;43:st=37;44:ow=34;42:tw=30;42:"

// palette is $LS_COLORS over the defaults.
type palette struct {
	rules []string // KIND=COLOR or *SUFFIX=COLOR, the strongest first
	used  bool
}

// newPalette returns nil if nothing in the environment says that color can be shown.
func newPalette(p *command.Proc) *palette {
	colors, terminal := p.Getenv("LS_COLORS"), p.Getenv("TERM")
	if colors == "" && p.Getenv("COLORTERM") == "" && (terminal == "" || terminal == "dumb") {
		return nil
	}
	rules := strings.Split(defaultColors+colors, ":")
	slices.Reverse(rules)
	return &palette{rules: rules}
}

// kind returns the color for a two-letter kind of file, or nothing if it has none or applies is false.
func (pl *palette) kind(kind string, applies bool) string {
	for _, rule := range pl.rules {
		if key, color, _ := strings.Cut(rule, "="); key == kind && applies {
			if color == "0" || color == "00" {
				return ""
			}
			return color
		}
	}
	return ""
}

func (pl *palette) suffix(name string) string {
	for _, rule := range pl.rules {
		key, color, _ := strings.Cut(rule, "=")
		if suffix, ok := strings.CutPrefix(key, "*"); ok && strings.EqualFold(name[max(len(name)-len(suffix), 0):], suffix) {
			return color
		}
	}
	return ""
}

func (pl *palette) colorOf(f *file) string {
	if f.link != nil && f.link.mode == 0 {
		return cmp.Or(pl.kind("or", true), pl.kind("ln", true))
	}
	if f.link != nil && pl.kind("ln", true) == "target" {
		return pl.colorOfMode(f.Name, f.link.mode)
	}
	return pl.colorOfMode(f.Name, f.mode())
}

func (pl *palette) colorOfTarget(l *link) string {
	switch missing := cmp.Or(pl.kind("mi", true), pl.kind("or", true)); {
	case l.mode == 0:
		return missing
	case missing == "": // GNU ls then does not look at targets
		return ""
	}
	return pl.colorOfMode(l.target, l.mode)
}

func (pl *palette) colorOfMode(name string, m abi.Mode) string {
	switch m.Type() {
	case abi.ModeRegular:
		return cmp.Or(pl.kind("su", m&filemode.SetUID != 0), pl.kind("sg", m&filemode.SetGID != 0),
			pl.kind("ex", m&0o111 != 0), pl.suffix(name), pl.kind("fi", true))
	case abi.ModeDir:
		sticky, open := m&filemode.Sticky != 0, m&0o002 != 0
		return cmp.Or(pl.kind("tw", sticky && open), pl.kind("ow", open), pl.kind("st", sticky), pl.kind("di", true))
	}
	return cmp.Or(pl.kind("ln", m.IsSymlink()), pl.kind("pi", m.Type() == abi.ModeFIFO), pl.kind("so", m.Type() == abi.ModeSocket),
		pl.kind("bd", m.Type() == abi.ModeBlock), pl.kind("cd", m.Type() == abi.ModeChar))
}

func (pl *palette) paint(b []byte, text, color string) []byte {
	const reset = "\x1b[0m"
	if color == "" {
		return append(b, text...)
	}
	if !pl.used {
		b, pl.used = append(b, reset...), true
	}
	return append(b, "\x1b["+color+"m"+text+reset...)
}
