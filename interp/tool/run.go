package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/nacre-sh/nacre/internal/control"
	"github.com/nacre-sh/nacre/internal/kernel"
	"github.com/nacre-sh/nacre/internal/size"
	"github.com/nacre-sh/nacre/interp"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
	"github.com/nacre-sh/nacre/interp/tool/internal/uri"
)

// run is the one way from a dialect to the Shell. The request has both writers. A cancellation is
// in the Result, so an error means that nothing ran.
func (s *Set) run(ctx context.Context, request interp.Request, options control.Options) (interp.Result, error) {
	if len(s.config.Env) > 0 {
		own := request.Env
		request.Env = maps.Clone(s.config.Env)
		maps.Copy(request.Env, own)
	}
	left := &allowance{limit: s.inside.Policy.Limits.WithDefaults().Discard}
	request.Stdout, request.Stderr = metered{request.Stdout, left}, metered{request.Stderr, left}
	options.QuietTimeout = true
	result, err := s.inside.Run(ctx, request, options)
	if result.Stopped == interp.StopCancelled || err != nil && errors.Is(err, ctx.Err()) {
		result.Stopped, result.ExitCode, err = interp.StopCancelled, 130, nil
	}
	return result, err
}

// allowance applies the policy's limit on discarded output, which the Shell leaves to a writer.
type allowance struct{ used, limit int64 }

type metered struct {
	to io.Writer
	*allowance
}

func (m metered) Write(b []byte) (int, error) {
	n, err := m.to.Write(b)
	if m.used += int64(n); m.used > m.limit {
		return n, &kernel.Stop{Cause: kernel.OverLimit, Message: "too much output: the limit of " +
			size.Format(m.limit) + " was reached; narrow it with head or grep, or send it to a file"}
	}
	return n, err
}

// relay hands live output to a call's Progress, until the call has returned.
type relay struct {
	mu       sync.Mutex
	progress func(string)
}

func (r *relay) Write(b []byte) (int, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.progress != nil {
		r.progress(string(b))
	}
	return len(b), nil
}

func (r *relay) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.progress = nil
}

// runAfresh runs a call of a dialect that keeps no state, and keeps its streams apart.
func (s *Set) runAfresh(ctx context.Context, call Call, request interp.Request, options control.Options, stdout, stderr *shape.Window) (interp.Result, error) {
	options.Start, request.Stdout, request.Stderr = control.Afresh, stdout, stderr
	if call.Progress != nil {
		live := &relay{progress: call.Progress}
		request.Stdout, request.Stderr = io.MultiWriter(stdout, &shape.Text{To: live}), io.MultiWriter(stderr, &shape.Text{To: live})
	}
	return s.run(ctx, request, options)
}

// unseen returns, as lines, the notices that the shown output does not hold. A script may have
// hidden them, or a cut removed them.
func unseen(result interp.Result, shown ...string) (lines string) {
	all := strings.Join(shown, "\n")
	for _, n := range result.Notices {
		if !strings.Contains(all, strings.TrimSuffix(n.Message, "…")) {
			lines += "nacre: " + n.Message + "\n"
		}
	}
	return lines
}

// timeLimit and outputLimit cap what a call wants by what the operator set.
func (s *Set) timeLimit(wanted time.Duration) time.Duration {
	return min(wanted, cmp.Or(s.inside.Policy.Limits.Time, wanted))
}

func (s *Set) outputLimit(wanted int) int {
	return int(min(int64(wanted), cmp.Or(s.inside.Policy.Limits.Output, int64(wanted))))
}

// defaultTimeout is the time of a call that asks for none, given the dialect's.
func (s *Set) defaultTimeout(standard time.Duration) time.Duration {
	return s.timeLimit(cmp.Or(s.config.Timeout, standard))
}

func (s *Set) workspace() string { return below(s.inside.Dir, s.config.Dir) }

// below returns name as an absolute path. It does not clean it, since ".." may follow a link.
func below(dir, name string) string {
	if name == "" || path.IsAbs(name) {
		return cmp.Or(name, dir)
	}
	return strings.TrimSuffix(dir, "/") + "/" + name
}

var errOutside = errors.New("is outside the workspace")

// confine returns the directory for a call's cwd, which must lie in the workspace.
func (s *Set) confine(cwd string) (string, error) {
	root := s.workspace()
	dir := below(root, cwd)
	if !uri.Inside(s.inside.Tree, root, dir) {
		return "", fmt.Errorf("cwd %q %w; name a directory in %s", cwd, errOutside, root)
	}
	dir, err := kernel.Directory(s.inside.Tree, dir)
	if err != nil {
		return "", fmt.Errorf("cwd %q: %w; name a directory in %s", cwd, err, root)
	}
	return dir, nil
}

// head returns the start of a stream as text, and whether that is not all of it.
func head(w *shape.Window, marker string) (string, bool) {
	cut := w.Bytes()
	if cut.Omitted == 0 {
		return string(cut.Head), false
	}
	return string(cut.Head) + "\n" + marker, true
}
