package shell

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/wire"
	"github.com/nacre-sh/nacre/interp/internal/shell/option"
	"github.com/nacre-sh/nacre/interp/internal/shell/vars"
)

// state is all that a subshell copies, but for the variables. A subshell shares its maps and
// slices, so they are replaced and never changed in place.
type state struct {
	lasting
	session
	// changed says that lasting, options aside, differs from what was last saved.
	changed bool
	// ownsFunctions says that the map of functions is not shared.
	ownsFunctions bool
}

// lasting is the state that outlives a run.
type lasting struct {
	options   option.Set
	dir       string // as cd was told it, links and all
	dirStack  []string
	umask     abi.Mode
	functions map[string]*function
	aliases   map[string]string
	jobs      []*job
	lastJob   abi.PID // $!
	shellPID  abi.PID // $$
	parentPID abi.PID
	epoch     int64  // when SECONDS was 0, in Unix nanoseconds
	random    uint32 // the state of RANDOM, or 0 until it is seeded
	// optionOffset is getopts' place within the argument that OPTIND names.
	optionOffset int
	// foreign holds the entries of the environment whose names are not identifiers.
	foreign []string
}

// session is the state that ends with a run.
type session struct {
	name   string // $0
	params []string
	// invocation is the letter that $- ends with: c, s or i. It is 0 for a script file.
	invocation byte
	status     int
	// pipeStatus is PIPESTATUS, unless it is nil and that holds lastStatus alone.
	pipeStatus []int
	lastStatus int
	lastArg    string // $_
	line       int
	frames     []frame
	traps      trapTable
	// tested counts the conditions, and the like, within which a failure does not trigger set -e.
	tested    int
	loops     int // around the command in hand, within its function
	subshells int // BASH_SUBSHELL
	nesting   int // of eval and $( ), which set -x shows
}

// frame is a call of a function, a sourced file, or the script.
type frame struct {
	function, source string
	callLine         int // 0 for the script
	// options are those to go back to, after "local -".
	options *option.Set
}

const defaultUmask abi.Mode = 0o022

// stateVersion must change whenever the encoding does, since snapshots store it.
const stateVersion = 1

func (sh *shell) encode(e *wire.Encoder) {
	e.Uint(stateVersion)
	sh.vars.Encode(e)
	sh.lasting.encode(e)
	sh.session.encode(e)
}

// decodeShell reverses encode. The caller checks d.
func (in *instance) decodeShell(d *wire.Decoder) *shell {
	if d.Uint() != stateVersion {
		d.Fail()
	}
	sh := &shell{instance: in, vars: vars.Decode(d)}
	sh.lasting.decode(d)
	sh.session.decode(d)
	return sh
}

func (l *lasting) encode(e *wire.Encoder) {
	e.Uint(l.options[0])
	e.Uint(l.options[1])
	e.String(l.dir)
	e.Strings(l.dirStack)
	e.Strings(l.foreign)
	for _, n := range [...]int64{
		int64(l.umask), int64(l.lastJob), int64(l.shellPID), int64(l.parentPID),
		l.epoch, int64(l.random), int64(l.optionOffset),
	} {
		e.Int(n)
	}
	e.Len(len(l.functions))
	for _, name := range sortedKeys(l.functions) {
		e.String(name)
		l.functions[name].encode(e)
	}
	e.Len(len(l.aliases))
	for _, name := range sortedKeys(l.aliases) {
		e.String(name)
		e.String(l.aliases[name])
	}
	e.Len(len(l.jobs))
	for _, j := range l.jobs {
		j.encode(e)
	}
}

func (l *lasting) decode(d *wire.Decoder) {
	l.options = option.Set{d.Uint(), d.Uint()}
	l.dir, l.dirStack, l.foreign = d.String(), d.Strings(), d.Strings()
	l.umask = abi.Mode(d.Int())
	l.lastJob, l.shellPID, l.parentPID = abi.PID(d.Int()), abi.PID(d.Int()), abi.PID(d.Int())
	l.epoch, l.random, l.optionOffset = d.Int(), uint32(d.Int()), decodeCount(d)
	l.functions, l.aliases = map[string]*function{}, map[string]string{}
	for range d.Len() {
		name := d.String()
		l.functions[name] = decodeFunction(d)
	}
	for range d.Len() {
		name := d.String()
		l.aliases[name] = d.String()
	}
	for range d.Len() {
		l.jobs = append(l.jobs, decodeJob(d))
	}
}

func (s *session) encode(e *wire.Encoder) {
	e.String(s.name)
	e.Strings(s.params)
	e.String(s.lastArg)
	for _, n := range [...]int{int(s.invocation), s.status, s.lastStatus, s.tested, s.subshells, s.nesting} {
		e.Int(int64(n))
	}
	e.Len(len(s.pipeStatus))
	for _, status := range s.pipeStatus {
		e.Int(int64(status))
	}
	e.Len(len(s.frames))
	for _, f := range s.frames {
		e.String(f.function)
		e.String(f.source)
		e.Int(int64(f.callLine))
	}
	s.traps.encode(e)
}

func (s *session) decode(d *wire.Decoder) {
	s.name, s.params, s.lastArg = d.String(), d.Strings(), d.String()
	s.invocation, s.status, s.lastStatus = byte(decodeCount(d)), decodeCount(d), decodeCount(d)
	s.tested, s.subshells, s.nesting = decodeCount(d), decodeCount(d), decodeCount(d)
	for range d.Len() {
		s.pipeStatus = append(s.pipeStatus, decodeCount(d))
	}
	for range d.Len() {
		s.frames = append(s.frames, frame{function: d.String(), source: d.String(), callLine: decodeCount(d)})
	}
	s.traps.decode(d)
}

func decodeCount(d *wire.Decoder) int {
	n := d.Int()
	if n < 0 || n > math.MaxInt32 {
		d.Fail()
		return 0
	}
	return int(n)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K {
	if len(m) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(m))
}

// with returns a copy of m in which key has value.
func with[K comparable, V any](m map[K]V, key K, value V) map[K]V {
	m = without(m, key)
	m[key] = value
	return m
}

// without returns a copy of m that lacks key.
func without[K comparable, V any](m map[K]V, key K) map[K]V {
	copied := make(map[K]V, len(m)+1)
	maps.Copy(copied, m)
	delete(copied, key)
	return copied
}
