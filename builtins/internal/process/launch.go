package process

import (
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// ownFailure is the status of a command that runs another, when it is the one that fails.
const ownFailure = 125

// become replaces the process with the command in its operands. If that cannot be run, the error
// is "DOING NAME: ERROR".
func become(p *command.Proc, doing string, quote func(string) string) error {
	if err := p.Exec(&abi.Command{Args: p.Args, Env: p.Env}); err != nil {
		return command.Exitf(command.SpawnStatus(err), "%s%s: %v", doing, quote(p.Args[0]), command.SpawnError(err))
	}
	return nil
}

// setEnv returns env with pair, which is NAME=value, in the place of any other value of NAME.
func setEnv(env []string, pair string) []string {
	for i, old := range env {
		if envName(old) == envName(pair) {
			env[i] = pair
			return env
		}
	}
	return append(env, pair)
}

func envName(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return name
}
