package shell

import (
	"strings"
	"unicode/utf8"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// The Runner's set -x would show ops, and quotes in a way of its own.

func (sh *shell) tracing() bool { return sh.options.Has(option.XTrace) }

// traceText prints a line of set -x.
func (sh *shell) traceText(pieces ...string) {
	if !sh.tracing() {
		return
	}
	status, substituted := sh.status, sh.substituted
	sh.options.Put(option.XTrace, false)
	prompt, _ := sh.x.Value("PS4")
	prompt = sh.x.Prompt(prompt)
	sh.complain("")
	sh.options.Put(option.XTrace, true)
	sh.status, sh.substituted = status, substituted
	_, size := utf8.DecodeRuneInString(prompt)
	number, _ := sh.x.Value("BASH_XTRACEFD")
	fd, isNumber := parseFD(number)
	if !isNumber {
		fd = abi.Stderr
	}
	sh.write(fd, strings.Repeat(prompt[:size], sh.nesting)+prompt+strings.Join(pieces, "")+"\n")
}

func (sh *shell) traceCommand(args []string) {
	if !sh.tracing() {
		return
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = words.QuoteIfNeeded(arg)
	}
	sh.traceText(strings.Join(quoted, " "))
}

func (sh *shell) traceAssignment(a *words.Assignment, value string) {
	if sh.tracing() {
		if value != "" {
			value = words.QuoteIfNeeded(value)
		}
		sh.traceText(a.Left(), value)
	}
}
