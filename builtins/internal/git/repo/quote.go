package repo

import "strings"

// Quote returns a path as git prints it: in C's quotes if it has unusual bytes.
func (r *Repo) Quote(path string) string {
	first := 0
	for first < len(path) && !unusual(path[first]) {
		first++
	}
	if first == len(path) {
		return path
	}
	escapeHigh := r.Config.Bool("core.quotepath", true)
	b := append(make([]byte, 0, 2*len(path)), '"')
	for _, c := range []byte(path) {
		switch named := strings.IndexByte("\a\b\t\n\v\f\r\"\\", c); {
		case !unusual(c) || c >= 0x80 && !escapeHigh:
			b = append(b, c)
		case named >= 0:
			b = append(b, '\\', `abtnvfr"\`[named])
		default:
			b = append(b, '\\', '0'+c>>6, '0'+c>>3&7, '0'+c&7)
		}
	}
	if len(b) == 1+len(path) {
		return path
	}
	return string(append(b, '"'))
}

func unusual(c byte) bool { return c < ' ' || c >= 0x7f || c == '"' || c == '\\' }
