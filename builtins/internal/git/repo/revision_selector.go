package repo

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nacre-sh/nacre/builtins/internal/ascii"
	"github.com/nacre-sh/nacre/builtins/internal/dates"
)

func cutSelector(text string) (base, selector string, ok bool) {
	open := strings.LastIndex(text, "@{")
	if open < 0 || !strings.HasSuffix(text, "}") {
		return text, "", false
	}
	return text[:open], text[open+2 : len(text)-1], true
}

func namesBranch(selector string) bool {
	switch strings.ToLower(selector) {
	case "u", "upstream", "push":
		return true
	}
	return strings.HasPrefix(selector, "-")
}

// ExpandBranch replaces @, @{-N}, BRANCH@{upstream} and BRANCH@{push} by the name that they stand for.
func (r *Repo) ExpandBranch(text string) string {
	base, selector, ok := cutSelector(text)
	switch {
	case text == "@":
		return "HEAD"
	case !ok || !namesBranch(selector):
		return text
	case selector[0] == '-':
		n, _ := strconv.Atoi(selector[1:])
		for _, entry := range r.Reflog("HEAD") {
			if from, _, ok := entry.Checkout(); ok && base == "" {
				if n--; n == 0 {
					return from
				}
			}
		}
		return text
	}
	branch := r.ExpandBranch(base)
	if branch == "" || branch == "HEAD" {
		if branch, ok = strings.CutPrefix(r.Head().Target, "refs/heads/"); !ok {
			Dief("HEAD does not point to a branch")
		}
	}
	if strings.EqualFold(selector, "push") {
		target, err := r.PushTarget(branch)
		if err != nil {
			Dief("%v", err)
		}
		return target
	}
	upstream := r.Upstream(branch)
	if upstream == "" {
		Dief("%v", r.noUpstream(branch))
	}
	return upstream
}

// fromReflog resolves BASE@{N} and BASE@{DATE}.
func (r *Repo) fromReflog(base, selector string) (ID, bool) {
	name := firstOf(r.ExpandBranch(base), firstOf(r.Head().Target, "HEAD"))
	refs := r.FindRefs(name)
	if len(refs) == 0 {
		return ID{}, false
	}
	log := r.Reflog(refs[0].Name)
	if len(log) == 0 {
		if log = r.Reflog(refs[0].Target); len(log) == 0 {
			if _, kept := r.GitFile("logs/" + refs[0].Name); kept {
				Dief("log for %s is empty", refs[0].Name)
			}
			return ID{}, false
		}
	}
	oldest := log[len(log)-1]
	shown := firstOf(base, strings.TrimPrefix(name, "refs/heads/"))
	const leastTimestamp = 100000000
	n, err := strconv.Atoi(selector)
	switch {
	case err != nil || n >= leastTimestamp:
	case n < len(log):
		return log[n].New, true
	case n == len(log) && !oldest.Old.IsZero():
		return oldest.Old, true
	default:
		Dief("log for '%s' only has %d entries", shown, len(log))
	}
	when := int64(n)
	if err != nil {
		when = r.parseDate(selector)
	}
	if at := slices.IndexFunc(log, func(e ReflogEntry) bool { return e.Who.Time <= when }); at >= 0 {
		return log[at].New, true
	}
	r.Warn("log for '" + shown + "' does not go back that far")
	if oldest.Old.IsZero() {
		return oldest.New, true
	}
	return oldest.Old, true
}

func (r *Repo) parseDate(text string) int64 {
	now, err := dates.Now(r.p)
	if err != nil {
		Dief("%v", err)
	}
	if text != "" && ascii.IsLetter(text[len(text)-1]) {
		text = strings.ReplaceAll(text, ".", " ")
	}
	when, err := dates.Parse(text, now)
	if err != nil {
		DieUnsupported("the date '"+text+"'", "write it as YYYY-MM-DD HH:MM:SS")
	}
	return when.Unix()
}
