package files

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/files/units"
	"github.com/nacre-sh/nacre/internal/abi"
	"github.com/nacre-sh/nacre/internal/guest/command"
)

// df shows how full the mounts are.
type df struct {
	unit                                   units.Unit
	all, inodes, portable, showType, total bool
	chosen                                 bool
	fields                                 string
	types, otherTypes                      []string
}

type dfColumn struct {
	name, title string
	width       int
	left        bool
}

var dfColumns = [...]dfColumn{
	{"source", "Filesystem", 14, true}, {"fstype", "Type", 4, true},
	{"itotal", "Inodes", 5, false}, {"iused", "IUsed", 5, false}, {"iavail", "IFree", 5, false}, {"ipcent", "IUse%", 4, false},
	{"size", "Size", 5, false}, {"used", "Used", 5, false}, {"avail", "Avail", 5, false}, {"pcent", "Use%", 4, false},
	{"file", "File", 0, true}, {"target", "Mounted on", 0, true},
}

// dfRow is a mount, and the operand that led to it.
type dfRow struct {
	abi.FSStat
	source, file string
}

func (c *df) Declare(d *command.Decl) {
	d.Usage("[OPTION]... [FILE]...", "Show the size and free space of the mount that holds each FILE.")
	c.unit.Declare(d, "-H, --si", "-B, --block-size=SIZE")
	command.Set(d.Flag("-k", "print sizes in KiB (the default)"), &c.unit, units.Kibibytes)
	command.Set(d.Flag("-m", "print sizes in MiB"), &c.unit, units.Mebibytes)
	d.Flag("-a, --all", "list mounts that have no size too").On(&c.all)
	d.Flag("-i, --inodes", "count entries, not bytes").On(&c.inodes)
	d.Flag("-P, --portability", "use POSIX's titles").On(&c.portable)
	d.Flag("-T, --print-type", "show each mount's type").On(&c.showType)
	d.Flag("-t, --type=TYPE", "list only mounts of this type").Strings(&c.types)
	d.Flag("-x, --exclude-type=TYPE", "list only the others").Strings(&c.otherTypes)
	d.Flag("--total", "end with the sums").On(&c.total)
	d.Flag("--output[=FIELDS]", "show these of source, fstype, itotal, iused, iavail, ipcent, size, used, avail, pcent, file and target").
		String(&c.fields).On(&c.chosen)
	d.Flag("-l, -v, --local, --sync, --no-sync", "no effect")
	d.Note("Without FILE, it lists the mounts that hold /, /dev, /tmp, the home directory and the working directory.")
}

func (c *df) Run(p *command.Proc) error {
	if c.unit.Size == 0 {
		c.unit, _ = units.FromEnv(p, "DF_BLOCK_SIZE")
	}
	columns, err := c.columns()
	if err != nil {
		return err
	}
	rows := c.rows(p)
	if len(rows) == 0 {
		if p.Status == 0 {
			return errors.New("no file systems processed")
		}
		return nil
	}
	table := make([][]string, len(rows)+1)
	for i := range columns {
		column := &columns[i]
		table[0] = append(table[0], column.title)
		for j := range rows {
			table[j+1] = append(table[j+1], c.cell(&rows[j], column.name))
		}
		for _, line := range table {
			column.width = max(column.width, len(line[i]))
		}
	}
	for _, line := range table {
		printAligned(p.Out, columns, line)
	}
	return nil
}

func printAligned(out *command.Writer, columns []dfColumn, cells []string) {
	for i, cell := range cells {
		switch padding := strings.Repeat(" ", columns[i].width-len(cell)); {
		case !columns[i].left:
			cells[i] = padding + cell
		case i < len(cells)-1:
			cells[i] = cell + padding
		}
	}
	out.WriteString(strings.Join(cells, " ") + "\n")
}

func (c *df) columns() (columns []dfColumn, err error) {
	names := "source,size,used,avail,pcent,target"
	if c.inodes {
		names = "source,itotal,iused,iavail,ipcent,target"
	}
	if c.showType {
		names = strings.Replace(names, ",", ",fstype,", 1)
	}
	if c.chosen {
		names = cmp.Or(c.fields, "source,fstype,itotal,iused,iavail,ipcent,size,used,avail,pcent,file,target")
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(dfColumns[:], func(column dfColumn) bool { return column.name == name })
		if i < 0 {
			return nil, command.Usagef("option --output: field %s unknown", command.QuoteValue(name))
		}
		column := dfColumns[i]
		if !c.unit.Scaled {
			column.title = cmp.Or(c.blockTitle(name), column.title)
		}
		columns = append(columns, column)
	}
	return columns, nil
}

// blockTitle returns the title that a column has, if any, when sizes are counted in blocks.
func (c *df) blockTitle(name string) string {
	switch {
	case name == "size" && c.portable:
		return strconv.FormatInt(c.unit.Size, 10) + "-blocks"
	case name == "size" && c.unit.Size%1024 == 0:
		return strings.Replace(units.Human.Format(c.unit.Size), ".0", "", 1) + "-blocks"
	case name == "size":
		return strings.Replace(units.SI.Format(c.unit.Size), ".0", "", 1) + "B-blocks"
	case name == "avail" && !c.chosen:
		return "Available"
	case name == "pcent" && c.portable:
		return "Capacity"
	}
	return ""
}

func (c *df) rows(p *command.Proc) (rows []dfRow) {
	files, surveys := p.Args, len(p.Args) == 0
	if surveys {
		files = []string{"/", "/dev", abi.TempDir, abi.HomeDir, "."}
	}
	sum := dfRow{source: "total", file: "-", FSStat: abi.FSStat{Type: "-", MountPoint: "-"}}
	for _, file := range files {
		mount, err := p.StatFS(file)
		if err != nil && !surveys {
			p.Errorf("%s: %v", command.QuoteIfNeeded(file), err)
		}
		if err != nil || slices.Contains(c.otherTypes, mount.Type) || c.types != nil && !slices.Contains(c.types, mount.Type) {
			continue
		}
		if surveys {
			if file = "-"; mount.Bytes == 0 && !c.all || slices.ContainsFunc(rows, func(r dfRow) bool { return r.MountPoint == mount.MountPoint }) {
				continue
			}
		}
		rows = append(rows, dfRow{mount, mount.Type, file})
		sum.Bytes, sum.FreeBytes = sum.Bytes+mount.Bytes, sum.FreeBytes+mount.FreeBytes
		sum.Entries, sum.FreeEntries = sum.Entries+mount.Entries, sum.FreeEntries+mount.FreeEntries
	}
	if c.total && len(rows) > 0 {
		rows = append(rows, sum)
	}
	return rows
}

func (c *df) cell(r *dfRow, name string) string {
	all, free, unit := r.Bytes, r.FreeBytes, c.unit
	if name[0] == 'i' {
		if all, free, name = r.Entries, r.FreeEntries, name[1:]; !unit.Scaled {
			unit = units.Bytes
		}
	}
	switch name {
	case "source":
		return r.source
	case "fstype":
		return r.Type
	case "file":
		return r.file
	case "target":
		return r.MountPoint
	case "used":
		return unit.Format(all - free)
	case "avail":
		return unit.Format(free)
	case "pcent":
		if all == 0 {
			return "-"
		}
		return strconv.Itoa(int(math.Ceil(float64(all-free)*100/float64(all)))) + "%"
	}
	return unit.Format(all)
}
