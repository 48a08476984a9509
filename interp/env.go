package interp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/hostprog"
)

var defaultEnv = map[string]string{
	"HOME":  abi.HomeDir,
	"LANG":  "C.UTF-8",
	"PATH":  abi.DefaultPath,
	"SHELL": "/bin/bash",
	"USER":  abi.UserName,
}

// envPairs returns env as NAME=value, in order.
func envPairs(env map[string]string) ([]string, error) {
	var pairs []string
	for name, value := range env {
		if !hostprog.IsIdentifier(name) {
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

// envMap is the reverse of envPairs.
func envMap(pairs []string) map[string]string {
	env := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		name, value, _ := strings.Cut(pair, "=")
		env[name] = value
	}
	return env
}
