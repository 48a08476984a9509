package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// encode returns a value as a line of JSON.
func encode[T any](value T) []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err) // every type that is sent can be encoded
	}
	return line.Bytes()
}

// decode reads a body into a struct. Unlike package json it refuses what it would otherwise drop
// or change in silence: unknown fields, a name in the wrong case, bytes that are not UTF-8,
// and half of a surrogate pair.
func decode[T any](body []byte, into *T) error {
	if !utf8.Valid(body) || hasLoneSurrogate(body) {
		return problemf(invalidRequest, "the body has text that is not Unicode in UTF-8; send other bytes in stdin_base64, or as a file")
	}
	var given map[string]json.RawMessage
	if body = bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))); len(body) == 0 {
		return nil
	} else if err := json.Unmarshal(body, &given); err != nil {
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			return problemf(invalidRequest, "the body is not JSON: %v, at byte %d; send one object", syntax, syntax.Offset)
		}
		return problemf(invalidRequest, "the body is not a JSON object; send one")
	}
	var names []string
	for field, target := range reflect.ValueOf(into).Elem().Fields() {
		name := field.Tag.Get("json")
		if value, found := given[name]; found && json.Unmarshal(value, target.Addr().Interface()) != nil {
			return problemf(invalidRequest, "%s must be %s", name, field.Tag.Get("is"))
		}
		delete(given, name)
		names = append(names, name)
	}
	switch {
	case len(given) == 0:
		return nil
	case len(names) == 0:
		return problemf(invalidRequest, "unknown field %.100q; this route takes none", slices.Min(slices.Collect(maps.Keys(given))))
	}
	return problemf(invalidRequest, "unknown field %.100q; the fields are %s", slices.Min(slices.Collect(maps.Keys(given))), strings.Join(names, ", "))
}

// hasLoneSurrogate finds an escape such as \udcff, which is how Python writes a byte that it could not decode.
func hasLoneSurrogate(text []byte) bool {
	for found := true; found; {
		_, text, found = bytes.Cut(text, []byte(`\`))
		skip := 1
		if first := escapedUnit(text); utf16.IsSurrogate(first) {
			rest, paired := bytes.CutPrefix(text[len("uD800"):], []byte(`\`))
			if !paired || utf16.DecodeRune(first, escapedUnit(rest)) == utf8.RuneError {
				return true
			}
			skip = len(`uD800\uDC00`)
		}
		text = text[min(skip, len(text)):]
	}
	return false
}

// escapedUnit reads what follows a backslash, and returns 0 unless that is "u" and four digits.
func escapedUnit(text []byte) rune {
	if len(text) < len("uD800") || text[0] != 'u' {
		return 0
	}
	unit, _ := strconv.ParseUint(string(text[1:5]), 16, 16) // 0 after an error
	return rune(unit)
}
