package interp

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
)

var defaultEnv = map[string]string{
	"HOME":  abi.HomeDir,
	"LANG":  "C.UTF-8",
	"PATH":  abi.DefaultPath,
	"SHELL": "/bin/bash",
	"USER":  abi.UserName,
}

// firstEnv returns the environment of a new Shell.
func firstEnv(extra map[string]string) ([]string, error) {
	env := maps.Clone(defaultEnv)
	maps.Copy(env, extra)
	return envPairs(env)
}

// envPairs returns env as NAME=value, in order.
func envPairs(env map[string]string) ([]string, error) {
	var pairs []string
	for name, value := range env {
		if !isIdentifier(name) {
			return nil, fmt.Errorf("variable name %q: use letters, digits and underscores, and no digit first", name)
		}
		if strings.Contains(value, "\x00") {
			return nil, fmt.Errorf("variable %s holds a NUL byte, which a shell cannot: pass it as input instead", name)
		}
		pairs = append(pairs, name+"="+value)
	}
	slices.Sort(pairs)
	return pairs, nil
}

func isIdentifier(name string) bool {
	for i, c := range []byte(name) {
		letter := c == '_' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z'
		if !letter && (i == 0 || c < '0' || c > '9') {
			return false
		}
	}
	return name != ""
}
