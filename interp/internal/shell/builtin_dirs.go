package shell

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// builtinDirs is dirs. The Runner keeps the stack that it, pushd and popd use private.
func builtinDirs(c *call) int {
	stack, first := c.fullStack(), 0
	if i := slices.IndexFunc(c.args, isStackPosition); i >= 0 {
		at, ok := c.stackIndex(c.args[i])
		if !ok {
			return 1
		}
		stack, first, c.args = stack[at:at+1], at, slices.Delete(c.args, i, i+1)
	}
	if i := slices.IndexFunc(c.args, func(arg string) bool { return len(arg) > 2 && arg[0] == '-' }); i >= 0 {
		return c.usage(c.args[i] + ": invalid number") // its options cannot be clustered
	}
	f, ok := c.parseFlags("clpv")
	switch {
	case !ok:
		return 2
	case len(c.args) > 0:
		return c.usage(c.args[0] + ": invalid option")
	case f.has('c'):
		c.dirStack, c.changed = nil, true
	default:
		c.printStack(stack, first, f)
	}
	return 0
}

func (sh *shell) fullStack() []string { return append([]string{sh.dir}, sh.dirStack...) }

func (c *call) printStack(stack []string, first int, f flags) {
	for i, dir := range stack {
		if f.has('v') {
			c.print(padLeft(strconv.Itoa(first+i), 2), "  ")
		}
		if !f.has('l') {
			dir = c.x.Abbreviate(dir)
		}
		if f.has('v') || f.has('p') || i == len(stack)-1 {
			c.print(dir, "\n")
		} else {
			c.print(dir, " ")
		}
	}
}

func isStackPosition(arg string) bool {
	_, err := strconv.Atoi(arg)
	return err == nil && (arg[0] == '+' || arg[0] == '-')
}

func (c *call) stackIndex(position string) (int, bool) {
	n, _ := strconv.Atoi(position)
	if position[0] == '-' {
		n += len(c.dirStack)
	}
	switch {
	case n >= 0 && n <= len(c.dirStack):
		return n, true
	case len(c.dirStack) == 0:
		c.fail("directory stack empty")
	default:
		if c.name == "dirs" {
			position = position[1:]
		}
		c.fail(position + ": directory stack index out of range")
	}
	return 0, false
}

// stackOperand reads the arguments of pushd or popd. stay is -n.
func (c *call) stackOperand() (operand string, stay bool, status int) {
	if stay = slices.Contains(c.args, "-n"); stay {
		c.args = slices.DeleteFunc(c.args, func(arg string) bool { return arg == "-n" })
	}
	if len(c.args) > 0 && len(c.args[0]) > 1 && c.args[0][0] == '-' && c.args[0] != "--" && !isStackPosition(c.args[0]) {
		return "", false, c.usage(c.args[0] + ": invalid number")
	}
	if c.skipDashes(); len(c.args) > 1 {
		return "", false, c.fail("too many arguments")
	}
	return strings.Join(c.args, ""), stay, 0
}

// moveToStack makes stack the directory stack, and unless stay its top the working directory.
func (c *call) moveToStack(stack []string, stay bool) int {
	if !stay {
		found, _ := c.searchCDPath(stack[0])
		if err := c.changeDir(found, false); err != nil {
			return c.fail(stack[0] + ": " + err.Error())
		}
	}
	c.dirStack, c.changed = stack[1:], true
	c.printStack(c.fullStack(), 0, flags{})
	return statusOf(!c.complain(""))
}

func builtinPushd(c *call) int {
	operand, stay, status := c.stackOperand()
	switch stack := c.fullStack(); {
	case status != 0:
		return status
	case len(c.args) == 0 && len(stack) == 1:
		return c.fail("no other directory")
	case len(c.args) == 0:
		stack[0], stack[1] = stack[1], stack[0]
		return c.moveToStack(stack, stay)
	case isStackPosition(operand):
		at, ok := c.stackIndex(operand)
		if !ok {
			return 1
		}
		return c.moveToStack(slices.Concat(stack[at:], stack[:at]), stay)
	case stay:
		return c.moveToStack(slices.Insert(stack, 1, operand), true)
	case operand == "-":
		previous, _ := c.x.Value("OLDPWD")
		c.print(previous, "\n")
		return c.moveToStack(slices.Insert(stack, 0, previous), false)
	default:
		return c.moveToStack(slices.Insert(stack, 0, operand), false)
	}
}

func builtinPopd(c *call) int {
	operand, stay, status := c.stackOperand()
	switch {
	case status != 0:
		return status
	case operand != "" && !isStackPosition(operand):
		return c.usage(operand + ": invalid argument")
	case len(c.dirStack) == 0:
		return c.fail("directory stack empty")
	}
	at, ok := c.stackIndex(cmp.Or(operand, "+0"))
	if !ok {
		return 1
	}
	if stay {
		at = max(at, 1)
	}
	return c.moveToStack(slices.Delete(c.fullStack(), at, at+1), at > 0)
}
