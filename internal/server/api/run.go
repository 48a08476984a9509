package api

import (
	"bytes"
	"cmp"
	"errors"
	"math"
	"net/http"
	"strings"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/server/fleet"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/policy"
)

type runJSON struct {
	Script      *string           `json:"script" is:"a string"`
	Args        []string          `json:"args" is:"a list of strings"`
	Env         map[string]string `json:"env" is:"an object of strings"`
	Cwd         string            `json:"cwd" is:"a string"`
	Stdin       *string           `json:"stdin" is:"a string"`
	StdinBase64 []byte            `json:"stdin_base64" is:"a string in base64, with padding"`
	TimeoutMS   uint64            `json:"timeout_ms" is:"a whole number of milliseconds"`
}

var errNoScript = problemf(invalidRequest, `there is no script; send a body such as {"script": "ls"}`)

func timeout(ms uint64) time.Duration {
	return time.Duration(min(ms, math.MaxInt64/uint64(time.Millisecond))) * time.Millisecond
}

func (c *call) runRequest() (interp.Request, error) {
	var in runJSON
	switch err := decode(c.body, &in); {
	case err != nil:
		return interp.Request{}, err
	case in.Script == nil:
		return interp.Request{}, errNoScript
	case in.Stdin != nil && in.StdinBase64 != nil:
		return interp.Request{}, problemf(invalidRequest, "there is both stdin and stdin_base64; give one")
	}
	request := interp.Request{
		Script: *in.Script, Args: in.Args, Env: in.Env, Dir: in.Cwd, Timeout: cmp.Or(timeout(in.TimeoutMS), c.tenant().DefaultTimeout()),
	}
	if in.Stdin != nil {
		request.Stdin = strings.NewReader(*in.Stdin)
	} else if in.StdinBase64 != nil {
		request.Stdin = bytes.NewReader(in.StdinBase64)
	}
	return request, nil
}

func run(c *call) error {
	done, err := c.share.Run(c.ctx)
	if err != nil {
		return err
	}
	defer done()
	hold, err := c.acquire()
	if err != nil {
		return err
	}
	defer hold.Release()
	request, err := c.runRequest()
	if err != nil {
		return err
	}
	answer, err := c.recall(hold)
	switch {
	case err != nil:
		return err
	case wantsEvents(c.r):
		return c.runAsEvents(hold, request, answer)
	case answer == nil:
		result, err := hold.Shell.Run(c.ctx, request)
		if answer, err = c.settle(hold, result, err); err != nil {
			return err
		}
	}
	hold.Release() // the next run need not wait for a slow reader
	return c.reply(http.StatusOK, answer)
}

// settle commits a run, and returns its answer.
func (c *call) settle(hold *fleet.Hold, result interp.Result, runErr error) ([]byte, error) {
	cancelled := result.Stopped == interp.StopCancelled
	switch {
	case runErr == nil:
	case errors.Is(runErr, interp.ErrClosed), !cancelled && c.ctx.Err() != nil:
		return nil, runErr
	case !cancelled:
		return nil, problemf(invalidRequest, "%.1000s", runErr)
	case c.key() != "" && canTakeBack(hold):
		hold.Rollback() // so that the retry's effect is the only one
		return nil, runErr
	}
	c.metrics.ran(c.tenant().Name, result.Duration)
	answer, _ := result.MarshalJSON() // strings and numbers cannot fail
	return answer, cmp.Or(c.commit(hold, answer), runErr)
}

// canTakeBack reports whether a rollback would undo all that a run has done, and nothing else.
func canTakeBack(hold *fleet.Hold) bool {
	inside := controlsOf(hold)
	return inside.Policy.Profile != policy.Write && len(inside.Policy.Host) == 0 && len(hold.Tools.Jobs()) == 0 && !inside.Kernel.Busy()
}

func controlsOf(hold *fleet.Hold) control.Shell[interp.Request, interp.Result] {
	return control.Of[interp.Request, interp.Result](hold.Shell)
}

// runAsEvents runs a request, unless it has had its answer, and sends its output as it comes.
func (c *call) runAsEvents(hold *fleet.Hold, request interp.Request, answer []byte) (err error) {
	stream := newEventStream(&c.w, c.cancel)
	stdout, stderr := &outputEvents{stream: stream, name: "stdout"}, &outputEvents{stream: stream, name: "stderr"}
	var last []byte
	if answer != nil {
		hold.Release()
		last, err = replay(answer, stdout, stderr)
	} else {
		if c.key() != "" {
			stdout.keep = c.tenant().Policy.Limits.WithDefaults().Output
			stderr.keep = stdout.keep
		}
		request.Stdout, request.Stderr = stdout, stderr
		result, runErr := hold.Shell.Run(c.ctx, request)
		last, _ = result.MarshalJSON() // strings and numbers cannot fail
		result.Stdout, result.Stderr, result.Truncated = stdout.kept, stderr.kept, stdout.cut || stderr.cut
		_, err = c.settle(hold, result, runErr)
		hold.Release()
	}
	stdout.flush()
	stderr.flush()
	switch stream.stop(); {
	case err == nil:
		stream.sendLast("result", last)
	case c.w.status != 0:
		stream.sendLast("error", c.explain(err).json())
	default:
		return err
	}
	return nil
}

// replay writes the streams of a stored answer, and returns it without them.
func replay(answer []byte, stdout, stderr *outputEvents) ([]byte, error) {
	var result interp.Result
	if err := result.UnmarshalJSON(answer); err != nil {
		return nil, err
	}
	if _, err := stdout.Write(result.Stdout); err != nil {
		return nil, err
	}
	if _, err := stderr.Write(result.Stderr); err != nil {
		return nil, err
	}
	result.Stdout, result.Stderr = nil, nil
	return result.MarshalJSON()
}
