// Package option holds the settings of set and shopt. The Runner knows a seventh of them, and
// applies none of a command's flags once it meets one that it does not know.
package option

// Option is a setting. Its number is part of the saved state.
type Option uint8

// The options that the shell consults. The others serve only a terminal.
const (
	AllExport         Option = 0
	BraceExpand       Option = 1
	Emacs             Option = 2
	ErrExit           Option = 3
	ErrTrace          Option = 4
	FuncTrace         Option = 5
	HashAll           Option = 6
	HistExpand        Option = 7
	Monitor           Option = 12
	NoClobber         Option = 13
	NoExec            Option = 14
	NoGlob            Option = 15
	NoUnset           Option = 18
	Physical          Option = 20
	PipeFail          Option = 21
	POSIX             Option = 22
	Verbose           Option = 24
	Vi                Option = 25
	XTrace            Option = 26
	DotGlob           Option = 45
	ExecFail          Option = 46
	ExpandAliases     Option = 47
	ExtGlob           Option = 49
	FailGlob          Option = 51
	GlobSkipDots      Option = 54
	GlobStar          Option = 55
	InheritErrExit    Option = 62
	LastPipe          Option = 64
	LocalVarInherit   Option = 66
	LoginShell        Option = 68
	NoCaseGlob        Option = 71
	NoCaseMatch       Option = 72
	NullGlob          Option = 74
	PatsubReplacement Option = 75
	ShiftVerbose      Option = 80
	SourcePath        Option = 81
	XPGEcho           Option = 83
)

// The options below firstShopt belong to set.
const firstShopt = 27

type description struct {
	name   string
	letter byte
	on     bool // by default
	fixed  bool // cannot leave its default
}

var table = [...]description{
	AllExport:   {name: "allexport", letter: 'a'},
	BraceExpand: {name: "braceexpand", letter: 'B', on: true},
	Emacs:       {name: "emacs"},
	ErrExit:     {name: "errexit", letter: 'e'},
	ErrTrace:    {name: "errtrace", letter: 'E'},
	FuncTrace:   {name: "functrace", letter: 'T'},
	HashAll:     {name: "hashall", letter: 'h', on: true},
	HistExpand:  {name: "histexpand", letter: 'H'},
	{name: "history"},
	{name: "ignoreeof"},
	{name: "interactive-comments", on: true},
	{name: "keyword", letter: 'k', fixed: true},
	Monitor:   {name: "monitor", letter: 'm'},
	NoClobber: {name: "noclobber", letter: 'C'},
	NoExec:    {name: "noexec", letter: 'n'},
	NoGlob:    {name: "noglob", letter: 'f'},
	{name: "nolog"},
	{name: "notify", letter: 'b'},
	NoUnset: {name: "nounset", letter: 'u'},
	{name: "onecmd", letter: 't', fixed: true},
	Physical: {name: "physical", letter: 'P'},
	PipeFail: {name: "pipefail"},
	POSIX:    {name: "posix"},
	{name: "privileged", letter: 'p'},
	Verbose: {name: "verbose", letter: 'v'},
	Vi:      {name: "vi"},
	XTrace:  {name: "xtrace", letter: 'x'},
	{name: "autocd"},
	{name: "assoc_expand_once", fixed: true},
	{name: "cdable_vars", fixed: true},
	{name: "cdspell"},
	{name: "checkhash"},
	{name: "checkjobs"},
	{name: "checkwinsize", on: true},
	{name: "cmdhist", on: true},
	{name: "compat31", fixed: true},
	{name: "compat32", fixed: true},
	{name: "compat40", fixed: true},
	{name: "compat41", fixed: true},
	{name: "compat42", fixed: true},
	{name: "compat43", fixed: true},
	{name: "compat44", fixed: true},
	{name: "complete_fullquote", on: true},
	{name: "direxpand"},
	{name: "dirspell"},
	DotGlob:       {name: "dotglob"},
	ExecFail:      {name: "execfail"},
	ExpandAliases: {name: "expand_aliases"},
	{name: "extdebug", fixed: true},
	ExtGlob: {name: "extglob"},
	{name: "extquote", on: true},
	FailGlob: {name: "failglob"},
	{name: "force_fignore", on: true},
	{name: "globasciiranges", on: true},
	GlobSkipDots: {name: "globskipdots", on: true},
	GlobStar:     {name: "globstar"},
	{name: "gnu_errfmt", fixed: true},
	{name: "histappend"},
	{name: "histreedit"},
	{name: "histverify"},
	{name: "hostcomplete", on: true},
	{name: "huponexit"},
	InheritErrExit: {name: "inherit_errexit"},
	{name: "interactive_comments", on: true},
	LastPipe: {name: "lastpipe"},
	{name: "lithist"},
	LocalVarInherit: {name: "localvar_inherit"},
	{name: "localvar_unset", fixed: true},
	LoginShell: {name: "login_shell"},
	{name: "mailwarn"},
	{name: "no_empty_cmd_completion"},
	NoCaseGlob:  {name: "nocaseglob"},
	NoCaseMatch: {name: "nocasematch"},
	{name: "noexpand_translation", fixed: true},
	NullGlob:          {name: "nullglob"},
	PatsubReplacement: {name: "patsub_replacement", on: true},
	{name: "progcomp", on: true},
	{name: "progcomp_alias"},
	{name: "promptvars", on: true},
	{name: "restricted_shell", fixed: true},
	ShiftVerbose: {name: "shift_verbose"},
	SourcePath:   {name: "sourcepath", on: true},
	{name: "varredir_close", fixed: true},
	XPGEcho: {name: "xpg_echo"},
}
