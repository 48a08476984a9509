package script

import "strings"

// mendSubscript masks the brackets around a fault. The parser wants arithmetic in name[…]=value
// and ([…]=value), though a key may be any text, and takes a word like a[0-9]* for an assignment.
func mendSubscript(out []byte, text string, at int) bool {
	if at < len(text) {
		at = max(at, subscriptStart(text, at))
	}
	for i := min(at, len(text)-1); i >= 0 && continuesLine(text, i); i-- {
		if text[i] != '[' || strings.HasPrefix(text[i:], "[[") || !startsWord(text, i) {
			continue
		}
		end := Close(text, i)
		switch {
		case end >= 0 && end+1 < at:
			return false
		case end < 0 || !startsValue(text[end+1:]) || !isActive(text, i):
			out[i] = '%'
		case strings.Trim(text[i+1:end], "0") != "":
			fill(out, i+1, end, '0')
		default:
			fill(out, i, end+1, '_')
		}
		return true
	}
	return false
}

// startsWord reports whether at most a name comes before text[i] in its word.
func startsWord(text string, i int) bool {
	for i > 0 && isNameByte(text[i-1]) {
		i--
	}
	return i == 0 || isBreak(text[i-1]) || text[i-1] == '`'
}
