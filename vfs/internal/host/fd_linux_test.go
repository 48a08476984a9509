package host

import (
	"errors"
	"os"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/nacre-sh/nacre/internal/abi"
)

func TestBothOpenersFollowNoLink(t *testing.T) {
	path := t.TempDir()
	err := errors.Join(os.Mkdir(path+"/d", 0o755), os.WriteFile(path+"/d/f", nil, 0o644), os.Symlink("d", path+"/to-d"), os.Symlink("f", path+"/d/to-f"))
	v, openErr := Open(path, 0)
	if err = errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer v.Close()
	d := v.(*dir)
	for _, d.open = range []opener{bestOpener(), openByElement} {
		for _, c := range []struct {
			name  string
			flags int
			want  error
		}{
			{"d/f", unix.O_RDONLY, nil},
			{"d/to-f", unix.O_PATH | unix.O_NOFOLLOW, nil},
			{"d/to-f", unix.O_RDONLY, abi.ELOOP},
			{"to-d", unix.O_DIRECTORY, abi.ELOOP},
			{"to-d", unix.O_PATH | unix.O_DIRECTORY, abi.ELOOP},
			{"to-d/f", unix.O_PATH | unix.O_NOFOLLOW, abi.ELOOP},
			{"d/f/x", unix.O_RDONLY, abi.ENOTDIR},
			{"missing/f", unix.O_RDONLY, abi.ENOENT},
		} {
			if err := d.opened(c.name, c.flags, func(int) error { return nil }); err != c.want {
				t.Errorf("%s with flags %#o: got %v, want %v", c.name, c.flags, err, c.want)
			}
		}
	}
}
