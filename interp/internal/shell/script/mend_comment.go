package script

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// maskHashes hides the # that starts the value in ([key]=#f00), which the parser takes for a comment.
func maskHashes(text string) string {
	if !strings.Contains(text, "]") || !strings.Contains(text, "#") {
		return text
	}
	for _, before := range [...]string{"]=", "]+=", "]=\\\n", "]+=\\\n"} {
		text = strings.ReplaceAll(text, before+"#", before+"%")
	}
	return text
}

// maskHashesAfterLists hides each # like that in a=(b)#c, where bash goes on with the word.
func maskHashesAfterLists(text string, stmts []*syntax.Stmt) string {
	if !strings.Contains(text, ")#") {
		return text
	}
	masked := []byte(text)
	for _, stmt := range stmts {
		for node := range syntax.Preorder(stmt) {
			if list, ok := node.(*syntax.ArrayExpr); ok && strings.HasPrefix(text[Offset(list.Rparen):], ")#") {
				masked[Offset(list.Rparen)+1] = '%'
			}
		}
	}
	return string(masked)
}
