package magic

import (
	"bytes"
	"path"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/regex"
)

// sign is evidence of a language: a word near the start of a text, and perhaps a pattern too.
type sign struct {
	guess
	word    string
	within  int    // the last offset for the word
	pattern string // for the first patternReach bytes, in PCRE's syntax with ^ and $ at each line
}

const patternReach = 8192

var (
	python     = guess{"Python script text executable", "text/x-script.python"}
	cSource    = guess{"C source text", "text/x-c"}
	cppSource  = guess{"C++ source text", "text/x-c++"}
	java       = guess{"Java source", "text/x-java"}
	javaScript = guess{"JavaScript source", "application/javascript"}
	html       = guess{"HTML document text", "text/html"}
	ruby       = guess{"Ruby script text", "text/x-ruby"}
	perlModule = guess{"Perl5 module source text", ""}
	makefile   = guess{"makefile script text", "text/x-makefile"}
	troff      = guess{"troff or preprocessor input text", "text/troff"}
	sgml       = guess{"exported SGML document text", ""}
	latex      = guess{"LaTeX document text", "text/x-tex"}
)

const (
	diffMIME = "text/x-diff"
	cppClass = `^\s*class\s+[\w:]+\s*\{(.*\n*)*\};?$`
)

// signs are in the order of their weight.
var signs = [...]sign{
	{guess{"XHTML document text", "text/html"}, "<?xml version=", 0, `(?i)\A[\s\S]{0,4096}<!doctype\s+html`},
	{guess{"XML 1.0 document text", "text/xml"}, `<?xml version="1.0"`, 0, ""},
	{guess{"XML 1.0 document text", "text/xml"}, `<?xml version='1.0'`, 0, ""},
	{guess{"unified diff output text", diffMIME}, "--- ", 4096, `^--- .*\n\+\+\+ .*\n@@`},
	{guess{"PHP script text", "text/x-php"}, "<?php", 0, ""},
	{guess{python.description, ""}, `"""`, 0, ""},
	{guess{"Objective-C source text", "text/x-objective-c"}, "#import", 8192, `^#import\s+["<]`},
	{cppSource, "namespace", 8192, `^namespace\s+[_[:alpha:]]{1,30}\s*\{`},
	{cppSource, "using", 8192, `^using\s+(namespace )?std(::)?[[:alpha:]]*\s*;`},
	{cppSource, "template", 8192, `^\s*template\s*<.*>\s*$`},
	{cppSource, "virtual", 8192, `^\s*virtual\s+.*[};]\s*$`},
	{cppSource, "class", 8192, cppClass},
	{cppSource, "p", 8192, `^\s*(public|private|protected):`},
	{javaScript, "use strict", 8192, `\A["']use strict["']`},
	{javaScript, "module", 8192, `module(\.exports|\[["']exports["']\]).*=`},
	{javaScript, "require(", 8192, `^(const|var|let).*=.*require\(|^require\(["']`},
	{javaScript, "port", 8192, `^export (function|class|default|const|var|let|async) |^(import|export)(.* from | ["']\./)`},
	{javaScript, "(function", 8192, `\((async )?function[( ]`},
	{javaScript, "typeof", 8192, `typeof.*[!=]==`},
	{python, "import", 8192, `^from[ \t]+[\w.]+[ \t]+import.*$`},
	{python, "def __init__", 4096, `def __init__[\s\S]{0,64}self`},
	{python, "if __name__", 4096, `if __name__[\s\S]{0,64}('__main__'|"__main__")`},
	{python, "import", 8192, `^import [_[:alpha:]]+ as [[:alpha:]]\s*$`},
	{python, "class", 8192, `^class [_[:alpha:]]+(\(.*\))? *:([ \t]+pass)?$`},
	{python, "try:", 4096, `try:[\s\S]*(^\s*except.*:$|finally:)`},
	{python, "def ", 8192, `^\s*def +[_a-zA-Z][\s\S]*\([[:alpha:]*_, ]*\):$`},
	{html, "<!", 4096, `(?i)\A[\s\S]{0,4096}<!doctype\s+html`},
	{cSource, "#include", 8192, `^#include`},
	{perlModule, "package", 8192, `^package[ \t]+[\w:]+ *;`},
	{ruby, "require", 8192, `^\s*require\s'[A-Za-z_/.]+'`},
	{ruby, "end", 8192, `^\s*((class|module)\s[A-Z]|def [a-z])[\s\S]*^\s*end(\s+[;#].*)?$`},
	{html, "<", 4096, `(?i)\A[\s\S]{0,4096}<((head|title|html|script|style|table)[>\s]|a\s+href=)`},
	{java, "import", 8192, `^import.*;$`},
	{guess{java.description + " text", java.mime}, "main(", 8192, `main\([\s\S]*String`},
	{cSource, "#", 8192, `^#\s*pragma|^#\s*ifn?def[\s\S]*^#\s*(endif$|define)`},
	{cSource, "*", 8192, `^\s*(char|double|float) ?\*.+;\s*$`},
	{cSource, "extern", 8192, `^\s*extern\s`},
	{cSource, "struct", 8192, `^struct\s`},
	{cSource, "union", 8192, `^union\s`},
	{cSource, "main(", 8192, `main\(.*\)\s*\{`},
	{guess{"diff output text", diffMIME}, "diff ", 0, ""},
	{guess{"diff output text", diffMIME}, "Only in ", 0, ""},
	{guess{"context diff output text", diffMIME}, "*** ", 0, `\A.*\n--- `},
	{makefile, "", 0, `\A(.*\n){0,99}(CFLAGS|VPATH|LDFLAGS|all:|\.PRECIOUS)`},
	{guess{"automake makefile script text", makefile.mime}, "SUBDIRS", 8192, `^SUBDIRS\s+=`},
	{guess{"M4 macro processor script text", "text/x-m4"}, "", 0, `^(dnl |AC_DEFUN\(\[)`},
	{guess{"assembler source text", "text/x-asm"}, ".", 8192, `^[ \t]*\.(asciiz|byte|even|globl|text|file|type)`},
	{guess{"LaTeX 2e document text", latex.mime}, `\documentclass`, 4096, ""},
	{latex, `\begin`, 4096, ""},
	{guess{"Perl POD document text", ""}, "=", 1024, `\A[\s\S]{0,1024}^=(pod$|head[12] |encoding )`},
	{troff, "", 0, `\A[.']\\"`},
	{guess{"DOS batch file text", "text/x-msdos-batch"}, "@", 0, `(?i)\A@ ?(echo off|rem|set )`},
	{guess{"ReStructuredText file", ""}, "==", 8192, `^=+$[\s\S]*^\.\.[A-Za-z]`},
	{guess{"XML document text", "text/xml"}, "<?xml", 0, ""},
	{sgml, "<!--", 4096, ""},
	{sgml, "<!", 4096, `(?i)\A[\s\S]{0,4096}<!doctype`},
}

func (g *Guesser) language(text []byte) guess {
	if found := script(text); found != (guess{}) {
		return found
	}
	for i := range signs {
		if s := &signs[i]; bulk.Index(text[:min(len(text), s.within+len(s.word))], []byte(s.word)) >= 0 && g.matches(s.pattern, text) {
			return s.guess
		}
	}
	return guess{}
}

func (g *Guesser) matches(pattern string, text []byte) bool {
	if pattern == "" {
		return true
	}
	re := g.patterns[pattern]
	if re == nil {
		var err error
		if re, err = regex.Compile("(?m)"+pattern, regex.Options{Syntax: regex.Perl, Bytes: true}); err != nil {
			panic(err)
		}
		g.patterns[pattern] = re
	}
	return re.Match(text[:min(len(text), patternReach)])
}

// script names a language by the interpreter on the first line.
func script(text []byte) guess {
	line, _, _ := bytes.Cut(text, []byte{'\n'})
	interpreter, found := strings.CutPrefix(string(line), "#!")
	words := strings.Fields(interpreter)
	if !found || len(words) == 0 || words[0][0] != '/' {
		return guess{}
	}
	program, viaEnv := path.Base(words[0]), words[0] == "/usr/bin/env" && len(words) > 1
	if interpreter = strings.TrimSpace(interpreter); viaEnv {
		program, interpreter = words[1], strings.TrimSpace(interpreter[len(words[0]):])
	}
	const shell = "text/x-shellscript"
	known := func(name, mime string) guess { return guess{name + " text executable", mime} }
	switch {
	case words[0] == "/bin/sh":
		return known("POSIX shell script", shell)
	case program == "bash":
		return known("Bourne-Again shell script", shell)
	case program == "zsh":
		return known("Paul Falstad's zsh script", shell)
	case strings.HasPrefix(program, "python"):
		return python
	case program == "node" || program == "nodejs":
		return guess{"Node.js script executable", javaScript.mime}
	case program == "ruby":
		return known("Ruby script", ruby.mime)
	case program == "awk" && !viaEnv:
		return known("awk script", "text/x-awk")
	case program == "gawk" && !viaEnv:
		return known("GNU awk script", "text/x-gawk")
	}
	return known("a "+interpreter+" script", "")
}
