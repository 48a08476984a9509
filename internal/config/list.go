package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// List reads a list, or a lone item as a list of one. An empty list is stored as one that is not nil.
// It refuses the slips that YAML takes for one odd item, since a rule with such an item matches nothing.
func List[T any](list *[]T, item func(*T) Decoder) Decoder {
	return func(n *yaml.Node) error {
		items := n.Content
		if isBare(n) && strings.Contains(n.Value, ",") {
			return fmt.Errorf("%q could be one value or several: put it in [ ] for a list, or in quotes", n.Value)
		}
		if n.Kind != yaml.SequenceNode && !isNull(n) {
			items = []*yaml.Node{n}
		}
		*list = make([]T, len(items))
		for i, n := range items {
			if err := Decoder(checkItem).decode(n); err != nil {
				return err
			}
			if err := item(&(*list)[i]).decode(n); err != nil {
				return err
			}
		}
		return nil
	}
}

func checkItem(n *yaml.Node) error {
	first, _ := utf8.DecodeRuneInString(n.Value)
	switch {
	case n.Kind == yaml.ScalarNode && n.Style == brokenList:
		return fmt.Errorf(`%q reads as one value: start each item with "- ", all at one indentation, or put the value in quotes`, n.Value)
	case isBare(n) && strings.ContainsRune("“”‘’„«", first):
		return errors.New(`a curly quote: type a straight one, as in "text"`)
	}
	return nil
}

// isBare reports whether n is a value without quotes.
func isBare(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 }

// brokenList is the style that markBrokenLists gives. The parser never gives it to a single value.
const brokenList = yaml.FlowStyle

var lineBreak = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]")

// markBrokenLists marks each bare value that runs over several lines, or that starts a line below
// its key with a dash. Only the text shows that, and a Decoder does not get the text.
func markBrokenLists(root *yaml.Node, file []byte) {
	if !utf8.Valid(file) {
		return // UTF-16
	}
	lines := lineBreak.Split(string(file), -1)
	var mark func(parent *yaml.Node)
	mark = func(parent *yaml.Node) {
		for i, n := range parent.Content {
			if mark(n); !isBare(n) || n.Anchor != "" || n.Line > len(lines) {
				continue
			}
			belowKey := parent.Kind == yaml.MappingNode && i%2 == 1 && n.Line > parent.Content[i-1].Line
			wrapped := strings.ContainsAny(n.Value, " \n") && !strings.Contains(lines[n.Line-1], n.Value)
			if wrapped || belowKey && strings.HasPrefix(n.Value, "-") {
				n.Style = brokenList
			}
		}
	}
	mark(root)
}
