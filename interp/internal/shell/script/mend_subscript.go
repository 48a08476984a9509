package script

import "strings"

// mendSubscript masks the brackets around a fault. The parser wants arithmetic in name[…]=value
// and ([…]=value), though a key may be any text, and takes a word like a[0-9]* for an assignment.
func mendSubscript(out []byte, text string, at int) bool {
	if at < len(text) {
		at = max(at, subscriptStart(text, at))
	}
	for i := min(at, len(text)-1); i >= 0 && continuesLine(text, i); i-- {
		if text[i] != '[' || strings.HasPrefix(text[i:], "[[") || i > 0 && (text[i-1] == '[' || text[i-1] == '$') {
			continue
		}
		end := Close(text, i)
		switch {
		case end >= 0 && end+1 < at:
			return false
		case end > i+1 && startsValue(text[end+1:]) && strings.Trim(text[i+1:end], "0") != "":
			fill(out, i+1, end, '0')
		case end >= 0 && startsValue(text[end+1:]):
			fill(out, i, end+1, '_')
		default:
			out[i] = '%'
		}
		return true
	}
	return false
}
