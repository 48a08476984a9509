package tenant

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/nacre-sh/nacre/internal/config"
)

var newFile = fmt.Sprintf(`# nacred's tenants. After an edit, send nacred SIGHUP. To revoke a token, remove its line.
version: %d
tenants:
`, fileVersion)

// AddToken returns a new token of a tenant, and adds its hash to the file. It adds the tenant, and
// makes the file, if need be. The rest of the text stays as it is. Calls may overlap, from any process.
func (f File) AddToken(name string) (token string, err error) {
	if err := checkName(name); err != nil {
		return "", err
	}
	if target, err := filepath.EvalSymlinks(f.Path); err == nil {
		f.Path = target
	}
	lock := flock.New(f.Path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()

	text, err := os.ReadFile(f.Path)
	if errors.Is(err, fs.ErrNotExist) {
		text = []byte(newFile)
	} else if err != nil {
		return "", err
	}
	token = newToken()
	if text, err = f.withToken(text, name, hashOf(token)); err != nil {
		return "", fmt.Errorf("%s: %w", f.Path, err)
	}
	return token, replaceFile(f.Path, text)
}

// withToken edits the text, and then checks that it has come to mean no more and no less.
func (f File) withToken(text []byte, name string, h hash) ([]byte, error) {
	before, err := f.parse(text)
	if err != nil {
		return nil, err
	}
	edited := config.Prepend(text, []string{"tenants", name, "tokens"}, h.String())
	after, err := f.parse(edited)
	if t := after[name]; err == nil && t != nil && slices.Index(t.tokens, h) == 0 {
		if t.tokens = t.tokens[1:]; before[name] == nil {
			delete(after, name)
		}
		if maps.EqualFunc(before, after, sameSettings) {
			return edited, nil
		}
	}
	return nil, fmt.Errorf("cannot add a token to it: %w",
		cmp.Or(err, fmt.Errorf("save it as UTF-8, and give tenant %s a list of tokens of its own, as in \"tokens: []\"", name)))
}

func sameSettings(a, b *Tenant) bool {
	return a.sameSandbox(b) && a.Quotas == b.Quotas && slices.Equal(a.tokens, b.tokens)
}

// replaceFile gives a file new contents in one durable step, and keeps its mode and owner.
func replaceFile(name string, text []byte) error {
	temp, err := os.CreateTemp(filepath.Dir(name), filepath.Base(name)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if old, statErr := os.Stat(name); statErr == nil {
		err = cmp.Or(temp.Chmod(old.Mode().Perm()), keepOwner(temp, old))
	}
	_, writeErr := temp.Write(text)
	if err := cmp.Or(err, writeErr, temp.Sync(), temp.Close()); err != nil {
		return err
	}
	if err := os.Rename(temp.Name(), name); err != nil {
		return err
	}
	return syncDir(filepath.Dir(name))
}
