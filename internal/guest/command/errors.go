package command

import "fmt"

// failure is an error that also says how the process ends.
type failure struct {
	message     string
	status      int
	suggestHelp bool
	unsupported bool
}

// Statuses that stand for whatever the command declared.
const (
	statusFailure = -1
	statusUsage   = -2
)

func (f *failure) Error() string { return f.message }

// Exit ends the command with status and no message.
func Exit(status int) error { return &failure{status: status} }

// Exitf ends the command with status and a message.
func Exitf(status int, format string, args ...any) error {
	return &failure{message: fmt.Sprintf(format, args...), status: status}
}

// FileError words an error as "NAME: CAUSE", with the name quoted if need be.
func FileError(name string, err error) error { return fmt.Errorf("%s: %w", QuoteIfNeeded(name), err) }

// Usagef is an error in the arguments, after which the command points to --help.
func Usagef(format string, args ...any) error {
	return &failure{message: fmt.Sprintf(format, args...), status: statusUsage, suggestHelp: true}
}

// Unsupported is the error for something that the real tool does and nacre does not. It is also
// listed in the run's result, since the script may have hidden stderr.
func Unsupported(what, wayRound string) error {
	return &failure{
		message:     what + " is not supported in nacre; " + wayRound,
		status:      statusUsage,
		unsupported: true,
	}
}

// UnknownOption is the error for an option that the command does not know. As the real tool may
// know it, it too is listed in the run's result. It is for commands that parse their own arguments.
func UnknownOption(message string) error {
	return &failure{message: message, status: statusUsage, unsupported: true}
}

func unknownOption(message string) error {
	return &failure{message: message, status: statusUsage, suggestHelp: true, unsupported: true}
}
