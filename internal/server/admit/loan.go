package admit

// loanSteps is how finely a loan follows the use of the budget.
const loanSteps = 16

// loan is the unused part of a budget, put to a use that can give it back at once. It stays a step
// or more short of all that is unused, so that it is on its way back before it is needed.
type loan struct {
	resize func(bytes int64) // nil if nobody borrows
	bytes  int64
	// telling says that a goroutine is passing the size on.
	telling bool
}

// lend calls resize, now and as it changes, with the size of the loan. Calls do not overlap, and hold up no charge.
func (m *budget) lend(resize func(bytes int64)) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.loan.resize = resize
	m.reviewLoanLocked()
}

func (m *budget) reviewLoanLocked() {
	l, step := &m.loan, m.limit/loanSteps
	spare := m.limit - m.used - l.bytes
	if l.resize == nil || spare < 3*step && (spare >= step || l.bytes == 0) {
		return
	}
	l.bytes = max(0, m.limit-m.used-2*step)
	if !l.telling {
		l.telling = true
		go m.tellBorrower()
	}
}

func (m *budget) tellBorrower() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for told := int64(-1); told != m.loan.bytes; {
		told = m.loan.bytes
		m.mu.Unlock()
		m.loan.resize(told)
		m.mu.Lock()
	}
	m.loan.telling = false
}
