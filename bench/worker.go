package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"

	"github.com/nacre-sh/nacre/interp"
)

// patience is how long a worker may take over one run.
const patience = 4 * time.Second

var errTooSlow = errors.New("too slow")

// worker is a process that holds one shell, and times it from inside. It writes an empty reply when it
// is ready. Then it reads scripts, as JSON strings, and writes a reply to each.
type worker struct {
	args     []string
	patience time.Duration
	peak     int64 // the most memory that it has held

	cmd     *exec.Cmd // nil until it is needed, and again once it has been stopped
	scripts *json.Encoder
	replies *json.Decoder
}

type reply struct {
	Stdout string
	Status int
	Took   time.Duration
}

func (w *worker) start() error {
	cmd := exec.Command(w.args[0], w.args[1:]...)
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		return err
	}
	w.cmd, w.scripts, w.replies = cmd, json.NewEncoder(in), json.NewDecoder(out)
	if err := w.replies.Decode(new(reply)); err != nil {
		w.stop()
		return fmt.Errorf("%q ended as it started: run it to see why", w.args)
	}
	return nil
}

func (w *worker) stop() {
	if w.cmd != nil {
		_, _ = w.cmd.Process.Kill(), w.cmd.Wait()
		w.cmd = nil
	}
}

// contender runs the script in the worker. If the worker dies of that, the status is -1.
func (w *worker) contender(script string) contender {
	return func() (answer, time.Duration, error) {
		if w.cmd == nil {
			if err := w.start(); err != nil {
				return answer{}, 0, err
			}
		}
		process := w.cmd.Process
		timer := time.AfterFunc(w.patience, func() { _ = process.Kill() })
		var r reply
		err := errors.Join(w.scripts.Encode(script), w.replies.Decode(&r))
		switch {
		case !timer.Stop():
			w.stop()
			return answer{}, 0, errTooSlow
		case err != nil:
			w.stop()
			return answer{status: -1}, 0, nil
		}
		return answer{r.Stdout, r.Status}, r.Took, nil
	}
}

// notePeak adds the life of the present process to the peak.
func (w *worker) notePeak() {
	if w.cmd != nil {
		w.peak = max(w.peak, procBytes(fmt.Sprintf("/proc/%d/status", w.cmd.Process.Pid), "VmHWM"))
	}
}

// serve is nacre's own worker, whose memory can be set beside the peers'.
func serve(ctx context.Context, root, dir string, scripts io.Reader, replies io.Writer) error {
	engine, err := interp.NewEngine(ctx, interp.EngineConfig{})
	if err != nil {
		return err
	}
	defer engine.Close()
	shell, err := engine.NewShell(ctx, shellOver(root, dir))
	if err != nil {
		return err
	}
	defer shell.Close()
	in, out := json.NewDecoder(scripts), json.NewEncoder(replies)
	var last reply
	for script := ""; out.Encode(last) == nil && in.Decode(&script) == nil; {
		got, took, err := inShell(ctx, shell, script)()
		if err != nil {
			return err
		}
		last = reply{got.stdout, got.status, took}
	}
	return nil
}

func nacreWorker(root, dir string) (*worker, error) {
	self, err := os.Executable()
	return &worker{args: []string{self, "-serve", root, dir}, patience: time.Minute}, err
}
