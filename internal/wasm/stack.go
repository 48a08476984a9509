package wasm

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/tetratelabs/wazero/api"
)

const (
	// freeStack is the stack that baseFootprint covers, and that a warm instance may keep.
	freeStack = 256 << 10
	// A stack that has grown past maxStack has overflowed. wazero doubles it, from 10 KiB.
	maxStack = 24 << 20
)

// callStack is an exported function with the stack that wazero runs it on. That stack is host
// memory, which wazero lets grow to 100 MB, and neither reports nor can be told to bound.
//
// So it is read by reflection at each yield. The alternative, a count kept by the guest, slows
// every call and can only guess at the size of a frame. The meter charges a call by the size of
// its function, so the stack grows little between two yields.
type callStack struct {
	function api.Function
	memory   reflect.Value
	paid     int64
}

func newCallStack(module api.Module, export string) (*callStack, error) {
	function := module.ExportedFunction(export)
	if function == nil {
		return nil, fmt.Errorf("the module does not export %s", export)
	}
	s := &callStack{function: function, paid: freeStack}
	if engine := reflect.Indirect(reflect.ValueOf(function)); engine.Kind() == reflect.Struct {
		s.memory = engine.FieldByName("stack")
	}
	if s.memory.Kind() != reflect.Slice {
		return nil, errors.New("the size of the call stack cannot be read")
	}
	return s, nil
}

// size is in bytes. The interpreter, which runs where there is no compiler, has a stack of words.
func (s *callStack) size() int64 { return int64(s.memory.Cap()) * int64(s.memory.Type().Elem().Size()) }

func (s *callStack) grown() bool { return s.size() > freeStack }

// account charges p four times the stack's growth: the smaller stacks that it has left behind are as
// large again, and Go's collector lets the heap double before it frees them.
func (s *callStack) account(p Process) error {
	size := s.size()
	if size > s.paid {
		p.Charge(4 * (size - s.paid))
		s.paid = size
	}
	if size > maxStack {
		return ErrStackOverflow
	}
	return nil
}
