package config

import "reflect"

// provided holds a func(*T) Decoder for each type T. It changes only while packages are initialized.
var provided = make(map[reflect.Type]any)

// Provide lets a public package's type be read within another file, without exporting its keys.
// Call it from an init function.
func Provide[T any](keys func(*T) Decoder) { provided[reflect.TypeFor[T]()] = keys }

// Of reads a value of a type that has been provided.
func Of[T any](target *T) Decoder {
	return provided[reflect.TypeFor[T]()].(func(*T) Decoder)(target)
}
