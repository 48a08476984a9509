package syntax

import "slices"

// Token is a kind of word or operator.
type Token uint8

// The operators and keywords that stand in the tree.
const (
	Assign Token = iota
	Plus
	Minus
	Times
	Divide
	Modulo
	Power
	Less
	LessOrEqual
	Equal
	NotEqual
	GreaterOrEqual
	Greater
	Match
	NoMatch
	And
	Or
	Not
	Append
	Pipe
	TwoWay
	Break
	Continue
	Next
	NextFile
	Exit
	Return

	tEnd // of the source
	tNewline
	tNumber
	tString
	tName
	tCallName // a name that "(" follows at once
	tBuiltin
	tAssignOp
	tIncrement
	tDecrement
	tDollar
	tAt
	tQuestion
	tColon
	tComma
	tSemicolon
	tOpenParen
	tCloseParen
	tOpenBracket
	tCloseBracket
	tOpenBrace
	tCloseBrace
	kBegin
	kBeginFile
	kEnd
	kEndFile
	kFunction
	kIf
	kElse
	kWhile
	kDo
	kFor
	kIn
	kSwitch
	kCase
	kDefault
	kDelete
	kGetline
	kPrint
	kPrintf
)

type spelling struct {
	text  string
	token Token
}

// operators has each before any that is a prefix of it.
var operators = [...]spelling{
	{"\n", tNewline}, {"$", tDollar}, {"{", tOpenBrace}, {"}", tCloseBrace}, {"(", tOpenParen},
	{")", tCloseParen}, {"[", tOpenBracket}, {"]", tCloseBracket}, {",", tComma}, {";", tSemicolon},
	{"==", Equal}, {"=", Assign}, {"++", tIncrement}, {"+", Plus}, {"--", tDecrement}, {"-", Minus},
	{"**", Power}, {"*", Times}, {"/", Divide}, {"%", Modulo}, {"^", Power}, {"<=", LessOrEqual},
	{"<", Less}, {">=", GreaterOrEqual}, {">>", Append}, {">", Greater}, {"!=", NotEqual},
	{"!~", NoMatch}, {"!", Not}, {"~", Match}, {"&&", And}, {"||", Or}, {"|&", TwoWay}, {"|", Pipe},
	{"?", tQuestion}, {":", tColon}, {"@", tAt},
}

var keywords = [...]spelling{
	{"BEGIN", kBegin}, {"BEGINFILE", kBeginFile}, {"END", kEnd}, {"ENDFILE", kEndFile},
	{"function", kFunction}, {"func", kFunction}, {"if", kIf}, {"else", kElse}, {"while", kWhile},
	{"do", kDo}, {"for", kFor}, {"in", kIn}, {"switch", kSwitch}, {"case", kCase},
	{"default", kDefault}, {"delete", kDelete}, {"getline", kGetline}, {"print", kPrint},
	{"printf", kPrintf}, {"break", Break}, {"continue", Continue}, {"next", Next},
	{"nextfile", NextFile}, {"exit", Exit}, {"return", Return},
}

// arity returns how many arguments a built-in function takes.
func arity(name string) (least, most int, isBuiltin bool) {
	const many = 1 << 30
	switch name {
	case "rand", "systime":
		return 0, 0, true
	case "length", "srand", "fflush":
		return 0, 1, true
	case "strftime":
		return 0, 3, true
	case "sprintf":
		return 0, many, true
	case "int", "sqrt", "exp", "log", "sin", "cos", "tolower", "toupper", "system", "strtonum",
		"compl", "isarray", "typeof", "mkbool":
		return 1, 1, true
	case "close", "mktime":
		return 1, 2, true
	case "asort", "asorti":
		return 1, 3, true
	case "index", "atan2", "lshift", "rshift":
		return 2, 2, true
	case "substr", "sub", "gsub", "match":
		return 2, 3, true
	case "split", "patsplit":
		return 2, 4, true
	case "and", "or", "xor":
		return 2, many, true
	case "gensub":
		return 3, 4, true
	}
	return 0, 0, false
}

// IsName reports whether text has the form of a variable's name.
func IsName(text string) bool {
	return text != "" && !isDigit(text[0]) && wordLength(text) == len(text)
}

// IsReserved reports whether name belongs to a keyword or a built-in function.
func IsReserved(name string) bool { return classify(name) != tName }

func classify(word string) Token {
	for i := range keywords {
		if keywords[i].text == word {
			return keywords[i].token
		}
	}
	if _, _, isBuiltin := arity(word); isBuiltin {
		return tBuiltin
	}
	return tName
}

func isSpecialVariable(name string) bool {
	switch name {
	case "ARGC", "ARGIND", "ARGV", "CONVFMT", "ENVIRON", "ERRNO", "FIELDWIDTHS", "FILENAME", "FNR",
		"FPAT", "FS", "IGNORECASE", "NF", "NR", "OFMT", "OFS", "ORS", "PROCINFO", "RLENGTH", "RS",
		"RSTART", "RT", "SUBSEP":
		return true
	}
	return false
}

// String returns the spelling of an operator.
func (t Token) String() string {
	for _, o := range slices.Backward(operators[:]) {
		if o.token == t {
			return o.text
		}
	}
	return ""
}
