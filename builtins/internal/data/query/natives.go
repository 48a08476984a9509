package query

import (
	"errors"
	"math"
	"time"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/timefmt"
)

// machine is the state that a program's builtins share.
type machine struct {
	Environment
	patterns map[patternKey]*pattern
}

// native is a builtin written in Go. As gojq has it, an error is returned in place of the result.
type native struct {
	name  string
	arity int
	run   func(m *machine, input value.Value, args value.Array) value.Value
}

var natives = [...]native{
	{"+", 2, func(m *machine, _ value.Value, args value.Array) value.Value { return m.add(args[0], args[1]) }},
	{"-", 2, func(m *machine, _ value.Value, args value.Array) value.Value { return m.subtract(args[0], args[1]) }},
	{"*", 2, func(m *machine, _ value.Value, args value.Array) value.Value { return m.multiply(args[0], args[1]) }},
	{"/", 2, func(m *machine, _ value.Value, args value.Array) value.Value { return m.divide(args[0], args[1]) }},
	{"%", 2, func(m *machine, _ value.Value, args value.Array) value.Value { return m.remainder(args[0], args[1]) }},
	{"_negate", 0, (*machine).negate},
	{"add", 0, (*machine).sum},

	{"_key", 1, (*machine).checkKey},
	{"_sliceable", 2, (*machine).checkSlice},
	{"_is_array", 0, (*machine).isArray},
	{"_is_container", 0, (*machine).isContainer},
	{"_measurable", 0, (*machine).checkLength},
	{"_expect", 2, (*machine).expect},
	{"_expect_arrays", 1, (*machine).expectArrays},
	{"_expect_alike", 1, (*machine).expectAlike},

	{"_object", 0, (*machine).fromPairs},
	{"keys", 0, (*machine).sortedKeys},
	{"keys_unsorted", 0, (*machine).keys},
	{"has", 1, (*machine).has},
	{"to_entries", 0, (*machine).toEntries},
	{"from_entries", 0, (*machine).fromEntries},
	{"flatten", 0, (*machine).flatten},
	{"flatten", 1, (*machine).flatten},

	{"_draft", 0, (*machine).newDraft},
	{"_draft_assign", 4, (*machine).draftAssign},
	{"_draft_open", 1, (*machine).draftOpen},
	{"_draft_get", 2, (*machine).draftGet},
	{"_draft_set", 2, (*machine).draftSet},
	{"_draft_drop", 2, (*machine).draftDrop},
	{"_draft_close", 1, (*machine).draftClose},
	{"setpath", 2, (*machine).setPath},
	{"delpaths", 1, (*machine).deletePaths},

	{"format", 1, (*machine).format},
	{"join", 1, (*machine).join},
	{"fromjson", 0, (*machine).fromJSON},
	{"tonumber", 0, (*machine).toNumber},

	{"_pattern", 1, (*machine).patternAndFlags},
	{"test", 2, (*machine).test},
	{"_matches", 2, (*machine).matches},
	{"_cut", 2, (*machine).cut},
	{"_weave", 1, (*machine).weave},

	{"_format_local", 1, (*machine).formatLocal},
	{"debug", 0, (*machine).debug},
	{"stderr", 0, (*machine).stderr},
	{"input_filename", 0, (*machine).inputFilename},
	{"input_line_number", 0, (*machine).inputLineNumber},
}

// orError turns a result in Go's convention into one in gojq's.
func orError[T any](result T, err error) value.Value {
	if err != nil {
		return err
	}
	return result
}

// checkKey returns the key with which gojq gives what jq would for input[args[0]].
func (m *machine) checkKey(input value.Value, args value.Array) value.Value {
	key, subject := args[0], value.Type(input)
	switch kind := value.Type(key); {
	case kind == "string" && (subject == "object" || subject == "null"):
	case kind == "number" && (subject == "array" || subject == "null"):
		if f, _ := value.Float(key); f != math.Trunc(f) {
			return math.MaxInt // no element has a fraction for its index
		}
	case kind == "array" && subject == "array":
	case kind == "object" && subject != "object" && subject != "number" && subject != "boolean":
	default:
		return cannotIndex(input, key)
	}
	return key
}

func (m *machine) checkSlice(input value.Value, bounds value.Array) value.Value {
	switch input.(type) {
	case nil:
		return nil
	case value.Array, string:
	default:
		return cannotIndex(input, value.Object{})
	}
	for _, bound := range bounds {
		if bound != nil && value.Type(bound) != "number" {
			return errors.New("Start and end indices of an " + value.Type(input) + " slice must be numbers")
		}
	}
	return input
}

// isArray tells an array from an object, and fails for anything else.
func (m *machine) isArray(input value.Value, _ value.Array) value.Value {
	switch input.(type) {
	case value.Array:
		return true
	case value.Object:
		return false
	}
	return m.cannotIterate(input)
}

func (m *machine) isContainer(input value.Value, _ value.Array) value.Value {
	switch input.(type) {
	case value.Array, value.Object:
		return true
	}
	return false
}

func (m *machine) checkLength(input value.Value, _ value.Array) value.Value {
	if _, ok := input.(bool); ok {
		return m.blame(input, "has no length")
	}
	return input
}

// expect passes on an input of the type args[0], and otherwise makes the complaint args[1].
func (m *machine) expect(input value.Value, args value.Array) value.Value {
	if value.Type(input) != args[0] {
		return m.blame(input, m.text(args[1]))
	}
	return input
}

func (m *machine) expectArrays(input value.Value, args value.Array) value.Value {
	if value.Type(input) != "array" {
		return m.blameBoth(input, args[0], "cannot be sorted, as they are not both arrays")
	}
	return input
}

func (m *machine) expectAlike(input value.Value, args value.Array) value.Value {
	if value.Type(input) != value.Type(args[0]) {
		return m.blameBoth(input, args[0], "cannot have their containment checked")
	}
	return input
}

func (m *machine) formatLocal(input value.Value, args value.Array) value.Value {
	seconds, ok := value.Float(input)
	if !ok {
		return errors.New("localtime() requires numeric inputs")
	}
	return timefmt.Format(m.text(args[0]), time.Unix(int64(math.Floor(seconds)), 0).In(m.Zone()))
}

func (m *machine) debug(input value.Value, _ value.Array) value.Value {
	m.Stderr(m.Order.JSON(value.Array{"DEBUG:", input}) + "\n")
	return input
}

func (m *machine) stderr(input value.Value, _ value.Array) value.Value {
	m.Stderr(m.Order.JSON(input))
	return input
}

func (m *machine) inputFilename(value.Value, value.Array) value.Value {
	if name, _ := m.Inputs.Position(); name != "" {
		return value.Text([]byte(name))
	}
	return nil
}

func (m *machine) inputLineNumber(value.Value, value.Array) value.Value {
	_, lines := m.Inputs.Position()
	return lines
}
