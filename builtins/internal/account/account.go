// Package account is the sandbox's list of users, each of which has a group of the same name and
// number. Only the first owns anything: root is there so that scripts can ask about it.
package account

import (
	"strconv"

	"github.com/nacre-sh/nacre/internal/abi"
)

// ID returns the number of a user or group that is given by name or by number.
func ID(name string) (id int, known bool) {
	switch name {
	case abi.UserName:
		return abi.UserID, true
	case "root":
		return 0, true
	}
	n, err := strconv.ParseUint(name, 10, 32)
	return int(n), err == nil
}

// Name returns the name of a user or group.
func Name(id int) (name string, known bool) {
	if id == 0 {
		return "root", true
	}
	return abi.UserName, id == abi.UserID
}
