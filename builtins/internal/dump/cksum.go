package dump

import (
	"errors"
	"math/bits"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/bulk"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// cksum prints a checksum and a size, or else works as hashsum does.
type cksum struct {
	hashsum
	legacy func(out *command.Writer, in *command.Reader) // nil for a digest
}

func (c *cksum) Declare(d *command.Decl) {
	c.legacy, c.tagged, c.anyTag = printCRC, true, true
	d.Usage("[OPTION]... [FILE]...", "Print the CRC and the size of each FILE, or print or check another checksum.")
	d.Flag("-a, --algorithm=TYPE", "use crc, bsd, sysv, md5, sha1, sha224, sha256, sha384 or sha512").Func(c.setAlgorithm)
	d.Flag("--tag", "print a digest as ALGORITHM (FILE) = DIGEST (the default)").On(&c.tagged)
	d.Flag("--untagged", "print a digest as md5sum does").Off(&c.tagged)
	d.Flag("-l, --length=BITS", "set the length of a blake2b digest").Unsupported("use -a sha256 or -a sha512")
	c.declareShared(d)
}

func (c *cksum) setAlgorithm(name string) error {
	names := []string{"bsd", "sysv", "crc", "md5", "sha1", "sha224", "sha256", "sha384", "sha512", "blake2b", "sm3"}
	i, err := command.Choose("--algorithm", name, names...)
	if err != nil {
		return err
	}
	c.anyTag, c.legacy = false, nil
	if legacy := [...]func(*command.Writer, *command.Reader){printBSD, printSysV, printCRC}; i < len(legacy) {
		c.legacy = legacy[i]
	} else if tag := slices.Index(algorithmTags[:], strings.ToUpper(names[i])); tag >= 0 {
		c.algorithm = bulk.Algorithm(tag)
	} else {
		return command.Unsupported("the algorithm "+names[i], "use -a sha256 or -a sha512")
	}
	return nil
}

func (c *cksum) Run(p *command.Proc) error {
	if c.legacy == nil || c.check && c.anyTag {
		return c.run(p)
	}
	if c.check {
		return errors.New("--check is not supported with --algorithm={bsd,sysv,crc}")
	}
	if err := c.validate(); err != nil {
		return err
	}
	for in := range p.Inputs() {
		if in.Peek(1); in.Err() != nil {
			continue
		}
		if c.legacy(p.Out, in); len(p.Args) > 0 {
			p.Out.WriteString(" " + in.Name)
		}
		c.endLine(p.Out)
	}
	return nil
}

// fold feeds all of in to a checksum that starts at zero.
func fold(in *command.Reader, add func(uint32, []byte) uint32) (sum uint32, size int64) {
	for chunk := in.Chunk(); len(chunk) > 0; chunk = in.Chunk() {
		sum, size = add(sum, chunk), size+int64(len(chunk))
	}
	return sum, size
}

func printCRC(out *command.Writer, in *command.Reader) {
	crc, size := fold(in, bulk.CRCPOSIX)
	var length []byte
	for n := size; n > 0; n >>= 8 {
		length = append(length, byte(n))
	}
	out.Printf("%d %d", ^bulk.CRCPOSIX(crc, length), size)
}

func printBSD(out *command.Writer, in *command.Reader) {
	sum, size := fold(in, func(sum uint32, b []byte) uint32 {
		for _, c := range b {
			sum = uint32(bits.RotateLeft16(uint16(sum), -1) + uint16(c))
		}
		return sum
	})
	out.Printf("%05d %5d", sum, (size+1023)/1024)
}

func printSysV(out *command.Writer, in *command.Reader) {
	sum, size := fold(in, func(sum uint32, b []byte) uint32 {
		for _, c := range b {
			sum += uint32(c)
		}
		return sum
	})
	sum = sum&0xffff + sum>>16
	out.Printf("%d %d", sum&0xffff+sum>>16, (size+511)/512)
}
