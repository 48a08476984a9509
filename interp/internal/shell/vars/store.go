package vars

import "slices"

// Store holds all variables. Each name maps to its innermost variable, which links to the ones
// that it hides, so a look-up costs the same at any depth of calls.
type Store struct {
	table map[string]*Var
	// recent spares most look-ups the map, whose hash is slow in a guest. Only bind may change table.
	recent [64]binding
	scopes []scope // scopes[0] is the global one
	undo   []map[string]*Var
	// environ caches Environ, and is nil when stale.
	environ []string
	// Changed is set by every lasting change to a global variable. Its user clears it.
	Changed bool
}

// binding is what a name leads to, which may be nil.
type binding struct {
	name string
	v    *Var
}

type scope struct {
	names     []string
	temporary bool
}

// NewStore returns an empty store.
func NewStore() *Store {
	return &Store{table: make(map[string]*Var, 24), scopes: make([]scope, 1, 4)}
}

// Get returns the innermost variable of that name, or nil.
func (s *Store) Get(name string) *Var {
	b := s.slot(name)
	if b.name != name {
		b.name, b.v = name, s.table[name]
	}
	return b.v
}

func (s *Store) slot(name string) *binding {
	if name == "" {
		return &s.recent[0]
	}
	return &s.recent[(uint(name[0])+4*uint(name[len(name)-1])+11*uint(len(name)))%uint(len(s.recent))]
}

// Global returns the global variable of that name, or nil.
func (s *Store) Global(name string) *Var {
	v := s.Get(name)
	for v != nil && v.scope > 0 {
		v = v.outer
	}
	return v
}

// Edit returns the innermost variable of that name, to be changed. It is made global if new.
func (s *Store) Edit(name string) *Var { return s.EditFound(name, s.Get(name)) }

// EditFound is Edit for a caller that has v from Get.
func (s *Store) EditFound(name string, v *Var) *Var {
	if v == nil {
		return s.editAt(name, 0)
	}
	if v.owner != len(s.undo) {
		return s.editAt(name, v.scope)
	}
	s.touch(v)
	return v
}

// EditGlobal is Edit for the global variable, even if a local one hides it.
func (s *Store) EditGlobal(name string) *Var { return s.editAt(name, 0) }

// EditLocal is Edit for the running function's own variable.
func (s *Store) EditLocal(name string) *Var { return s.editAt(name, s.functionScope()) }

// EditInnermost is Edit for the variable of the scope pushed last.
func (s *Store) EditInnermost(name string) *Var { return s.editAt(name, len(s.scopes)-1) }

// IsLocal reports whether v belongs to the running function.
func (s *Store) IsLocal(v *Var) bool {
	return v != nil && v.scope > 0 && v.scope == s.functionScope()
}

// IsTemporary reports whether v comes from an assignment in front of a command.
func (s *Store) IsTemporary(v *Var) bool { return v != nil && s.scopes[v.scope].temporary }

// SetAttrs changes the attributes of a variable that is being edited.
func (s *Store) SetAttrs(v *Var, attrs Attrs) {
	v.Attrs = attrs
	s.touch(v)
}

// Restore makes the global variable of that name a copy of from, whatever its attributes were.
func (s *Store) Restore(name string, from *Var) {
	v := s.EditGlobal(name)
	v.CopyFrom(from)
	s.touch(v)
}

// Unset removes the innermost variable of that name. The running function's own stays local.
func (s *Store) Unset(name string) {
	v := s.Get(name)
	if s.IsLocal(v) {
		s.Edit(name).CopyFrom(&Var{})
	} else if v != nil {
		s.remove(name, v)
	}
}

// Keep makes a variable that is in a temporary scope move to the scope below when that closes.
func (s *Store) Keep(name string) {
	if s.IsTemporary(s.Get(name)) {
		s.Edit(name).kept = true
	}
}

// Push opens the scope of a function, or a temporary one for the assignments before a command.
func (s *Store) Push(temporary bool) {
	n := len(s.scopes)
	s.scopes = slices.Grow(s.scopes, 1)[:n+1]
	s.scopes[n] = scope{names: s.scopes[n].names[:0], temporary: temporary}
}

// Pop closes the scope pushed last.
func (s *Store) Pop() {
	top := len(s.scopes) - 1
	for _, name := range s.scopes[top].names {
		if v := s.Get(name); v != nil && v.scope == top {
			if s.remove(name, v); v.kept {
				s.Edit(name).CopyFrom(v)
				s.environ = nil
			}
		}
	}
	s.scopes = s.scopes[:top]
}

// Begin starts a subshell: Rollback undoes every change made after it.
func (s *Store) Begin() { s.undo = append(s.undo, nil) }

// Rollback ends the subshell begun last.
func (s *Store) Rollback() {
	top := len(s.undo) - 1
	for name, v := range s.undo[top] {
		if anyExported(v) || anyExported(s.Get(name)) {
			s.environ = nil
		}
		s.bind(name, v)
	}
	s.undo[top] = nil
	s.undo = s.undo[:top]
}

// anyExported reports whether v, or a variable that it hides, is exported.
func anyExported(v *Var) bool {
	for v != nil && !v.Has(Exported) {
		v = v.outer
	}
	return v != nil
}

// Names returns every name, sorted.
func (s *Store) Names() []string {
	names := make([]string, 0, len(s.table))
	for name := range s.table {
		names = append(names, name)
	}
	slices.Sort(names)
	return names
}

// Environ returns the exported variables as NAME=value, in bash's order: by scope from the
// innermost, and then by bucket in its hash table. The caller must not change the list.
func (s *Store) Environ() []string {
	if s.environ != nil {
		return s.environ
	}
	order := make([]ranked, 0, len(s.table))
	for name, v := range s.table {
		for v != nil && (!v.Set || !v.Has(Exported)) {
			v = v.outer
		}
		if v == nil || v.Has(AnyArray) {
			continue
		}
		bucket := hash(name) % firstBuckets
		if v.scope > 0 {
			bucket %= 4
		}
		order = append(order, ranked{name + "=" + v.Value, uint64(^uint32(v.scope))<<32 | uint64(bucket)})
	}
	s.environ = slices.Grow(sortByRank(order), 1) // room for the entry that names the program
	return s.environ
}

func (s *Store) functionScope() int {
	at := len(s.scopes) - 1
	for s.scopes[at].temporary {
		at--
	}
	return at
}

// editAt finds or makes the variable of a scope, copying what the parent shell still needs.
func (s *Store) editAt(name string, scope int) *Var {
	head := s.Get(name)
	s.remember(name, head)
	link := &head
	for ; *link != nil && (*link).scope >= scope; link = &(*link).outer {
		if shared := *link; shared.owner != len(s.undo) {
			*link = &Var{scope: shared.scope, owner: len(s.undo), outer: shared.outer}
			(*link).CopyFrom(shared)
		}
		if (*link).scope == scope {
			break
		}
	}
	if *link == nil || (*link).scope != scope {
		*link = &Var{scope: scope, owner: len(s.undo), outer: *link}
		if scope > 0 {
			s.scopes[scope].names = append(s.scopes[scope].names, name)
		}
	}
	if head != s.Get(name) {
		s.bind(name, head)
	}
	s.touch(*link)
	return *link
}

func (s *Store) remove(name string, v *Var) {
	s.remember(name, v)
	s.touch(v)
	s.bind(name, v.outer)
}

func (s *Store) bind(name string, v *Var) {
	if *s.slot(name) = (binding{name, v}); v == nil {
		delete(s.table, name)
	} else {
		s.table[name] = v
	}
}

func (s *Store) remember(name string, head *Var) {
	top := len(s.undo) - 1
	if top < 0 {
		return
	}
	if s.undo[top] == nil {
		s.undo[top] = map[string]*Var{}
	}
	if _, known := s.undo[top][name]; !known {
		s.undo[top][name] = head
	}
}

func (s *Store) touch(v *Var) {
	if v.Attrs&Exported != 0 {
		s.environ = nil
	}
	if v.scope == 0 && len(s.undo) == 0 {
		s.Changed = true
	}
}
