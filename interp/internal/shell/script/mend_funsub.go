package script

import "strings"

// mendFunctionSubstitution masks the first ${ …} or ${|…}. The parser reads commands there, as bash
// 5.3 does, and may then fail far from it. To bash 5.2 it is a bad substitution like any other.
func mendFunctionSubstitution(out []byte, text string) bool {
	const maxTried = 8 // each costs a parse of the text before it
	for i, tried := 0, 0; i+2 < len(text) && tried < maxTried; i++ {
		if !strings.HasPrefix(text[i:], "${") || strings.IndexByte(" \t\n|", text[i+2]) < 0 {
			continue
		}
		tried++
		if end := Skip(text, i); end >= 0 && isActive(text, i) {
			maskExpansion(out, text, i, i+2, end-1)
			return true
		}
	}
	return false
}
