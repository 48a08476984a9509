package changes

import (
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/git/repo"
)

// The parts of the patterns below.
const (
	blank  = `[[:blank:]]`
	gap    = blank + "+"
	maybe  = blank + "*"
	indent = "^" + maybe
	name   = `[A-Za-z_]\w*`
	// call is a name and the start of its parameters, on a line that ends no statement.
	call = name + maybe + `\([^;]*`
)

func anyOf(words string) string { return "(" + strings.ReplaceAll(words, " ", "|") + ")" }

func modifiers(words string) string { return "(" + anyOf(words) + gap + ")*" }

// indented matches a whole line, and makes its heading of what follows the indentation.
func indented(pattern string) string { return indent + "(" + pattern + ")$" }

// unless rejects the lines that start with one of some words.
func unless(words string) string { return "!" + indent + anyOf(words) }

// builtinHeadings returns the patterns, in the syntax of xfuncname, that give the headings of one of
// git's own drivers. It reports whether git has that driver: the patterns of a few are left out.
func builtinHeadings(language repo.Attr) (patterns []string, inGit bool) {
	switch language {
	case "bash":
		const parens = maybe + `\(` + maybe + `\)`
		patterns = []string{indent + "(" + name + parens + "|function" + gap + name + "(" + parens + "|" + gap + ")" + maybe + anyOf(`\{ \(\(? \[\[`) + ")"}
	case "cpp":
		patterns = []string{"!" + indent + name + `:\s*($|/[/*])`, `^((::\s*)?[A-Za-z_].*)$`}
	case "csharp":
		const access, kind = "public protected internal private static new sealed unsafe ", `[][<>@.~_[:alnum:]]+` + gap
		const member = access + "virtual override"
		patterns = []string{
			unless("if else switch case for while do return throw catch new using instanceof"),
			indented(modifiers(member+" async") + kind + `[<>@._[:alnum:]]+` + maybe + `\(.*\)` + maybe),
			indented(modifiers(member) + kind + `[@._[:alnum:]]+` + maybe),
			indented("(" + modifiers(access+"abstract partial") + anyOf("class struct record interface enum") + "|namespace)" + blank + ".*"),
		}
	case "css":
		patterns = []string{`![:;]\s*$`, `^[#.:@[]?[0-9A-Za-z_].*`}
	case "elixir":
		patterns = []string{indented(anyOf("def defp defmacro defmodule defprotocol defimpl test") + blank + ".*")}
	case "golang":
		patterns = []string{indented("func.*"), indent + "(type" + blank + ".*(struct|interface)" + maybe + `\{?)`}
	case "html":
		patterns = []string{indented("<[Hh][1-6](" + blank + ".*)?>.*")}
	case "java":
		patterns = []string{
			unless("if switch for while do return throw catch new instanceof"),
			indented(modifiers("[a-z]+") + anyOf("class interface enum") + gap + `[A-Za-z][0-9A-Za-z_$]*` + blank + ".*"),
			indented(`([A-Za-z_<>&][][0-9A-Za-z_<>&?.,]*` + gap + ")+" + call),
		}
	case "kotlin":
		patterns = []string{indented(modifiers("[a-z]+") + anyOf("class interface fun") + blank + ".*")}
	case "markdown":
		patterns = []string{"^ {0,3}#{1,6}" + blank + ".*"}
	case "objc":
		patterns = []string{
			unless("if else switch for while do return"),
			indented("[-+]" + maybe + `\(` + maybe + name + `[[:alnum:][:blank:]_*]*\)` + maybe + name + ".*"),
			indented("(" + name + gap + ")+" + call),
			"^(@" + anyOf("interface implementation protocol") + blank + ".*)",
		}
	case "perl":
		const opening = `(\{` + maybe + `)?(#.*)?$`
		patterns = []string{
			"^package .*", "^=head[0-9] .*",
			`^sub [[:alnum:]_':]+` + maybe + `(\([^)]*\)` + maybe + `)?(:[^;#]*)?` + opening,
			"^" + anyOf("BEGIN UNITCHECK CHECK INIT END AUTOLOAD DESTROY") + maybe + opening,
		}
	case "php":
		patterns = []string{
			indented(modifiers("public protected private static abstract final") + "function.*"),
			indented(anyOf("("+anyOf("abstract final")+gap+")?class interface trait enum") + ".*"),
		}
	case "python":
		patterns = []string{indented(anyOf("class def async"+gap+"def") + blank + ".*")}
	case "ruby":
		patterns = []string{indented(anyOf("class module def") + blank + ".*")}
	case "rust":
		patterns = []string{indented(`(pub(\([^)]+\))?\s+)?(` + anyOf(`async const unsafe extern\s+"[^"]+"`) + `\s+)?` +
			anyOf("struct enum union mod trait fn impl macro_rules!") + `[<[:blank:]][^;]*`)}
	case "tex":
		patterns = []string{`^(\\` + anyOf("part chapter (sub)*section") + `\*?\{.*)`}
	case "ada", "bibtex", "dts", "fortran", "fountain", "matlab", "pascal", "scheme":
	default:
		return nil, false
	}
	return patterns, true
}
