package shell

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
)

// job is a pipeline in the background.
type job struct {
	number   int
	text     string
	children []child // never empty
	// inherited says that the job is a parent's, which a subshell can list but not wait for.
	inherited bool
}

func (j *job) pid() abi.PID { return j.children[len(j.children)-1].pid }

func (j *job) isDone() bool {
	return !slices.ContainsFunc(j.children, func(c child) bool { return !c.ended })
}

func (j *job) encode(e *wire.Encoder) {
	e.Int(int64(j.number))
	e.String(j.text)
	e.Len(len(j.children))
	for _, c := range j.children {
		e.Int(int64(c.pid))
		e.Int(int64(c.status.Code))
		e.Int(int64(c.status.Signal))
		e.Bool(c.ended)
	}
}

func decodeJob(d *wire.Decoder) *job {
	j := &job{number: decodeCount(d), text: d.String()}
	for range d.Len() {
		j.children = append(j.children, child{
			pid:    abi.PID(decodeCount(d)),
			status: abi.Status{Code: decodeCount(d), Signal: abi.Signal(decodeCount(d))},
			ended:  d.Bool(),
		})
	}
	if len(j.children) == 0 {
		d.Fail()
	}
	return j
}

func inheritJobs(jobs []*job) (inherited []*job) {
	for _, j := range jobs {
		inherited = append(inherited, &job{j.number, j.text, slices.Clone(j.children), true})
	}
	return inherited
}

func (sh *shell) addJob(text string, children []child) {
	const maxDone = 1024 // whose statuses are kept for wait
	sh.pollJobs()
	sh.jobs = slices.DeleteFunc(sh.jobs, func(j *job) bool { return j.inherited })
	if i := slices.IndexFunc(sh.jobs, (*job).isDone); i >= 0 && len(sh.jobs) > maxDone {
		sh.removeJob(sh.jobs[i])
	}
	j := &job{number: 1, text: text, children: children}
	if n := len(sh.jobs); n > 0 {
		j.number = sh.jobs[n-1].number + 1
	}
	sh.jobs, sh.lastJob, sh.changed = append(sh.jobs, j), j.pid(), true
	if sh.interactive() {
		sh.write(abi.Stderr, "["+strconv.Itoa(j.number)+"] "+strconv.Itoa(int(j.pid()))+"\n")
	}
}

// removeJob forgets a job, but for its status.
func (sh *shell) removeJob(j *job) {
	sh.jobs, sh.changed = slices.DeleteFunc(sh.jobs, func(other *job) bool { return other == j }), true
	if j.isDone() {
		sh.remember(j.pid(), abi.Status{Code: sh.pipelineStatus(j.children)})
	}
}

// pollJobs finds out which jobs have ended.
func (sh *shell) pollJobs() {
	for _, j := range sh.jobs {
		if !j.inherited {
			_ = sh.collectJob(j, abi.WaitNoHang)
		} else if sh.k.Kill(j.pid(), 0) != nil {
			j.children = []child{{pid: j.pid(), ended: true}}
		}
	}
}

func (sh *shell) collectJob(j *job, flags abi.WaitFlags) error {
	for i := range j.children {
		if c := &j.children[i]; !c.ended {
			if err := sh.collect(c, flags); err == abi.EINTR {
				return err
			}
			sh.changed = sh.changed || c.ended
		}
	}
	return nil
}

// findJob returns the job that %1, %+, %-, %name, %?text or a process number names, or nil.
func (sh *shell) findJob(spec string) *job {
	name, isSpec := strings.CutPrefix(spec, "%")
	n, err := strconv.Atoi(name)
	for i, j := range slices.Backward(sh.jobs) {
		var found bool
		switch {
		case !isSpec:
			found = err == nil && slices.ContainsFunc(j.children, func(c child) bool { return int(c.pid) == n })
		case err == nil:
			found = j.number == n
		case name == "" || name == "+" || name == "%":
			found = true
		case name == "-":
			found = i < len(sh.jobs)-1 || i == 0
		case name[0] == '?':
			found = strings.Contains(j.text, name[1:])
		default:
			found = strings.HasPrefix(j.text, name)
		}
		if found {
			return j
		}
	}
	return nil
}

func describeSignal(sig abi.Signal) string {
	descriptions := [...]string{
		1: "Hangup", "Interrupt", "Quit", "Illegal instruction", "Trace/breakpoint trap", "Aborted",
		"Bus error", "Floating point exception", "Killed", "User defined signal 1", "Segmentation fault",
		"User defined signal 2", "Broken pipe", "Alarm clock", "Terminated",
	}
	if int(sig) < len(descriptions) {
		return descriptions[sig]
	}
	return "Signal " + strconv.Itoa(int(sig))
}

// controlsJobs reports whether each process of a new job is to lead a process group.
func (sh *shell) controlsJobs() bool { return sh.options.Has(option.Monitor) && sh.subshells == 0 }

// signalJob signals the processes of a job, and with groups the group that each leads.
func (sh *shell) signalJob(j *job, sig abi.Signal, groups bool) (reached bool) {
	for _, member := range j.children {
		if member.pid != 0 && (groups && sh.k.Kill(-member.pid, sig) == nil || !member.ended && sh.k.Kill(member.pid, sig) == nil) {
			reached = true
		}
	}
	return reached
}
