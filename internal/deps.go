//go:build deps

// Package internal pins modules that packages still being written will import.
package internal

import (
	_ "github.com/bmatcuk/doublestar/v4"
	_ "github.com/dlclark/regexp2/v2"
	_ "github.com/itchyny/gojq"
	_ "github.com/spf13/afero"
	_ "github.com/spf13/cobra"
	_ "github.com/tetratelabs/wazero"
	_ "go.uber.org/goleak"
	_ "go.yaml.in/yaml/v3"
	_ "golang.org/x/sys/unix"
	_ "golang.org/x/term"
	_ "mvdan.cc/sh/v3/interp"
	_ "pgregory.net/rapid"
)
