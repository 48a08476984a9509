package data

import (
	"encoding/json"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/nacre-sh/nacre/builtins/internal/data/value"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// yamlInputs reads the documents of yq's files.
type yamlInputs struct {
	converter
	p       *command.Proc
	files   []string
	current *command.Reader
	decoder *yaml.Decoder
	name    string
	count   int // of the documents read
}

func (in *yamlInputs) Position() (name string, lines int) { return in.name, in.count }

func (in *yamlInputs) Next() (value.Value, error) {
	for {
		if in.current == nil {
			if err := in.open(); err != nil {
				return nil, err
			}
		}
		var document yaml.Node
		err := in.decoder.Decode(&document)
		if err == io.EOF {
			in.current.Close()
			in.current = nil
			continue
		}
		var v value.Value
		if in.count++; err == nil {
			v, err = in.document(&document)
		}
		if err != nil {
			in.current, in.files = nil, nil
			return nil, command.Exitf(1, "%s: %s", in.name, strings.TrimPrefix(err.Error(), "yaml: "))
		}
		return v, nil
	}
}

func (in *yamlInputs) open() (err error) {
	if len(in.files) == 0 {
		return io.EOF
	}
	file := in.files[0]
	in.files, in.name = in.files[1:], displayName(file)
	if in.current, err = in.p.OpenInput(file); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	in.decoder = yaml.NewDecoder(in.current)
	return nil
}

// maxAliased bounds how many values the aliases of a document may stand for. They share memory,
// but printing or walking them takes time for each.
const maxAliased = 10_000_000

// converter makes values of YAML nodes.
type converter struct {
	order  *value.Order
	likeGo bool

	anchors         map[*yaml.Node]anchored
	values, aliased int // counts of all values so far, and of those that aliases stand for
	// sources holds the node that each container of the document came from, if likeGo.
	sources map[uintptr]source
}

type anchored struct {
	value value.Value
	size  int
}

// source keeps the value too, so that its address stays its own.
type source struct {
	value value.Value
	node  *yaml.Node
}

func (c *converter) document(n *yaml.Node) (value.Value, error) {
	c.anchors, c.sources, c.aliased = map[*yaml.Node]anchored{}, map[uintptr]source{}, 0
	v, err := c.convert(n.Content[0])
	c.remember(v, n)
	return v, err
}

// addressOf returns zero for what is not a container, or is an empty array.
func addressOf(v value.Value) uintptr {
	switch v := v.(type) {
	case value.Object:
		return value.Address(v)
	case value.Array:
		if len(v) > 0 {
			return value.Address(v)
		}
	}
	return 0
}

func (c *converter) remember(v value.Value, n *yaml.Node) {
	if address := addressOf(v); c.likeGo && address != 0 {
		c.sources[address] = source{v, n}
	}
}

// sourceOf returns the node that v came from, or nil.
func (c *converter) sourceOf(v value.Value) *yaml.Node {
	s := c.sources[addressOf(v)]
	whole, _ := s.value.(value.Array)
	if part, _ := v.(value.Array); len(part) != len(whole) {
		return nil
	}
	return s.node
}

func (c *converter) convert(n *yaml.Node) (v value.Value, err error) {
	before := c.values
	c.values++
	switch n.Kind {
	case yaml.AliasNode:
		return c.alias(n)
	case yaml.SequenceNode:
		v, err = c.sequence(n)
	case yaml.MappingNode:
		v, err = c.mapping(n)
	default:
		v = c.scalar(n)
	}
	if c.remember(v, n); n.Anchor != "" {
		c.anchors[n] = anchored{v, c.values - before}
	}
	return v, err
}

func (c *converter) alias(n *yaml.Node) (value.Value, error) {
	target, complete := c.anchors[n.Alias]
	if !complete {
		return nil, fmt.Errorf("line %d: the alias *%s is inside its own anchor, or in another document", n.Line, n.Value)
	}
	if c.values, c.aliased = c.values+target.size, c.aliased+target.size; c.aliased > maxAliased {
		return nil, fmt.Errorf("line %d: aliases expand to more than %d values", n.Line, maxAliased)
	}
	return target.value, nil
}

func (c *converter) sequence(n *yaml.Node) (items value.Array, err error) {
	items = make(value.Array, len(n.Content))
	for i, item := range n.Content {
		if items[i], err = c.convert(item); err != nil {
			return nil, err
		}
	}
	return items, nil
}

// mapping puts the keys that "<<" brings first, and lets the mapping's own override them.
func (c *converter) mapping(n *yaml.Node) (value.Object, error) {
	pairs, err := c.sequence(n)
	if err != nil {
		return nil, err
	}
	object := c.order.New()
	for i := 0; i < len(pairs); i += 2 {
		if n.Content[i].Tag == mergeTag && !mergeInto(&object, pairs[i+1]) {
			return nil, fmt.Errorf("line %d: << needs a mapping, or a list of them", n.Content[i].Line)
		}
	}
	for i := 0; i < len(pairs); i += 2 {
		key, isString := pairs[i].(string)
		if !isString {
			key = c.order.JSON(pairs[i])
		}
		if n.Content[i].Tag != mergeTag {
			object.Set(key, pairs[i+1])
		}
	}
	return object.Done(), nil
}

const mergeTag = "!!merge"

// mergeInto merges a mapping, or a list of them of which the earlier win.
func mergeInto(object *value.Builder, merged value.Value) bool {
	list, ok := merged.(value.Array)
	if !ok {
		list = value.Array{merged}
	}
	for _, item := range slices.Backward(list) {
		mapping, ok := item.(value.Object)
		if !ok {
			return false
		}
		object.Merge(mapping)
	}
	return true
}

// scalar follows YAML 1.2, in which yes, no and dates are strings.
func (c *converter) scalar(n *yaml.Node) value.Value {
	switch tag := n.ShortTag(); {
	case tag == "!!null":
		return nil
	case tag == "!!bool":
		return strings.EqualFold(n.Value, "true")
	case tag != "!!int" && tag != "!!float" || strings.Contains(n.Value, "_") && !c.likeGo:
		return n.Value
	}
	base := 0
	if c.likeGo && strings.Trim(n.Value, "+-0123456789") == "" {
		base = 10 // a leading zero does not make it octal
	}
	if whole, ok := new(big.Int).SetString(n.Value, base); ok {
		return value.Integer(whole)
	}
	if _, ok := value.ParseNumber([]byte(n.Value)); ok && c.likeGo {
		return json.Number(n.Value) // version 1.10 is not version 1.1
	}
	var f float64
	if n.Decode(&f) != nil {
		return n.Value
	}
	return f
}
