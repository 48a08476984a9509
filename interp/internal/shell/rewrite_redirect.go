package shell

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/script"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// redirect is a redirection. The Runner knows only descriptors 0 to 2, and needs os.Pipe for
// here-documents; these act on the kernel's table, which children inherit.
type redirect struct {
	op syntax.RedirOperator
	fd abi.FD
	// variable is the name in {name}>file.
	variable string
	word     words.Word
	// warning, given at lastLine, is for a here-document that ran to the end of the text.
	warning  string
	lastLine int
}

// savedFD is how to undo a redirection.
type savedFD struct {
	fd   abi.FD
	copy abi.FD // NoFD if fd was closed
	// transient marks the descriptor of a process substitution, which even exec does not keep.
	transient bool
}

func compileRedirects(here located) []redirect {
	if len(here.stmt.Redirs) == 0 {
		return nil
	}
	list := make([]redirect, len(here.stmt.Redirs))
	for i, r := range here.stmt.Redirs {
		list[i] = compileRedirect(here.source, r)
	}
	return list
}

func compileRedirect(source *script.Source, from *syntax.Redirect) redirect {
	r := redirect{op: from.Op, fd: abi.Stdout}
	if from.Op.String()[0] == '<' {
		r.fd = abi.Stdin
	}
	if from.N != nil && from.N.Value[0] == '{' {
		r.variable = strings.Trim(from.N.Value, "{}")
	} else if from.N != nil {
		r.fd, _ = parseFD(from.N.Value)
	}
	if !script.IsHereDocument(from) {
		r.word = words.Compile(source.Of(from.Word))
		return r
	}
	document := source.Document(from)
	if document.Quoted {
		r.word = words.Literal(document.Body)
	} else {
		r.word = words.CompileDocument(document.Body)
	}
	if !document.Closed {
		r.warning = "warning: here-document at line " + strconv.Itoa(source.LineOf(from.OpPos)) +
			" delimited by end-of-file (wanted `" + document.Delimiter + "')"
		r.lastLine = source.FirstLine + strings.Count(strings.TrimSuffix(source.Text, "\n"), "\n")
	}
	return r
}

// parseFD reads a number. One that no script may use becomes one that no descriptor has.
func parseFD(text string) (abi.FD, bool) {
	if text == "" || strings.Trim(text, "0123456789") != "" {
		return abi.NoFD, false
	}
	if n, err := strconv.Atoi(text); err == nil && n < int(abi.FirstPrivateFD) {
		return abi.FD(n), true
	}
	return abi.NoFD, true
}

// rewriteRedirected is a compound command with redirections.
func rewriteRedirected(here located, last bool) action {
	redirects, line := compileRedirects(here), here.source.LineOf(here.stmt.Redirs[0].OpPos)
	command := here.compileChanged(place{last: last}, func(s *syntax.Stmt) { s.Redirs = nil })
	return func(sh *shell) {
		mark := len(sh.saved)
		sh.line = line
		ok := sh.redirect(redirects)
		if ok {
			sh.run(command)
		}
		if sh.restore(mark); !ok {
			sh.conclude(1)
		}
	}
}

// redirect applies redirections, up to one that fails.
func (sh *shell) redirect(list []redirect) bool {
	for i := range list {
		err := sh.applyRedirect(&list[i])
		if sh.complain("") {
			return false
		}
		if err != nil {
			sh.Warn(err.Error())
			return false
		}
	}
	return true
}

func (sh *shell) applyRedirect(r *redirect) error {
	switch r.op {
	case syntax.Hdoc, syntax.DashHdoc:
		if r.warning != "" {
			sh.line = r.lastLine
			sh.Warn(r.warning)
		}
		return sh.redirectToText(r, sh.x.String(&r.word))
	case syntax.WordHdoc:
		return sh.redirectToText(r, sh.x.String(&r.word)+"\n")
	}
	var room [1]string
	fields := sh.x.Fields(room[:0], &r.word)
	switch {
	case sh.x.Failed():
		return nil
	case len(fields) != 1:
		return errors.New(r.word.Text + ": ambiguous redirect")
	case r.op == syntax.DplIn || r.op == syntax.DplOut:
		return sh.duplicate(r, fields[0])
	}
	return sh.redirectToFile(r, r.op, fields[0])
}

func (sh *shell) redirectToText(r *redirect, text string) error {
	fd, err := sh.openText(text)
	if err != nil {
		return errors.New("cannot create temp file for here-document: " + err.Error())
	}
	err = sh.install(r, fd)
	sh.k.Close(fd)
	return err
}

// pipeCapacity is how much can be written to a pipe that nothing reads yet.
const pipeCapacity = 32 << 10

// openText returns a descriptor that reads text. As in bash it is a pipe if the text fits in one,
// which wc and others can tell from a file.
func (sh *shell) openText(text string) (abi.FD, error) {
	if len(text) <= pipeCapacity {
		r, w, err := sh.k.Pipe()
		if err == nil {
			sh.write(w, text)
			sh.k.Close(w)
		}
		return r, err
	}
	fd, err := sh.k.Buffer()
	if err != nil {
		return fd, err
	}
	if _, err = sh.k.Write(fd, []byte(text)); err == nil {
		_, err = sh.k.SeekTo(fd, 0, io.SeekStart)
	}
	if err != nil {
		sh.k.Close(fd)
	}
	return fd, err
}

func (sh *shell) redirectToFile(r *redirect, op syntax.RedirOperator, name string) error {
	flags := abi.OpenReplace
	switch op {
	case syntax.RdrIn:
		flags = abi.OpenRead
	case syntax.RdrInOut:
		flags = abi.OpenRead | abi.OpenWrite | abi.OpenCreate
	case syntax.AppOut, syntax.AppAll:
		flags = abi.OpenWrite | abi.OpenCreate | abi.OpenAppend
	case syntax.RdrOut, syntax.RdrAll:
		if sh.options.Has(option.NoClobber) {
			if info, err := sh.k.Stat(name); err == nil && info.Mode.IsRegular() {
				return errors.New(name + ": cannot overwrite existing file")
			}
		}
	}
	if strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/") {
		sh.unsupported(name[:len("/dev/tcp")], "the sandbox has no network")
	}
	fd, err := sh.k.Open(name, flags, 0o666)
	if err != nil {
		return errors.New(name + ": " + err.Error())
	}
	if err = sh.install(r, fd); err == nil && (op == syntax.RdrAll || op == syntax.AppAll) {
		err = sh.replaceFD(abi.Stderr, fd)
	}
	sh.k.Close(fd)
	return err
}

// duplicate is <&word and >&word.
func (sh *shell) duplicate(r *redirect, word string) error {
	if word == "-" {
		return sh.closeRedirect(r)
	}
	number, moves := strings.CutSuffix(word, "-")
	from, isNumber := parseFD(number)
	switch {
	case !isNumber && r.op == syntax.DplOut && r.fd == abi.Stdout && r.variable == "":
		return sh.redirectToFile(r, syntax.RdrAll, word)
	case !isNumber:
		return errors.New(word + ": ambiguous redirect")
	case from == r.fd && r.variable == "":
		return nil
	case !sh.isOpen(from):
		return errors.New(strings.TrimSuffix(r.word.Text, "-") + ": " + abi.EBADF.Error())
	}
	restores := moves && sh.isOpen(r.fd) // bash gives back what was moved only if it displaced something
	if err := sh.install(r, from); err != nil || !moves {
		return err
	}
	if restores {
		return sh.replaceFD(from, abi.NoFD)
	}
	sh.k.Close(from)
	return nil
}

func (sh *shell) closeRedirect(r *redirect) error {
	if r.variable == "" {
		return sh.replaceFD(r.fd, abi.NoFD)
	}
	fd, isNumber := parseFD(sh.x.String(new(words.Compile("${" + r.variable + "}"))))
	if !isNumber {
		return errors.New(r.variable + ": ambiguous redirect")
	}
	return sh.replaceFD(fd, abi.NoFD)
}

func (sh *shell) isOpen(fd abi.FD) bool {
	_, err := sh.k.Fstat(fd)
	return err == nil
}

// install makes the descriptor that r names a copy of from.
func (sh *shell) install(r *redirect, from abi.FD) error {
	if r.variable == "" {
		return sh.replaceFD(r.fd, from)
	}
	fd := abi.FD(10)
	for sh.isOpen(fd) {
		fd++
	}
	mark := len(sh.saved)
	if err := sh.replaceFD(fd, from); err != nil {
		return err
	}
	sh.keepRedirects(mark)
	if ref, valid := words.ParseRef(r.variable); valid {
		sh.x.Set(ref, strconv.Itoa(int(fd)))
	}
	return nil
}

// replaceFD makes fd a copy of from, or closes it if that is NoFD, until restore.
func (sh *shell) replaceFD(fd, from abi.FD) error {
	if fd < 0 || fd >= abi.FirstPrivateFD {
		return errors.New("file descriptor out of range: " + abi.EBADF.Error())
	}
	saved, err := sh.k.Dup(fd)
	if err == abi.EBADF {
		saved, err = abi.NoFD, nil
	}
	if err == nil {
		sh.saved = append(sh.saved, savedFD{fd: fd, copy: saved})
		if from == abi.NoFD {
			sh.k.Close(fd)
			return nil
		}
		err = sh.k.Dup2(from, fd)
	}
	if err != nil {
		return errors.New("redirection error: cannot duplicate fd: " + err.Error())
	}
	return nil
}

// restore undoes the redirections made since saved had the length mark.
func (sh *shell) restore(mark int) {
	if len(sh.saved) > mark {
		if sh.invocation != 'c' || sh.subshells > 0 {
			sh.runExitTrapEarly()
		}
		sh.undoRedirects(sh.saved[mark:])
		sh.saved = sh.saved[:mark]
	}
}

func (sh *shell) undoRedirects(list []savedFD) {
	if sh.replaced {
		return
	}
	for _, s := range slices.Backward(list) {
		if s.copy == abi.NoFD {
			sh.k.Close(s.fd)
			continue
		}
		_ = sh.k.Dup2(s.copy, s.fd) // both are known to be good
		sh.k.Close(s.copy)
	}
}

// keepRedirects makes the redirections since mark last as long as the shell, or the subshell.
func (sh *shell) keepRedirects(mark int) {
	kept := sh.saved[:mark]
	for _, s := range sh.saved[mark:] {
		restores := func(other savedFD) bool { return other.fd == s.fd }
		switch inner := sh.inner; {
		case s.transient:
			kept = append(kept, s)
		case inner != nil && !slices.ContainsFunc(inner.kept, restores) && !slices.ContainsFunc(kept[inner.mark:], restores):
			inner.kept = append(inner.kept, s)
		case s.copy != abi.NoFD:
			sh.k.Close(s.copy)
		}
	}
	sh.saved = kept
}
