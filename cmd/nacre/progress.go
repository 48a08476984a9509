package main

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
)

// progress keeps one terminal line that names the modules being compiled, and clears it afterwards.
type progress struct {
	out io.Writer

	mu        sync.Mutex
	compiling []string
}

func (p *progress) update(module string, done bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if done {
		p.compiling = slices.DeleteFunc(p.compiling, func(name string) bool { return name == module })
	} else {
		p.compiling = append(p.compiling, module)
	}
	line := "\r\x1b[K"
	if len(p.compiling) > 0 {
		line += "nacre: compiling " + strings.Join(p.compiling, " and ") + " for this machine (first use only)… "
	}
	fmt.Fprint(p.out, line)
}
