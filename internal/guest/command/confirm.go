package command

// Confirm prints a prompt on standard error, and reports whether the next line of standard input
// says yes.
func (p *Proc) Confirm(prompt string) bool {
	p.WriteStderr(prompt)
	answer := p.Stdin().Line('\n')
	return len(answer) > 0 && answer[0]|0x20 == 'y'
}
