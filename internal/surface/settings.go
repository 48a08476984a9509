package surface

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// Command lists a command, its subcommands and their flags.
func Command(cmd *cobra.Command) []string {
	facts := []string{cmd.CommandPath()}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		facts = append(facts, fmt.Sprintf("%s --%s %s", cmd.CommandPath(), f.Name, f.Value.Type()))
		if f.Shorthand != "" {
			facts = append(facts, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
		}
	})
	for _, sub := range cmd.Commands() {
		facts = append(facts, Command(sub)...)
	}
	return facts
}

// Keys lists the keys of a file that package config reads, as dotted paths. It learns them from the
// parser, which names the valid keys when it meets an unknown one. "*" stands for a name of the
// operator's choice.
func Keys(parse func(file string) error) []string { return keysBelow(parse, nil) }

func keysBelow(parse func(string) error, path []string) (facts []string) {
	const unknown, anyName = "no-such-key", "name"
	keysAt := func(path ...string) []string {
		file := unknown + ": 1"
		for i := len(path) - 1; i >= 0; i-- {
			file = strings.Replace(path[i], "*", anyName, 1) + ": {" + file + "}"
		}
		_, keys, _ := strings.Cut(fmt.Sprint(parse(file)), "The keys here are ")
		return strings.Fields(strings.ReplaceAll(keys, ",", ""))
	}
	keys := keysAt(path...)
	if len(keys) == 0 && len(keysAt(append(path, "*")...)) > 0 {
		keys = []string{"*"}
	}
	for _, key := range keys {
		below := slices.Concat(path, []string{key})
		facts = append(append(facts, strings.Join(below, ".")), keysBelow(parse, below)...)
	}
	return facts
}
