package words

import (
	"cmp"
	"path"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// transform applies ${x@letter}.
func (x *Expander) transform(letter byte, v *value) {
	wholeArray := v.isList && v.variable.Has(vars.AnyArray)
	switch {
	case letter == 'a':
		v.set = v.set || v.variable != nil
		v.each(func(string) string { return attributes(v.variable) })
	case letter == 'A':
		describeAssignment(v)
	case letter == 'K' && wholeArray && v.set:
		pairs := v.variable.Keys()
		for i, key := range pairs {
			pairs[i] = quoteKey(key) + " " + doubleQuote(v.list[i])
		}
		v.isList, v.scalar = false, joinItems(pairs, v.variable)
	case letter == 'k' && wholeArray:
		var pairs []string
		for i, key := range v.variable.Keys() {
			pairs = append(pairs, key, v.list[i])
		}
		v.list = pairs
	case letter == 'E':
		v.each(script.DecodeANSI)
	case letter == 'P':
		v.each(x.Prompt)
	case letter == 'U' || letter == 'u' || letter == 'L':
		v.each(func(text string) string {
			return x.changeCase(text, caseChange{upper: letter != 'L', all: letter != 'u'}, nil)
		})
	default:
		v.each(Quote)
	}
}

func attributes(v *vars.Var) string {
	if v == nil {
		return ""
	}
	return v.Attrs.String()
}

func describeAssignment(v *value) {
	switch {
	case v.variable == nil && v.isList && v.set:
		v.each(Quote)
		v.list = append([]string{"set", "--"}, v.list...)
	case v.variable == nil:
		v.scalar = ""
	case v.isList && v.variable.Has(vars.AnyArray):
		v.list = strings.SplitN(Declaration(v.ref.Name, v.variable), " ", 3)
	default:
		if v.isList, v.scalar = false, v.ref.Name+"="+Quote(v.scalar+strings.Join(v.list, "")); !v.set {
			v.scalar = v.ref.Name
		}
		if flags := attributes(v.variable); flags != "" {
			v.scalar = "declare -" + flags + " " + v.scalar
		} else if !v.set {
			v.scalar = ""
		}
	}
}

// Prompt expands text as bash does PS4.
func (x *Expander) Prompt(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		if text[i] != '\\' || i+1 == len(text) {
			out = append(out, text[i])
		} else if n, size := script.LeadingNumber(text[i+1:], 8, 3); size == 3 {
			out, i = append(out, byte(n)), i+size
		} else if layout, _, closed := strings.Cut(text[i+2:], "}"); text[i+1] == 'D' && closed && strings.HasPrefix(layout, "{") {
			out, i = append(out, x.now(cmp.Or(layout[1:], "%X"))...), i+len(layout)+2
		} else {
			i++
			out = append(out, x.promptEscape(text[i])...)
		}
	}
	w := compile(string(out), document)
	return x.String(&w)
}

func (x *Expander) promptEscape(c byte) string {
	switch c {
	case 'a', 'e', 'n', 'r', '\\':
		return script.DecodeANSI(`\` + string(c))
	case '[', ']':
		return ""
	case 'h', 'H':
		return abi.HostName
	case 'u':
		return abi.UserName
	case 's':
		return "bash"
	case 'v':
		return "5.2"
	case 'V':
		return "5.2.15"
	case 'l':
		return "tty"
	case '!':
		return "1"
	case '#', 'j':
		return "0"
	case 'd', 't', 'T', '@', 'A':
		return x.now([...]string{"%a %b %d", "%H:%M:%S", "%I:%M:%S", "%I:%M %p", "%H:%M"}[strings.IndexByte("dtT@A", c)])
	case 'w', 'W':
		dir, _ := x.Value("PWD")
		if dir = x.Abbreviate(dir); c == 'W' {
			dir = path.Base(dir)
		}
		return escapeAny(dir, "$`\\")
	}
	return string([]byte{'\\', c})
}

// now returns the time, escaped for a prompt.
func (x *Expander) now(layout string) string {
	name, _ := x.Value("TZ")
	zone, err := timefmt.Zone(name)
	if err != nil {
		x.fail(err.Error())
		return ""
	}
	return escapeAny(timefmt.Format(layout, time.Now().In(zone)), "$`\\")
}

// Abbreviate writes the home directory in dir as a tilde.
func (x *Expander) Abbreviate(dir string) string {
	home, _ := x.Value("HOME")
	if rest, ok := strings.CutPrefix(dir, home); ok && len(home) > 1 && (rest == "" || rest[0] == '/') {
		return "~" + rest
	}
	return dir
}
