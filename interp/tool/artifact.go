package tool

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/tool/internal/shape"
	"github.com/nacre-sh/nacre/interp/tool/internal/uri"
	"github.com/nacre-sh/nacre/vfs"
)

const (
	// storeDir holds the internal URIs' files. Being in $HOME, they are writable under every profile,
	// count against the limit on files, and can be read by host programs.
	storeDir       = abi.HomeDir + "/.nacre"
	artifactScheme = "artifact"
	artifactDir    = storeDir + "/" + artifactScheme
	artifactPrefix = artifactScheme + "://"

	maxArtifact = 10 << 20
	// Past either of these, the oldest artifacts are removed.
	maxStored    = 64 << 20
	maxArtifacts = 1000

	maxDiagnostic = 256
)

// artifactStore keeps whole outputs as files of the Shell.
type artifactStore struct {
	files vfs.Files

	mu     sync.Mutex
	oldest int   // the id of sizes[0]
	sizes  []int // of those that are kept
	stored int
}

// reference says where an output can be read. With neither id nor failure, there is no store.
type reference struct {
	id string
	// omitted counts the bytes at the output's end that did not fit.
	omitted int64
	// isLatest says that it is only the end of a job's output.
	isLatest bool
	// failure says why it could not be stored.
	failure string
}

func (r reference) uri() string { return artifactPrefix + r.id }

// store keeps data, the start of an output of this size.
func (s *Set) store(data []byte, size int64) reference {
	if s.config.NoArtifacts {
		return reference{}
	}
	id, err := s.artifacts.add(data)
	if err != nil {
		return reference{failure: string(shape.First([]byte("The output could not be stored: "+err.Error()), maxDiagnostic))}
	}
	return reference{id: id, omitted: size - int64(len(data))}
}

func (a *artifactStore) add(data []byte) (id string, err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	for a.stored+len(data) > maxStored || len(a.sizes) >= maxArtifacts {
		_ = a.files.Remove(path.Join(artifactDir, strconv.Itoa(a.oldest))) // a script may have
		a.oldest, a.stored, a.sizes = a.oldest+1, a.stored-a.sizes[0], a.sizes[1:]
	}
	id = strconv.Itoa(a.oldest + len(a.sizes))
	if err := a.write(path.Join(artifactDir, id), data); err != nil {
		return "", err
	}
	a.sizes, a.stored = append(a.sizes, len(data)), a.stored+len(data)
	return id, nil
}

func (a *artifactStore) write(name string, data []byte) error {
	if err := a.files.MkdirAll(artifactDir, 0o755); err != nil {
		return err
	}
	_ = a.files.Remove(name) // whatever a script or a snapshot left there
	f, err := a.files.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err = cmp.Or(err, f.Close()); err != nil {
		_ = a.files.Remove(name) // err is the cause
	}
	return err
}

// check returns an error unless id is that of an artifact that is kept.
func (a *artifactStore) check(id string) error {
	a.mu.Lock()
	defer a.mu.Unlock()
	switch n, err := strconv.Atoi(id); {
	case err != nil || strconv.Itoa(n) != id || n < 0 || n >= a.oldest+len(a.sizes):
		return fmt.Errorf("there is no %s%s; use a reference that a result gave", artifactPrefix, id)
	case n < a.oldest:
		return fmt.Errorf("%s%s was removed to make room; run its command again", artifactPrefix, id)
	}
	return nil
}

func (a *artifactStore) read(uri string) ([]byte, error) {
	id := strings.TrimPrefix(uri, artifactPrefix)
	if err := a.check(id); err != nil {
		return nil, err
	}
	f, err := a.files.Open(path.Join(artifactDir, id))
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxArtifact))
}

// newResolver returns the internal URIs of the Set.
func (s *Set) newResolver() *uri.Resolver {
	roots := make(map[string]string)
	for _, scheme := range slices.Concat(sortedKeys(s.config.Schemes), []string{"agent", "rule", "local", artifactScheme}) {
		roots[scheme] = path.Clean(cmp.Or(s.config.Schemes[scheme], storeDir+"/"+scheme))
	}
	return &uri.Resolver{Tree: s.inside.Tree, Roots: roots, Prepare: func(scheme, file string) error {
		dir, name := path.Split(file)
		switch r := s.config.Restrict; {
		case scheme == artifactScheme && name != "" && !strings.ContainsAny(name, "*?["):
			return s.artifacts.check(strings.TrimPrefix(file, artifactDir+"/"))
		case (r == nil || !r.ReadOnly) && !strings.ContainsAny(dir, "*?["):
			_ = s.shell.Files().MkdirAll(dir, 0o755) // the command will say if it misses it
		}
		return nil
	}}
}
