package dump

import (
	"encoding/hex"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// algorithmTags are the names of the algorithms in BSD-style lines and in messages.
var algorithmTags = [...]string{
	bulk.MD5: "MD5", bulk.SHA1: "SHA1", bulk.SHA224: "SHA224", bulk.SHA256: "SHA256", bulk.SHA384: "SHA384", bulk.SHA512: "SHA512",
}

// hashsum prints or checks digests. It is md5sum, sha256sum and their kin.
type hashsum struct {
	checker
	tagged, zero, check bool
	binary, text        bool
}

func hashsumFor(algorithm bulk.Algorithm) command.Spec {
	return command.Spec{
		Name: strings.ToLower(algorithmTags[algorithm]) + "sum",
		New:  func() command.Command { return &hashsum{checker: checker{algorithm: algorithm}} },
	}
}

func (c *hashsum) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Print or check the "+algorithmTags[c.algorithm]+" digest of each FILE.")
	d.Flag("-b, --binary", "put * before each name").On(&c.binary).Off(&c.text)
	d.Flag("-t, --text", "put a space before each name (the default)").On(&c.text).Off(&c.binary)
	d.Flag("--tag", "print lines of the form ALGORITHM (FILE) = DIGEST").On(&c.tagged).Off(&c.text)
	c.declareShared(d)
}

func (c *hashsum) declareShared(d *command.Decl) {
	d.Flag("-z, --zero", "end lines with NUL, and do not escape names").On(&c.zero)
	d.Flag("-c, --check", "read digests from each FILE and verify them").On(&c.check)
	d.Flag("--ignore-missing", "with -c, pass over files that do not exist").On(&c.ignoreMissing)
	command.Set(d.Flag("--quiet", "with -c, print nothing for a match"), &c.verbosity, failuresOnly)
	command.Set(d.Flag("--status", "with -c, only set the exit status"), &c.verbosity, statusOnly)
	d.Flag("--strict", "with -c, fail on a malformed line").On(&c.strict)
	command.Set(d.Flag("-w, --warn", "with -c, report each malformed line"), &c.verbosity, withWarnings)
}

func (c *hashsum) Run(p *command.Proc) error {
	if c.tagged && c.text {
		return command.Usagef("--tag does not support --text mode")
	}
	if c.tagged && c.check && !c.zero {
		return command.Usagef("the --tag option is meaningless when verifying checksums")
	}
	return c.run(p)
}

func (c *hashsum) run(p *command.Proc) error {
	if err := c.validate(); err != nil {
		return err
	}
	if c.check {
		c.checkLists(p)
		return nil
	}
	for in := range p.Inputs() {
		if sum := digestOf(c.algorithm, in); in.Err() == nil {
			c.print(p.Out, sum, in.Name)
		}
	}
	return nil
}

func (c *hashsum) validate() error {
	var option string
	switch {
	case c.check && c.zero:
		return command.Usagef("the --zero option is not supported when verifying checksums")
	case c.check && (c.binary || c.text):
		return command.Usagef("the --binary and --text options are meaningless when verifying checksums")
	case c.check:
		return nil
	case c.ignoreMissing:
		option = "ignore-missing"
	case c.verbosity != allResults:
		option = [...]string{failuresOnly: "quiet", statusOnly: "status", withWarnings: "warn"}[c.verbosity]
	case c.strict:
		option = "strict"
	default:
		return nil
	}
	return command.Usagef("the --%s option is meaningful only when verifying checksums", option)
}

// digestOf returns the digest of the rest of in, in hexadecimal.
func digestOf(algorithm bulk.Algorithm, in *command.Reader) string {
	h := bulk.Hash{Algorithm: algorithm}
	for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
		_, _ = h.Write(chunk)
	}
	return hex.EncodeToString(h.Sum(nil))
}

func (c *hashsum) print(out *command.Writer, sum, name string) {
	if !c.zero && strings.ContainsAny(name, "\\\n\r") {
		out.WriteByte('\\')
		name = escapeName(name)
	}
	switch {
	case c.tagged:
		out.WriteString(algorithmTags[c.algorithm] + " (" + name + ") = " + sum)
	case c.binary:
		out.WriteString(sum + " *" + name)
	default:
		out.WriteString(sum + "  " + name)
	}
	c.endLine(out)
}

func (c *hashsum) endLine(out *command.Writer) {
	if c.zero {
		out.WriteByte(0)
	} else {
		out.WriteByte('\n')
	}
}

func escapeName(name string) string {
	return strings.NewReplacer(`\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(name)
}

func unescapeName(escaped string) (name string, ok bool) {
	for {
		plain, rest, found := strings.Cut(escaped, `\`)
		if name += plain; !found {
			return name, true
		}
		i := strings.Index(`\nr`, rest[:min(1, len(rest))])
		if i < 0 || rest == "" {
			return "", false
		}
		name, escaped = name+"\\\n\r"[i:i+1], rest[1:]
	}
}
