package data

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// maxIndent is the most that the YAML encoder can indent by.
const maxIndent = 9

// yamlWriter prints results as YAML.
type yamlWriter struct {
	*yq
	p  *command.Proc
	in *yamlInputs

	printed bool
	// document is the input that the last result came from, and openEnded says that it was a plain scalar.
	document  int
	openEnded bool
}

// printResult prints as the Go yq does: strings bare, and a separator when the input document changes.
func (w *yamlWriter) printResult(v value.Value) {
	if w.printed && w.document != w.in.count && !w.noSeparator {
		w.p.Out.WriteString("---\n")
	}
	w.printed, w.document = true, w.in.count
	if text, ok := v.(string); ok && !w.quoteScalars {
		w.p.Out.WriteString(strings.TrimSuffix(text, "\n") + "\n")
	} else {
		w.p.Out.Write(w.encode(w.node(v)))
	}
}

// printDocument prints as the Python yq does: each result is a document.
func (w *yamlWriter) printDocument(v value.Value) {
	n := w.node(v)
	text := w.encode(n)
	switch {
	case !w.printed:
	case len(n.Content) == 0:
		w.p.Out.WriteString("--- ")
	default:
		w.p.Out.WriteString("---\n")
	}
	w.p.Out.Write(text)
	w.printed, w.openEnded = true, n.Kind == yaml.ScalarNode && !bytes.ContainsAny(text[:1], `'"|`)
}

func (w *yamlWriter) endStream() {
	if w.openEnded {
		w.p.Out.WriteString("...\n")
	}
}

func (w *yamlWriter) encode(n *yaml.Node) []byte {
	var text bytes.Buffer
	e := yaml.NewEncoder(&text)
	e.SetIndent(min(w.indent, maxIndent))
	if err := errors.Join(e.Encode(n), e.Close()); err != nil {
		w.p.Abort(w.p.Conclude(err))
	}
	return text.Bytes()
}

func (w *yamlWriter) node(v value.Value) *yaml.Node {
	if n := w.in.sourceOf(v); n != nil && !w.encoder.SortKeys {
		if w.plain || isJSONName(w.in.name) {
			dropStyles(n)
		}
		return n
	}
	return w.newNode(v)
}

func (w *yamlWriter) child(v value.Value) *yaml.Node {
	if n := w.node(v); n.Kind != yaml.DocumentNode && selfContained(n) {
		return n
	}
	return w.newNode(v)
}

// selfContained reports whether n has no alias, whose anchor might be gone or be printed after it.
func selfContained(n *yaml.Node) bool {
	return n.Kind != yaml.AliasNode && n.Anchor == "" &&
		!slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return !selfContained(item) })
}

func (w *yamlWriter) newNode(v value.Value) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode}
	switch v := v.(type) {
	case string:
		if n.Tag, n.Value = "!!str", v; !w.likeGo && isAmbiguous(v) {
			n.Style = yaml.SingleQuotedStyle
		}
	case json.Number:
		n.Value = string(v)
	case value.Array:
		n.Kind = yaml.SequenceNode
		for _, item := range v {
			n.Content = append(n.Content, w.child(item))
		}
	case value.Object:
		keys := w.order.Keys(v)
		if n.Kind = yaml.MappingNode; w.encoder.SortKeys {
			keys = value.SortedKeys(v)
		}
		for _, key := range keys {
			n.Content = append(n.Content, w.newNode(key), w.child(v[key]))
		}
	default:
		n.Value = w.order.JSON(v)
	}
	return n
}

// isAmbiguous reports whether a reader of YAML 1.1 would take text, unquoted, for something other than a string.
func isAmbiguous(text string) bool {
	bare := yaml.Node{Kind: yaml.ScalarNode, Value: text}
	return bare.ShortTag() != "!!str" || isSexagesimal(text) || isOldBoolean(text)
}

// isSexagesimal reports whether text is a number in base 60, as 22:22 and 0:30.5 are and 80:80 is not.
func isSexagesimal(text string) bool {
	const digits = "0123456789"
	if strings.HasPrefix(text, "-") || strings.HasPrefix(text, "+") {
		text = text[1:]
	}
	whole, fraction, isFloat := strings.Cut(text, ".")
	first, rest, found := strings.Cut(whole, ":")
	if !found || first == "" || first[0] == '_' || first[0] == '0' && !isFloat || strings.Trim(first+fraction, digits+"_") != "" {
		return false
	}
	return !slices.ContainsFunc(strings.Split(rest, ":"), func(place string) bool {
		return place == "" || strings.Trim(place, digits) != "" || len(place) > 2 || len(place) == 2 && place[0] > '5'
	})
}

func isOldBoolean(text string) bool {
	return len(text) <= len("yes") && slices.Contains([]string{"yes", "no", "on", "off"}, strings.ToLower(text))
}

func dropStyles(n *yaml.Node) {
	if !isOldBoolean(n.Value) {
		n.Style &= yaml.TaggedStyle
	}
	for _, item := range n.Content {
		dropStyles(item)
	}
}
