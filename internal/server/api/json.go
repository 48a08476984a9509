package api

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"reflect"
	"slices"
	"strings"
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
// or change in silence: unknown fields, a name in the wrong case, and bytes that are not UTF-8.
func decode[T any](body []byte, into *T) error {
	if !utf8.Valid(body) {
		return problemf(invalidRequest, "the body is not UTF-8, as JSON must be; send other bytes in stdin_base64, or as a file")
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
