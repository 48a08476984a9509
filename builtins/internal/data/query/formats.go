package query

import (
	"encoding/base64"
	"errors"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
)

// text is tostring.
func (m *machine) text(v value.Value) string {
	if s, ok := v.(string); ok {
		return s
	}
	return m.Order.JSON(v)
}

func (m *machine) format(input value.Value, args value.Array) value.Value {
	switch name := m.text(args[0]); name {
	case "text":
		return m.text(input)
	case "json":
		return m.Order.JSON(input)
	case "html":
		return escape(m.text(input), `<>&'"`, "&lt;", "&gt;", "&amp;", "&apos;", "&quot;")
	case "uri":
		return percentEncode(m.text(input))
	case "csv":
		return m.row(input, name, ",", func(s string) string { return `"` + escape(s, `"`, `""`) + `"` })
	case "tsv":
		return m.row(input, name, "\t", func(s string) string { return escape(s, "\t\r\n\\", `\t`, `\r`, `\n`, `\\`) })
	case "sh":
		return m.shellWords(input)
	case "base64":
		return base64.StdEncoding.EncodeToString([]byte(m.text(input)))
	case "base64d":
		return m.decodeBase64(m.text(input))
	default:
		return errors.New(name + " is not a valid format")
	}
}

// escape replaces each of the special bytes by the replacement at its index, and NUL as jq does.
func escape(s, special string, replacements ...string) string {
	b := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		switch i := strings.IndexByte(special, c); {
		case i >= 0:
			b = append(b, replacements[i]...)
		case c == 0:
			b = append(b, `\0`...)
		default:
			b = append(b, c)
		}
	}
	return string(b)
}

func percentEncode(s string) string {
	const hex = "0123456789ABCDEF"
	b := make([]byte, 0, len(s))
	for _, c := range []byte(s) {
		if c|0x20-'a' < 26 || c-'0' < 10 || strings.IndexByte("-_.!~*'()", c) >= 0 {
			b = append(b, c)
		} else {
			b = append(b, '%', hex[c>>4], hex[c&15])
		}
	}
	return string(b)
}

func (m *machine) decodeBase64(text string) value.Value {
	digits, _, _ := strings.Cut(text, "=")
	b, err := base64.RawStdEncoding.DecodeString(digits)
	if err != nil {
		return m.blame(text, "is not valid base64 data")
	}
	return value.Text(b)
}

// fields returns each scalar as text, with strings quoted and null as given. It stops at any container.
func (m *machine) fields(items value.Array, null string, quote func(string) string) []string {
	fields := make([]string, len(items))
	for i, item := range items {
		switch item := item.(type) {
		case nil:
			fields[i] = null
		case string:
			fields[i] = quote(item)
		case value.Array, value.Object:
			return fields[:i]
		default:
			fields[i] = m.Order.JSON(item)
		}
	}
	return fields
}

func (m *machine) row(input value.Value, format, separator string, quote func(string) string) value.Value {
	items, ok := input.(value.Array)
	if !ok {
		return m.blame(input, "cannot be "+format+"-formatted, only array")
	}
	fields := m.fields(items, "", quote)
	if len(fields) < len(items) {
		return m.blame(items[len(fields)], "is not valid in a csv row")
	}
	return strings.Join(fields, separator)
}

func (m *machine) shellWords(input value.Value) value.Value {
	items, ok := input.(value.Array)
	if !ok {
		items = value.Array{input}
	}
	words := m.fields(items, "null", func(s string) string { return "'" + escape(s, "'", `'\''`) + "'" })
	if len(words) < len(items) {
		return m.blame(items[len(words)], "can not be escaped for shell")
	}
	return strings.Join(words, " ")
}

func (m *machine) join(input value.Value, args value.Array) value.Value {
	items, err := m.values(input)
	if err != nil {
		return err
	}
	fields := m.fields(items, "", func(s string) string { return s })
	separator, ok := args[0].(string)
	switch {
	case !ok && args[0] != nil && len(items) > 1 && len(fields) > 0:
		return m.add(fields[0], args[0])
	case len(fields) < len(items):
		return m.add(strings.Join(append(fields, ""), separator), items[len(fields)])
	}
	return strings.Join(fields, separator)
}

func (m *machine) fromJSON(input value.Value, _ value.Array) value.Value {
	text, ok := input.(string)
	if !ok {
		return m.blame(input, "only strings can be parsed")
	}
	return orError(m.Order.Parse(text))
}

func (m *machine) toNumber(input value.Value, _ value.Array) value.Value {
	v := input
	if text, ok := input.(string); ok {
		if v = orError(m.Order.Parse(text)); isError(v) {
			return v
		}
	}
	if value.Type(v) != "number" {
		return m.blame(input, "cannot be parsed as a number")
	}
	return v
}
