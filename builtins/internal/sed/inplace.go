package sed

import (
	"errors"
	"path"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// backupName applies the suffix of -i, in which "*" stands for the file's name.
func backupName(name, suffix string) string {
	if strings.Contains(suffix, "*") {
		return strings.ReplaceAll(suffix, "*", name)
	}
	return name + suffix
}

// followLinks returns the name of the file that name leads to, as relative as the links are.
func followLinks(p *command.Proc, name string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		target, err := p.Readlink(name)
		switch {
		case err == abi.EINVAL:
			return name, nil
		case err != nil:
			return "", errors.New("couldn't readlink " + name + ": " + err.Error())
		case path.IsAbs(target):
			name = target
		default:
			dir, _ := path.Split(name)
			name = dir + target
		}
	}
	return "", errors.New("couldn't follow symlink " + name + ": " + abi.ELOOP.Error())
}
