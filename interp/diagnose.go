package interp

import "github.com/nacre-sh/nacre/interp/internal/hostprog"

// Diagnosis is what a Shell's policy comes to on this machine, in lines for a person to read.
type Diagnosis struct {
	// Facts give the confinement in force, and the file of each host program.
	Facts []string
	// Warnings say where the policy holds less than it seems to.
	Warnings []string
	// Errors say which host programs cannot start, and why.
	Errors []string
}

// Diagnose examines the Shell's policy. If that has host rules, it may try bubblewrap once.
func (s *Shell) Diagnose() Diagnosis {
	report := hostprog.Report{Facts: []string{"host programs: none is allowed"}}
	if len(s.config.Policy.Host) > 0 {
		report = s.hosts.Diagnose()
	}
	if s.loginFailure != nil {
		report.Warnings = append(report.Warnings, s.loginFailure.Error())
	}
	if len(s.config.Policy.Hidden) > 0 {
		report.Warnings = append(report.Warnings,
			"hiding goes by name: a copy or hard link under another name stays visible, and so do git's objects, by hash and as files")
	}
	return Diagnosis(report)
}
