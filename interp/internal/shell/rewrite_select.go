package shell

import (
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/interp/internal/shell/words"
)

// chooser returns the turns of a select loop, whose input the Runner cannot read.
func (f *forLoop) chooser(sh *shell, items []string) func() bool {
	showMenu := true
	return func() bool {
		for len(items) > 0 {
			if showMenu {
				sh.write(abi.Stderr, menu(items))
			}
			prompt, set := sh.x.Value("PS3")
			if !set {
				prompt = "#? "
			}
			sh.write(abi.Stderr, prompt)
			r := sh.newReader(abi.Stdin)
			reply, found := r.until('\n')
			if r.close(); !found {
				sh.write(abi.Stdout, "\n")
				sh.turns.status = 1
				break
			}
			if showMenu = reply == ""; showMenu {
				continue
			}
			sh.x.Set(words.Ref{Name: "REPLY"}, reply)
			if n, _ := strconv.Atoi(strings.TrimSpace(reply)); n >= 1 && n <= len(items) {
				return f.assign(sh, items[n-1])
			}
			return f.assign(sh, "")
		}
		return false
	}
}

func menu(items []string) (text string) {
	width := len(strconv.Itoa(len(items)))
	for i, item := range items {
		text += padLeft(strconv.Itoa(i+1), width) + ") " + item + "\n"
	}
	return text
}
