package changes

import "io"

// WriteConflicts prints the conflicts among unstaged changes as combined diffs, and returns the rest.
func (d *Differ) WriteConflicts(w io.Writer, list []Change) (rest []Change) {
	done := ""
	for _, c := range list {
		ours, theirs := d.r.Index().Find(c.New.Path, 2), d.r.Index().Find(c.New.Path, 3)
		if d.Format != Patch || d.Filters() || ours == nil || theirs == nil {
			rest = append(rest, c)
		} else if c.New.Path != done {
			done, d.Found = c.New.Path, true
			_, _ = w.Write(d.appendMergePatch(nil, mergeChange{{Old: staged(ours), New: c.New}, {Old: staged(theirs), New: c.New}}, true))
		}
	}
	return rest
}
