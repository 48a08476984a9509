// Package schema writes the JSON Schema of a tool's input.
package schema

import (
	"bytes"
	"encoding/json"
)

// Value describes a JSON value.
type Value struct {
	Type        string          `json:"type"`
	Description string          `json:"description,omitempty"`
	Enum        []string        `json:"enum,omitempty"`
	Default     json.RawMessage `json:"default,omitempty"`
	Minimum     *int            `json:"minimum,omitempty"`
	Maximum     *int            `json:"maximum,omitempty"`
	Items       *Value          `json:"items,omitempty"`
	Values      *Value          `json:"additionalProperties,omitempty"`
}

// Field is a member of an object.
type Field struct {
	name     string
	value    Value
	required bool
}

func field(name, kind, description string) Field {
	return Field{name: name, value: Value{Type: kind, Description: description}}
}

// String is a string, and if there are choices one of those.
func String(name, description string, choices ...string) Field {
	f := field(name, "string", description)
	f.value.Enum = choices
	return f
}

// Number is any number.
func Number(name, description string) Field { return field(name, "number", description) }

// Integer is a whole number from low to high.
func Integer(name, description string, low, high int) Field {
	f := field(name, "integer", description)
	f.value.Minimum, f.value.Maximum = &low, &high
	return f
}

// Bool is true or false.
func Bool(name, description string) Field { return field(name, "boolean", description) }

// Strings is a list of strings.
func Strings(name, description string) Field {
	f := field(name, "array", description)
	f.value.Items = &Value{Type: "string"}
	return f
}

// Variables is an object whose values are strings.
func Variables(name, description string) Field {
	f := field(name, "object", description)
	f.value.Values = &Value{Type: "string"}
	return f
}

// Required marks f as one that must be given.
func (f Field) Required() Field {
	f.required = true
	return f
}

// Default gives f a default.
func Default[T string | bool | int | int64](f Field, value T) Field {
	f.value.Default = Encode(value)
	return f
}

// Object returns the schema of an object with these fields, in this order, and if open any others.
func Object(open bool, fields ...Field) json.RawMessage {
	var properties [][]byte
	var required []string
	for _, f := range fields {
		properties = append(properties, append(append(Encode(f.name), ':'), Encode(f.value)...))
		if f.required {
			required = append(required, f.name)
		}
	}
	var others *bool
	if !open {
		others = &open
	}
	return Encode(struct {
		Type       string          `json:"type"`
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required,omitempty"`
		Others     *bool           `json:"additionalProperties,omitempty"`
	}{"object", json.RawMessage("{" + string(bytes.Join(properties, []byte(","))) + "}"), required, others})
}

// Encode returns value as one line of JSON, without HTML escapes. Its type must be one that encodes.
func Encode[T any](value T) json.RawMessage {
	var buf bytes.Buffer
	encoder := json.NewEncoder(&buf)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(err)
	}
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n"))
}
