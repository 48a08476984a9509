package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/vfs"
)

// answer is what the contenders must agree on.
type answer struct {
	stdout string
	status int
}

// contender runs one workload once, and says how long that took.
type contender func() (answer, time.Duration, error)

func timed(run func() (answer, error)) contender {
	return func() (answer, time.Duration, error) {
		start := time.Now()
		got, err := run()
		return got, time.Since(start), err
	}
}

func shellOver(root, dir string) interp.ShellConfig {
	return interp.ShellConfig{Mounts: []vfs.Mount{{Path: root, HostDir: root}}, Dir: dir}
}

func inShell(ctx context.Context, shell *interp.Shell, script string) contender {
	return timed(func() (answer, error) {
		result, err := shell.Run(ctx, interp.Request{Script: script})
		return answer{string(result.Stdout), result.ExitCode}, err
	})
}

var hostEnv = []string{"PATH=" + os.Getenv("PATH"), "LC_ALL=C.UTF-8", "TZ=UTC"}

// onHost starts a process, and collects both of its streams as an agent's tool would.
func onHost(dir string, args ...string) contender { return onHostWith(nil, dir, args...) }

func onHostWith(env []string, dir string, args ...string) contender {
	program, lookErr := exec.LookPath(args[0])
	env = slices.Concat(hostEnv, env)
	return timed(func() (answer, error) {
		if lookErr != nil {
			return answer{}, lookErr
		}
		cmd := &exec.Cmd{Path: program, Args: args, Dir: dir, Env: env}
		stdout, err := cmd.Output()
		if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
			return answer{}, err
		}
		return answer{string(stdout), cmd.ProcessState.ExitCode()}, nil
	})
}

// bareCommand returns the arguments of a script that is one command and needs no shell, or else nil.
func bareCommand(script string) []string {
	var words []*syntax.Word
	for word, err := range syntax.NewParser().WordsSeq(strings.NewReader(script)) {
		if err != nil || !isLiteral(word) {
			return nil
		}
		words = append(words, word)
	}
	args, err := expand.Fields(nil, words...)
	if err != nil {
		return nil
	}
	return args
}

func isLiteral(word *syntax.Word) bool {
	for _, part := range word.Parts {
		switch part := part.(type) {
		case *syntax.SglQuoted:
		case *syntax.Lit:
			if strings.ContainsAny(part.Value, "*?[{~") {
				return false
			}
		default:
			return false
		}
	}
	return true
}
