package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

// connections is shared by every client, and keeps one for each caller. It uses no proxy.
var connections = &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 1024}, Timeout: 5 * time.Minute}

// client calls a server as one tenant.
type client struct{ url, token string }

// statusError is a reply that is not a success.
type statusError struct {
	status int
	body   string
}

func (e *statusError) Error() string { return fmt.Sprintf("status %d: %.300s", e.status, e.body) }

// send makes a request, and puts the reply's body in reply. header holds names and values in turn.
func (c client) send(ctx context.Context, method, path string, body []byte, reply *bytes.Buffer, header ...string) (http.Header, error) {
	request, err := http.NewRequestWithContext(ctx, method, c.url+path, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := connections.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply.Reset()
	if _, err = io.Copy(reply, response.Body); err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = &statusError{response.StatusCode, reply.String()}
	}
	return response.Header, err
}

// call is send for a caller that is in no hurry.
func (c client) call(ctx context.Context, method, path string, body []byte, header ...string) ([]byte, error) {
	var reply bytes.Buffer
	_, err := c.send(ctx, method, path, body, &reply, header...)
	return reply.Bytes(), err
}

// shell is the path of a shell.
type shell string

const shellsPath = "/v1/shells"

func (c client) create(ctx context.Context) (shell, error) { return c.newShell(ctx, shellsPath) }

func (c client) remove(ctx context.Context, s shell) error {
	_, err := c.call(ctx, http.MethodDelete, string(s), nil)
	return err
}

func (c client) inNewShell(ctx context.Context, use func(shell) error) error {
	s, err := c.create(ctx)
	if err != nil {
		return err
	}
	return errors.Join(use(s), c.remove(ctx, s))
}

func (c client) newShell(ctx context.Context, path string) (shell, error) {
	var made struct{ ID string }
	reply, err := c.call(ctx, http.MethodPost, path, nil)
	if err == nil {
		err = json.Unmarshal(reply, &made)
	}
	return shell(shellsPath + "/" + made.ID), err
}

type runRequest struct {
	Script    string   `json:"script"`
	Args      []string `json:"args,omitempty"`
	TimeoutMS int      `json:"timeout_ms,omitempty"`
}

type runResult struct {
	Stdout   string `json:"stdout"`
	Stderr   string `json:"stderr"`
	ExitCode int    `json:"exit_code"`
}

func encode[T any](value T) []byte {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it is only strings and numbers
	return bytes.TrimSpace(text.Bytes())
}

func (c client) run(ctx context.Context, s shell, request runRequest) (result runResult, err error) {
	reply, err := c.call(ctx, http.MethodPost, string(s)+"/run", encode(request))
	if err == nil {
		err = json.Unmarshal(reply, &result)
	}
	return result, err
}

// trial is a run and what it must print.
type trial struct {
	body   []byte
	stdout string
	// field is that output as JSON usually has it. Finding it spares the processor, which the
	// load shares with the server, the decoding of a reply.
	field []byte
}

func newTrial(request runRequest, stdout string) trial {
	return trial{encode(request), stdout, append([]byte(`"stdout":`), encode(stdout)...)}
}

// try makes the run, and fails unless it succeeds with the right output.
func (c client) try(ctx context.Context, s shell, t trial, reply *bytes.Buffer) error {
	if _, err := c.send(ctx, http.MethodPost, string(s)+"/run", t.body, reply); err != nil {
		return err
	}
	return t.check(reply.Bytes())
}

func (t trial) check(reply []byte) error {
	if bytes.Contains(reply, t.field) && bytes.Contains(reply, []byte(`"exit_code":0`)) {
		return nil
	}
	var got runResult
	if err := json.Unmarshal(reply, &got); err != nil {
		return err
	}
	if got.ExitCode != 0 || got.Stdout != t.stdout {
		return fmt.Errorf("%s gave status %d and %.200q, not %.200q: %s", t.body, got.ExitCode, got.Stdout, t.stdout, got.Stderr)
	}
	return nil
}
