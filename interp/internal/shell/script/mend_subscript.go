package script

import "strings"

// mendSubscript masks the brackets around a fault. The parser wants arithmetic in name[…]=value
// and ([…]=value), though a key may be any text, and takes a word like a[0-9]* for an assignment.
func mendSubscript(out []byte, text string, at int) bool {
	if at < len(text) {
		at = max(at, subscriptStart(text, at))
	}
	plain := -1 // a [ that starts no subscript, to mask unless it is within one
	for i := min(at, len(text)-1); i >= 0 && continuesLine(text, i); i-- {
		if text[i] != '[' || strings.HasPrefix(text[i:], "[[") || !startsWord(text, i) {
			continue
		}
		end := Close(text, i)
		if end >= 0 && end+1 < at {
			break
		}
		if end >= 0 && startsValue(text[end+1:]) && isActive(text, i) {
			maskSubscript(out, text, i, end)
			return true
		}
		plain = max(plain, i)
	}
	if plain < 0 {
		plain = unclosedSubscript(text, at)
	}
	if plain >= 0 {
		out[plain] = '%'
	}
	return plain >= 0
}

// unclosedSubscript returns the offset of the last [ before a fault, if the parser has read on from
// it over any number of lines for want of a ]. Otherwise it returns -1.
func unclosedSubscript(text string, at int) int {
	i := strings.LastIndexByte(text[:at], '[')
	if i <= 0 || !isNameByte(text[i-1]) || Close(text, i) >= 0 || !isActive(text, i) {
		return -1
	}
	return i
}

func maskSubscript(out []byte, text string, open, end int) {
	if strings.Trim(text[open+1:end], "0") != "" {
		fill(out, open+1, end, '0')
	} else {
		fill(out, open, end+1, '_')
	}
}

// startsWord reports whether at most a name comes before text[i] in its word.
func startsWord(text string, i int) bool {
	for i > 0 && isNameByte(text[i-1]) {
		i--
	}
	return i == 0 || isBreak(text[i-1]) || text[i-1] == '`'
}
