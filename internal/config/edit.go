package config

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Prepend puts item first in the list that a path of keys leads to, and adds the keys that are
// missing. It only inserts text, so comments and layout stay. It does not follow every form of
// YAML, such as an alias on the path: the caller must read the result to see that it worked.
func Prepend(file []byte, path []string, item string) []byte {
	if cr, lf := []byte("\r"), []byte("\n"); bytes.Contains(file, cr) && !bytes.Contains(file, lf) {
		return bytes.ReplaceAll(Prepend(bytes.ReplaceAll(file, cr, lf), path, item), lf, cr)
	}
	var document yaml.Node
	if yaml.Unmarshal(file, &document) != nil {
		return file
	}
	e := editor{file: file, item: item}
	key, value := (*yaml.Node)(nil), &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!null"}
	if len(document.Content) > 0 {
		value = document.Content[0]
	}
	for len(path) > 0 && value.Kind == yaml.MappingNode {
		pairs := slices.Collect(slices.Chunk(value.Content, 2))
		i := slices.IndexFunc(pairs, func(pair []*yaml.Node) bool { return pair[0].Value == path[0] })
		if i < 0 {
			break
		}
		key, value, path = pairs[i][0], pairs[i][1], path[1:]
	}
	switch {
	case value.Style == yaml.FlowStyle:
		return e.intoBrackets(value, path)
	case key == nil:
		return e.lines(len(file), 0, path)
	case isNull(value):
		return e.lines(e.offset(key.Line+1, 1), key.Column+1, path)
	case value.Kind == yaml.ScalarNode:
		return e.aroundLoneItem(value)
	case len(value.Content) == 0:
		return file
	}
	first := file[e.offset(value.Content[0].Line, 1):]
	return e.lines(e.offset(key.Line+1, 1), len(first)-len(bytes.TrimLeft(first, " ")), path)
}

type editor struct {
	file []byte
	item string
}

// offset finds a place as the parser names it: from 1, in characters, and after any byte order mark.
func (e editor) offset(line, column int) int {
	rest := bytes.TrimPrefix(e.file, []byte("\ufeff"))
	for range line - 1 {
		_, rest, _ = bytes.Cut(rest, []byte("\n"))
	}
	for i := range string(rest) {
		if column--; column == 0 {
			return len(e.file) - len(rest) + i
		}
	}
	return len(e.file)
}

func (e editor) insert(at int, text string) []byte {
	return slices.Concat(e.file[:at], []byte(text), e.file[at:])
}

func (e editor) lines(at, indent int, path []string) []byte {
	text := ""
	if at > 0 && e.file[at-1] != '\n' {
		text = "\n"
	}
	for _, key := range path {
		text += fmt.Sprintf("%*s%s:\n", indent, "", key)
		indent += 2
	}
	text += fmt.Sprintf("%*s- %s\n", indent, "", e.item)
	if bytes.Contains(e.file, []byte("\r\n")) {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return e.insert(at, text)
}

// intoBrackets writes JSON, which is also YAML.
func (e editor) intoBrackets(collection *yaml.Node, path []string) []byte {
	text, open := strconv.Quote(e.item), "[%s]"
	for _, key := range slices.Backward(path) {
		text, open = strconv.Quote(key)+": "+fmt.Sprintf(open, text), "{%s}"
	}
	if len(collection.Content) > 0 {
		text += ", "
	}
	at := e.offset(collection.Line, collection.Column)
	return e.insert(at+bytes.IndexAny(e.file[at:], "[{")+1, text)
}

func (e editor) aroundLoneItem(lone *yaml.Node) []byte {
	at, length := e.offset(lone.Line, lone.Column), len(lone.Value)
	if lone.Style != 0 {
		length += len(`""`)
	}
	e.file = e.insert(min(at+length, len(e.file)), "]")
	return e.insert(at, "["+strconv.Quote(e.item)+", ")
}
