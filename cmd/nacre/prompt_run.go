package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/interp"
)

// ending is how a command ended.
type ending struct {
	interp.Result
	err error
}

// foldedJob is a command that went on in the background.
type foldedJob struct {
	id, label string
	ended     <-chan ending
}

// run runs a command with the terminal in its usual mode, in which Ctrl+C is a signal. If the
// command is folded, run returns at once with an empty Result.
func (p *prompt) run(ctx context.Context, script string) (interp.Result, error) {
	foreground, stop := untilSignalled(ctx)
	defer stop()
	defer deliverFoldKey(p.fd)()
	fold, stopWatching := p.keyboard.watchForFold()
	defer stopWatching()

	life, cancel := context.WithCancel(ctx)
	defer context.AfterFunc(foreground, cancel)() // runs before stop, and so spares a folded command
	request := interp.Request{
		Script: script, Stdin: p.keyboard.until(foreground.Done()),
		Stdout: p.output(p.std.out, fold), Stderr: p.output(p.std.err, fold),
	}
	ended := make(chan ending, 1)
	go func() {
		defer cancel()
		result, err := control.Of[interp.Request, interp.Result](p.shell).Run(life, request, control.Options{Fold: fold})
		ended <- ending{result, err}
	}()
	select {
	case e := <-ended:
		return e.Result, e.err
	case <-fold:
	}
	p.folds++
	job := foldedJob{fmt.Sprint("bg_", p.folds), strings.Join(strings.Fields(script), " "), ended}
	p.jobs = append(p.jobs, job)
	fmt.Fprintf(p.std.err, "\nBackground job %s started: %s\n", job.id, job.label)
	return interp.Result{}, nil
}

// output returns where a command writes one of its streams.
func (p *prompt) output(stream io.Writer, fold <-chan struct{}) io.Writer {
	if f, ok := stream.(*os.File); ok && isTerminal(f) {
		return foldableOutput{stream, p.editor, fold}
	}
	return stream
}

// foldableOutput goes through the editor after a fold, so that it spoils no line being typed.
type foldableOutput struct {
	terminal, editor io.Writer
	fold             <-chan struct{}
}

func (o foldableOutput) Write(b []byte) (int, error) {
	if isClosed(o.fold) {
		return o.editor.Write(b)
	}
	return o.terminal.Write(b)
}

// reportJobs tells of each folded command that has ended since the last prompt.
func (p *prompt) reportJobs() {
	running := p.jobs[:0]
	for _, job := range p.jobs {
		select {
		case e := <-job.ended:
			fmt.Fprintf(p.std.err, "Background job %s exited with code %d: %s\n", job.id, e.ExitCode, job.label)
		default:
			running = append(running, job)
		}
	}
	p.jobs = running
}
