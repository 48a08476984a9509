package policy

import (
	"fmt"
	"strings"
)

// loadsCode lists the variables that make common programs run, load or trust something else.
var loadsCode = strings.Fields(`
	PATH HOME SHELL ENV BASH_ENV BASH_FUNC_* SHELLOPTS BASHOPTS PS4 PROMPT_COMMAND CDPATH IFS ZDOTDIR XDG_*
	LD_* DYLD_* GCONV_PATH GLIBC_TUNABLES LOCPATH NLSPATH HOSTALIASES MALLOC_* OPENSSL_* SSL_CERT_*
	GIT_* SSH_* SUDO_* GNUPGHOME *PAGER *EDITOR VISUAL BROWSER LESS LESSOPEN LESSCLOSE LESSEDIT LESSKEY* LESSGLOBALTAGS
	MANOPT TAR_OPTIONS RIPGREP_CONFIG_PATH
	*_PROXY *_proxy CURL_HOME WGETRC DOCKER_* KUBECONFIG
	NODE_OPTIONS NODE_PATH NODE_EXTRA_CA_CERTS NODE_REPL_EXTERNAL_MODULE NPM_CONFIG_* npm_config_* YARN_* BUN_* COREPACK_*
	PYTHONSTARTUP PYTHONPATH PYTHONHOME PYTHONUSERBASE PYTHONBREAKPOINT PYTHONINSPECT PYTHONWARNINGS
	PYTHONEXECUTABLE PYTHONPLATLIBDIR PYTHONPYCACHEPREFIX PYTEST_ADDOPTS PYTEST_PLUGINS PIP_* UV_* PYENV_*
	GOFLAGS GOENV GOROOT GOPATH GOBIN GOPROXY GOSUMDB GOTOOLCHAIN GOAUTH GOCACHE* GOMODCACHE GOWORK GCCGO* CGO_*FLAGS*
	CC CXX CPP FC AR LD AS PKG_CONFIG* CFLAGS CXXFLAGS CPPFLAGS LDFLAGS COMPILER_PATH GCC_EXEC_PREFIX
	MAKE MAKEFLAGS MAKEFILES MAKEOVERRIDES MAKESHELL MFLAGS GNUMAKEFLAGS
	PERL5* PERLLIB RUBYOPT RUBYLIB GEM_* BUNDLE_* LUA_* PHPRC PHP_INI_SCAN_DIR
	JAVA_HOME CLASSPATH *JAVA_OPTIONS JAVA_TOOL_OPTIONS JAVA_OPTS MAVEN_* GRADLE_* RUSTC* RUSTDOC* RUSTFLAGS RUSTUP_* CARGO_*
`)

// ownSettings lists, for programs that run any code that their arguments name, the variables that
// only do what an argument could. Under a rule that takes any arguments, refusing them guards nothing.
var ownSettings = map[string][]string{
	"python": {"PYTHONPATH", "PYTHONWARNINGS", "PYTHONPYCACHEPREFIX", "PYTHONBREAKPOINT", "PYTEST_*"},
	"pytest": {"PYTHONPATH", "PYTHONWARNINGS", "PYTHONPYCACHEPREFIX", "PYTHONBREAKPOINT", "PYTEST_*"},
	"node":   {"NODE_OPTIONS", "NODE_PATH"},
	"go":     {"GOFLAGS", "GOWORK"},
	"perl":   {"PERL5LIB", "PERL5OPT"},
	"ruby":   {"RUBYLIB", "RUBYOPT"},
	"java":   {"CLASSPATH", "JAVA_TOOL_OPTIONS"},
}

// maySet reports whether a script may export the variable to the rule's program.
func (r HostRule) maySet(name string) bool {
	if r.Vars != nil {
		return namesVariable(r.Vars, name)
	}
	return !namesVariable(loadsCode, name) || len(r.Subcommands) == 0 && r.Flags == nil && !r.Ask &&
		namesVariable(ownSettings[strings.TrimRight(r.Program, "0123456789.")], name)
}

// namesVariable reports whether name matches one of the patterns, in which * stands for any text.
func namesVariable(patterns []string, name string) bool {
	for _, pattern := range patterns {
		if matchStars(pattern, name) {
			return true
		}
	}
	return false
}

func matchStars(pattern, name string) bool {
	start, rest, starred := strings.Cut(pattern, "*")
	name, ok := strings.CutPrefix(name, start)
	if !ok || !starred {
		return ok && name == ""
	}
	for {
		part, after, more := strings.Cut(rest, "*")
		if !more {
			return strings.HasSuffix(name, part)
		}
		if _, name, ok = strings.Cut(name, part); !ok {
			return false
		}
		rest = after
	}
}

func validateVariable(name string) error {
	if name == "" || strings.ContainsAny(name, "=$ \t\n\x00") {
		return fmt.Errorf("variable %q: give its bare name, such as GOFLAGS", name)
	}
	return nil
}
