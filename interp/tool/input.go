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

// decode reads a call's input over the defaults in input, and words a mistake for the model.
func decode[T any](call Call, isOpen bool, input *T) error {
	if len(bytes.TrimSpace(call.Input)) == 0 {
		return nil
	}
	if !json.Valid(call.Input) {
		return errors.New("the input is not valid JSON; send one object")
	}
	decoder := json.NewDecoder(bytes.NewReader(call.Input))
	if !isOpen {
		decoder.DisallowUnknownFields()
	}
	err := decoder.Decode(input)
	wrong, isWrongType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case err == nil:
		return nil
	case !isWrongType:
		return errors.New(strings.TrimPrefix(err.Error(), "json: ") + "; send only the fields in the tool's schema")
	case wrong.Field == "":
		return errors.New("the input is not an object; send one with the fields in the tool's schema")
	}
	return fmt.Errorf("%s: expected %s, not %s", wrong.Field, kindName(wrong.Type.Kind()), wrong.Value)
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
