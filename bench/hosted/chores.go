package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// agent does chores one at a time. It has a shell that stays in memory from start to end, and others
// that it uses so seldom that they leave memory in between.
type agent struct {
	client
	calls  []trial
	shells [1 + seldomShells]shell
	turns  int
}

const seldomShells = 8

// chore is something that agents do with a shell. n makes its data differ from the last time's.
type chore struct {
	name string
	do   func(a *agent, ctx context.Context, s shell, n string) error
}

// The number of chores is prime, so that each meets every agent and every shell.
var chores = []chore{
	{"reads", (*agent).read},
	{"write", prints(`mkdir -p work; seq $1 $(($1 + 4999)) > work/numbers; last=$1; head -n 1 work/numbers`)},
	{"pipeline", prints(`seq 20000 | sort -rn | uniq | tr -d 0 | gzip | gunzip | head -n 5 > /dev/null; cat <(echo $1) | tee /tmp/last`)},
	{"awk", prints(`seq $1 $(($1 + 999)) | awk '{ seen[$1]++ } NR == 1 { print }'`)},
	{"jq", prints(`echo "{\"steps\": [$1, -1]}" | jq '.steps | max'`)},
	{"git", prints(`echo - > /tmp/old; echo $1 > /tmp/new; git diff --no-index /tmp/old /tmp/new | sed -n '$s/^+//p'`)},
	{"background", prints(`{ sleep 0.3; echo $1 > /tmp/late; } > /dev/null 2>&1 & echo $1 & wait $!`)},
	{"timeout", stops(`sleep 60 | cat & while :; do :; done`, 20, exitTimedOut)},
	{"memory limit", stops(`awk 'BEGIN { s = sprintf("%1000000s", ""); s = s s s s s s s s; print length(`+strings.Repeat("s ", 100)+`) }'`, 0, exitLimit)},
	{"hang-up", (*agent).hangUp},
	{"events", (*agent).stream},
	{"job", (*agent).job},
	{"files", (*agent).files},
	{"fork", (*agent).fork},
	{"mcp", (*agent).mcp},
	{"new shell", func(a *agent, ctx context.Context, _ shell, n string) error {
		return a.inNewShell(ctx, func(s shell) error { return prints(`echo $1 > f; cat f`)(a, ctx, s, n) })
	}},
	{"abandoned shell", func(a *agent, ctx context.Context, _ shell, n string) error {
		s, err := a.create(ctx)
		if err != nil {
			return err
		}
		return prints(`echo $1 | tee f`)(a, ctx, s, n)
	}},
}

// do does the nth chore of the soak.
func (a *agent) do(ctx context.Context, n int) (err error) {
	s := &a.shells[a.turns%2*(1+a.turns/2%seldomShells)]
	if a.turns++; *s == "" {
		*s, err = a.create(ctx)
	}
	c := chores[n%len(chores)]
	if err == nil {
		err = c.do(a, ctx, *s, strconv.Itoa(n))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.name, err)
	}
	return nil
}

// prints is the chore of a script that must print its argument.
func prints(script string) func(*agent, context.Context, shell, string) error {
	return func(a *agent, ctx context.Context, s shell, n string) error {
		return a.try(ctx, s, newTrial(runRequest{Script: script, Args: []string{n}}, n+"\n"), new(bytes.Buffer))
	}
}

// stops is the chore of a script that must run into a limit.
func stops(script string, timeoutMS, status int) func(*agent, context.Context, shell, string) error {
	return func(a *agent, ctx context.Context, s shell, _ string) error {
		result, err := a.run(ctx, s, runRequest{Script: script, TimeoutMS: timeoutMS})
		if err == nil && result.ExitCode != status {
			err = fmt.Errorf("status %d, not %d: %s", result.ExitCode, status, result.Stderr)
		}
		return err
	}
}

// ask makes a request whose reply must hold want.
func (a *agent) ask(ctx context.Context, method string, s shell, route, body, want string, header ...string) ([]byte, error) {
	reply, err := a.call(ctx, method, string(s)+route, []byte(body), header...)
	if err == nil && !bytes.Contains(reply, []byte(want)) {
		err = fmt.Errorf("%s %s gave %.300q, which lacks %q", method, route, reply, want)
	}
	return reply, err
}

func (a *agent) read(ctx context.Context, s shell, _ string) error {
	for _, t := range a.calls {
		if err := a.try(ctx, s, t, new(bytes.Buffer)); err != nil {
			return err
		}
	}
	return nil
}

func (a *agent) hangUp(ctx context.Context, s shell, n string) error {
	brief, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	if _, err := a.run(brief, s, runRequest{Script: "sleep 600 | cat"}); !errors.Is(err, context.DeadlineExceeded) {
		return errors.Join(errors.New("the run ended before the client hung up"), err)
	}
	return prints("echo $1")(a, ctx, s, n)
}

func (a *agent) stream(ctx context.Context, s shell, n string) error {
	_, err := a.ask(ctx, http.MethodPost, s, "/run", `{"script": "seq 3000; sleep 0.02; echo end`+n+` >&2"}`, "end"+n, "Accept", "text/event-stream")
	return err
}

// job uses the shell that stays in memory anyway, since a job's result keeps one there.
func (a *agent) job(ctx context.Context, _ shell, _ string) error {
	s := a.shells[0]
	var job struct{ ID string }
	reply, err := a.ask(ctx, http.MethodPost, s, "/jobs", `{"script": "seq 100; sleep 600"}`, "running")
	if err == nil {
		err = json.Unmarshal(reply, &job)
	}
	if err == nil {
		_, err = a.ask(ctx, http.MethodGet, s, "/jobs/"+job.ID, "", "running")
	}
	if err == nil {
		_, err = a.ask(ctx, http.MethodDelete, s, "/jobs/"+job.ID, "", "cancel")
	}
	return err
}

// files sends a file in, out and in again as a tar, and then reads it and the patch.
func (a *agent) files(ctx context.Context, s shell, n string) error {
	var archive []byte
	content := strings.Repeat("line "+n+"\n", 2000)
	_, err := a.ask(ctx, http.MethodPut, s, "/files/workspace/in/f", content, "")
	if err == nil {
		archive, err = a.ask(ctx, http.MethodGet, s, "/tar/workspace/in", "", content)
	}
	if err == nil {
		_, err = a.ask(ctx, http.MethodPut, s, "/tar/workspace/out", string(archive), "")
	}
	if err == nil {
		_, err = a.ask(ctx, http.MethodGet, s, "/files/workspace/out/f", "", content)
	}
	if err == nil {
		_, err = a.ask(ctx, http.MethodGet, s, "/patch", "", "+line "+n)
	}
	return err
}

func (a *agent) fork(ctx context.Context, s shell, n string) error {
	if err := prints("mark=$1; echo $1 | tee ~/mark")(a, ctx, s, n); err != nil {
		return err
	}
	fork, err := a.newShell(ctx, string(s)+"/fork")
	if err != nil {
		return err
	}
	_, err = a.ask(ctx, http.MethodPost, fork, "/run", `{"script": "echo $mark:$(cat ~/mark)"}`, n+":"+n, "Idempotency-Key", n)
	return errors.Join(err, a.remove(ctx, fork))
}

func (a *agent) mcp(ctx context.Context, s shell, n string) error {
	_, err := a.ask(ctx, http.MethodPost, "", "/mcp?shell="+strings.TrimPrefix(string(s), shellsPath+"/"),
		`{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "bash", "arguments": {"command": "echo end`+n+`"}}}`,
		"end"+n, "Accept", "application/json, text/event-stream")
	return err
}
