package layout

import (
	"maps"
	"slices"
	"strings"

	"github.com/nacre-sh/nacre/internal/guest/command"
)

// tsort orders names so that the first of each pair comes before the second.
type tsort struct{}

type vertex struct {
	name string
	// waiting counts the pairs that hold the vertex back.
	waiting   int
	followers []*vertex
}

func (*tsort) Declare(d *command.Decl) {
	d.Usage("[FILE]", "Read pairs of names, and print the names so that the first of each pair precedes the second.")
}

func (*tsort) Run(p *command.Proc) error {
	if len(p.Args) > 1 {
		return command.Usagef("extra operand %s", command.QuoteValue(p.Args[1]))
	}
	for in := range p.Inputs() {
		text, err := in.ReadAll()
		if err != nil {
			continue
		}
		source := command.QuoteIfNeeded(in.Name)
		names := strings.FieldsFunc(string(text), func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' })
		if len(names)%2 != 0 {
			return command.Exitf(1, "%s: input contains an odd number of tokens", source)
		}
		for left := printReady(p.Out, linkPairs(names)); len(left) > 0; left = printReady(p.Out, left) {
			p.Errorf("%s: input contains a loop:", source)
			for _, v := range breakLoop(left) {
				p.Warn(v.name)
			}
		}
	}
	return nil
}

// linkPairs returns the vertices in the order of their names.
func linkPairs(names []string) []*vertex {
	all := map[string]*vertex{}
	for i, name := range names {
		if all[name] == nil {
			all[name] = &vertex{name: name}
		}
		if i%2 == 1 && name != names[i-1] {
			all[names[i-1]].followers = append(all[names[i-1]].followers, all[name])
			all[name].waiting++
		}
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *vertex) int { return strings.Compare(a.name, b.name) })
}

// printReady prints what no loop holds back, in GNU's order, and returns the rest.
func printReady(out *command.Writer, vertices []*vertex) []*vertex {
	queue := slices.DeleteFunc(slices.Clone(vertices), func(v *vertex) bool { return v.waiting > 0 })
	for ; len(queue) > 0; queue = queue[1:] {
		out.WriteString(queue[0].name + "\n")
		for _, follower := range slices.Backward(queue[0].followers) {
			if follower.waiting--; follower.waiting == 0 {
				queue = append(queue, follower)
			}
		}
	}
	return slices.DeleteFunc(vertices, func(v *vertex) bool { return v.waiting == 0 })
}

// breakLoop walks backwards from the first vertex until it meets itself, drops the pair that closed
// the loop, and returns the loop. Each vertex must be held back by another.
func breakLoop(vertices []*vertex) []*vertex {
	head, cameFrom := vertices[0], map[*vertex]*vertex{}
	for i := 1; ; i++ {
		v := vertices[i%len(vertices)]
		at := len(v.followers) - 1
		for at >= 0 && v.followers[at] != head {
			at--
		}
		if at < 0 {
			continue
		}
		if cameFrom[v] == nil {
			cameFrom[v], head = head, v
			continue
		}
		v.followers = slices.Delete(v.followers, at, at+1)
		head.waiting--
		loop := []*vertex{head}
		for ; head != v; head = cameFrom[head] {
			loop = append(loop, cameFrom[head])
		}
		return loop
	}
}
