package repo

import "fmt"

// Fatal is a fault after which git cannot go on, such as a corrupt object. It travels as a panic,
// so that code which walks a repository need not check each read. The dispatcher catches it, prints
// "fatal: MESSAGE" and exits 128.
type Fatal struct {
	Message string
	// Unsupported says that real git would have gone on.
	Unsupported bool
}

func (f *Fatal) Error() string { return f.Message }

// Dief ends the command with a [Fatal].
func Dief(format string, args ...any) {
	panic(&Fatal{Message: fmt.Sprintf(format, args...)})
}

// DieUnsupported ends the command because it needs something that nacre lacks.
func DieUnsupported(what, wayRound string) {
	panic(&Fatal{Message: what + " is not supported in nacre; " + wayRound, Unsupported: true})
}

// DieOfSetting ends the command because a setting asks for something that nacre lacks. Plain is a
// value that does not.
func DieOfSetting(key, plain string) {
	DieUnsupported("the setting "+key, "turn it off with git -c "+key+"="+plain)
}

// UseHostGit is the way round for what only real git can do.
const UseHostGit = "allow the host's git with a policy rule"

// Catch calls fn, and returns the Fatal that ended it, or nil.
func Catch(fn func()) (fatal *Fatal) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case *Fatal:
			fatal = r
		default:
			panic(r)
		}
	}()
	fn()
	return nil
}
