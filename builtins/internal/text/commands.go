// Package text holds the everyday filters of lines and characters.
package text

import "github.com/nacre-sh/nacre/internal/guest/command"

// Commands lists the family.
func Commands() []command.Spec {
	return []command.Spec{
		command.Define[bracket]("["),
		command.Define[basename]("basename"),
		command.Define[cat]("cat"),
		command.Define[cut]("cut"),
		command.Define[dirname]("dirname"),
		command.Define[echo]("echo"),
		command.Define[fail]("false"),
		command.Define[head]("head"),
		command.Define[nl]("nl"),
		command.Define[printFormatted]("printf"),
		command.Define[seq]("seq"),
		command.Define[sort]("sort"),
		command.Define[tail]("tail"),
		command.Define[tee]("tee"),
		command.Define[test]("test"),
		command.Define[tr]("tr"),
		command.Define[succeed]("true"),
		command.Define[uniq]("uniq"),
		command.Define[wc]("wc"),
		command.Define[yes]("yes"),
	}
}
