package tool

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/interp/tool/internal/schema"
)

// Whether an input may have fields that its tool does not know.
const (
	closed = false
	open   = true
)

// decode reads a call's input over the defaults in input, a struct, and words a mistake for the model.
// Unlike package json it wants each name in its exact case, or "Command" could override the "command"
// that an approver saw.
func decode[T any](call Call, isOpen bool, input *T) error {
	if len(bytes.TrimSpace(call.Input)) == 0 {
		return nil
	}
	if !json.Valid(call.Input) {
		return errors.New("the input is not valid JSON; send one object")
	}
	var given map[string]json.RawMessage
	if json.Unmarshal(call.Input, &given) != nil {
		return errors.New("the input is not an object; send one with the fields in the tool's schema")
	}
	var names []string
	for field, target := range reflect.ValueOf(input).Elem().Fields() {
		name := field.Tag.Get("json")
		names = append(names, name)
		if value, found := given[name]; found {
			delete(given, name)
			if wrong, is := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(value, target.Addr().Interface())); is {
				return fmt.Errorf("%s: expected %s, not %s", name, kindName(wrong.Type.Kind()), wrong.Value)
			}
		}
	}
	if !isOpen && len(given) > 0 {
		return fmt.Errorf("unknown field %q; the fields are %s", sortedKeys(given)[0], strings.Join(names, ", "))
	}
	return nil
}

func kindName(kind reflect.Kind) string {
	switch kind {
	case reflect.Int:
		return "a whole number"
	case reflect.Float64:
		return "a number"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Map:
		return "an object"
	}
	return "a string"
}

var errNoCommand = errors.New("command is required: give the command to run")

// duration converts a positive count of units, however large or small.
func duration(count float64, unit time.Duration) time.Duration {
	return time.Duration(min(max(count*float64(unit), float64(time.Millisecond)), 1<<62))
}

// answer is the Result of a dialect whose text is its JSON.
func answer[T any](value T, isError bool) Result {
	encoded := schema.Encode(value)
	return Result{Text: string(encoded), JSON: encoded, IsError: isError}
}

// joinLines joins the parts that are not empty, each from the start of a line.
func joinLines(parts ...string) (text string) {
	for _, part := range parts {
		if part != "" && text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += part
	}
	return text
}
