package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool"
)

// patchKeeper is a set of tools that keeps its Shell's changes in a file.
type patchKeeper struct {
	*tool.Set
	shell *interp.Shell
	path  string
	stale chan struct{}
}

// Call leaves the saving to keepDuring, since a patch waits for other calls to end.
func (k *patchKeeper) Call(ctx context.Context, call tool.Call) (tool.Result, error) {
	result, err := k.Set.Call(ctx, call)
	select {
	case k.stale <- struct{}{}:
	default:
	}
	return result, err
}

// keepDuring runs serve, and saves the patch before it, after each call, and at the end.
func (k *patchKeeper) keepDuring(ctx context.Context, warnings io.Writer, serve func() error) error {
	if info, err := os.Lstat(k.path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		return fmt.Errorf("--patch %q would replace what is there: apply and remove it, or name another file", k.path)
	}
	ctx = context.WithoutCancel(ctx) // an interrupted server has changes too
	if err := k.save(ctx); err != nil {
		return err
	}
	k.stale = make(chan struct{}, 1)
	served := make(chan error)
	go func() { served <- serve() }()
	for {
		select {
		case err := <-served:
			return cmp.Or(k.save(ctx), err)
		case <-k.stale:
			if err := k.save(ctx); err != nil {
				fmt.Fprintln(warnings, "nacre:", err)
			}
		}
	}
}

// save replaces the file in one step, so that a reader never sees part of a patch.
func (k *patchKeeper) save(ctx context.Context) error {
	draft, err := os.CreateTemp(filepath.Dir(k.path), ".nacre-*")
	if err == nil {
		defer os.Remove(draft.Name())
		if err = cmp.Or(k.shell.Patch(ctx, draft), draft.Close()); err == nil {
			err = os.Rename(draft.Name(), k.path)
		}
	}
	if err != nil {
		return fmt.Errorf("cannot write the patch to %q: %w", k.path, cause(err))
	}
	return nil
}
