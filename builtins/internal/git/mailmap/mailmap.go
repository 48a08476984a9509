// Package mailmap maps the names and addresses in commits to the ones that a project prefers.
package mailmap

import "strings"

// person is a name and an address, either of which may be empty.
type person struct{ name, email string }

// Map is the rules of some mailmap files. The zero Map and a nil one change nothing.
type Map struct {
	// rules is keyed in lower case. A key without a name stands for any name.
	rules map[person]person
}

// Add reads the contents of a file. Its rules win over earlier ones.
func (m *Map) Add(text string) {
	for line := range strings.Lines(text) {
		proper, rest, ok := cutPerson(line)
		if !ok || proper.email == "" || line[0] == '#' {
			continue
		}
		recorded, _, ok := cutPerson(rest)
		if !ok {
			recorded, proper.email = person{email: proper.email}, ""
		}
		if m.rules == nil {
			m.rules = map[person]person{}
		}
		key := person{strings.ToLower(recorded.name), strings.ToLower(recorded.email)}
		if key.name == "" {
			proper = proper.or(m.rules[key])
		}
		m.rules[key] = proper
	}
}

func cutPerson(text string) (p person, rest string, ok bool) {
	name, rest, _ := strings.Cut(text, "<")
	email, rest, ok := strings.Cut(rest, ">")
	return person{strings.TrimSpace(name), email}, rest, ok
}

func (p person) or(other person) person {
	if p.name == "" {
		p.name = other.name
	}
	if p.email == "" {
		p.email = other.email
	}
	return p
}

// Lookup returns the proper name and address.
func (m *Map) Lookup(name, email string) (string, string) {
	if m == nil || m.rules == nil {
		return name, email
	}
	proper, ok := m.rules[person{strings.ToLower(name), strings.ToLower(email)}]
	if !ok {
		proper = m.rules[person{email: strings.ToLower(email)}]
	}
	proper = proper.or(person{name, email})
	return proper.name, proper.email
}
