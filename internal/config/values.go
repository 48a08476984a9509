package config

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"
)

// scalar reads a single value with parse.
func scalar[T any](target *T, parse func(text string) (T, error)) Decoder {
	return func(n *yaml.Node) (err error) {
		if isNull(n) {
			return errors.New("the value is missing: give one, or remove the line")
		}
		if n.Kind != yaml.ScalarNode {
			return errors.New(`expected a single value; put quotes around one that holds ": " or starts with a symbol`)
		}
		*target, err = parse(strings.TrimSpace(n.Value))
		return err
	}
}

// Text reads a string.
func Text[T ~string](target *T) Decoder {
	return scalar(target, func(text string) (T, error) { return T(text), nil })
}

// TextOr reads a single value into target, and anything else with other.
func TextOr(target *string, other Decoder) Decoder {
	return func(n *yaml.Node) error {
		if n.Kind == yaml.ScalarNode {
			return Text(target)(n)
		}
		return other(n)
	}
}

// Texts reads a list of strings, each of which must pass check if that is not nil.
func Texts(list *[]string, check func(string) error) Decoder {
	return List(list, func(item *string) Decoder {
		if check == nil {
			return Text(item)
		}
		return Text(item).Then(func() error { return check(*item) })
	})
}

// Variables reads a mapping of names to strings.
func Variables(target *map[string]string) Decoder {
	return Pairs(func(name string) (Decoder, error) {
		return func(n *yaml.Node) error {
			if n.Kind != yaml.ScalarNode {
				return errors.New("expected the variable's value")
			}
			if *target == nil {
				*target = make(map[string]string)
			}
			(*target)[name] = n.Value
			return nil
		}, nil
	})
}

// Bool reads true or false, in any of YAML's spellings.
func Bool(target *bool) Decoder {
	return scalar(target, func(text string) (bool, error) {
		switch strings.ToLower(text) {
		case "true", "yes", "on":
			return true, nil
		case "false", "no", "off":
			return false, nil
		}
		return false, fmt.Errorf("%q is neither true nor false", text)
	})
}

// Count reads a whole number that is not negative.
func Count[T int | int64](target *T) Decoder {
	return scalar(target, func(text string) (T, error) {
		n, err := strconv.ParseUint(strings.ReplaceAll(text, "_", ""), 10, 31)
		if err != nil {
			return 0, fmt.Errorf("%q is not a count: write digits alone, such as 1024", text)
		}
		return T(n), nil
	})
}

// Duration reads a time with a unit.
func Duration(target *time.Duration) Decoder {
	return scalar(target, func(text string) (time.Duration, error) {
		d, err := time.ParseDuration(strings.ReplaceAll(text, " ", ""))
		if err != nil || d < 0 {
			return 0, fmt.Errorf("%q is not a time: give its unit, as in 500ms, 30s or 5m", text)
		}
		return d, nil
	})
}

var sizeUnits = map[string]float64{
	"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40, "kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
}

// Size reads a number of bytes, which may have a unit.
func Size(target *int64) Decoder {
	return scalar(target, func(text string) (int64, error) {
		unit := strings.TrimLeft(text, "0123456789._")
		number, err := strconv.ParseFloat(strings.ReplaceAll(text[:len(text)-len(unit)], "_", ""), 64)
		scale, known := sizeUnits[strings.ToLower(strings.TrimSpace(unit))]
		if bytes := number * scale; err == nil && known && bytes < 1<<62 && (scale > 1 || !strings.Contains(text, ".")) {
			return int64(math.Ceil(bytes)), nil
		}
		return 0, fmt.Errorf("%q is not a size: write it as 4096, 256KiB or 1.5GiB", text)
	})
}
