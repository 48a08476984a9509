package api

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/nacre-sh/nacre/internal/server/servertest"
	"github.com/nacre-sh/nacre/internal/surface"
)

// These are the parts of OpenAPI that the file uses.
type (
	pathItem struct {
		Parameters []parameter
		Operations map[string]operation `yaml:",inline"`
	}
	operation struct {
		Parameters  []parameter
		RequestBody *message `yaml:"requestBody"`
		Responses   map[string]message
	}
	parameter struct {
		Ref      string `yaml:"$ref"`
		Name, In string
	}
	message struct {
		Ref         string `yaml:"$ref"`
		Description string
		Headers     map[string]header
		Content     map[string]struct {
			Schema *schema
			Events map[string]*schema `yaml:"x-events"`
		}
	}
	header struct {
		Ref      string `yaml:"$ref"`
		Required bool
	}
	schema struct {
		Ref            string `yaml:"$ref"`
		Type           string
		Required, Enum []string
		Properties     map[string]*schema
		Items          *schema
	}
)

// contract is openapi.yaml, with a record of what the tests have seen of it.
type contract struct {
	Paths      map[string]pathItem
	Components struct {
		Parameters map[string]parameter
		Headers    map[string]header
		Responses  map[string]message
		Schemas    map[string]*schema
	}
	seen sync.Map
}

var spec = func() *contract {
	c := new(contract)
	if err := yaml.Unmarshal([]byte(description), c); err != nil {
		panic(err)
	}
	return c
}()

func nameIn(ref string) string { return ref[strings.LastIndexByte(ref, '/')+1:] }

func resolve[T any](ref string, direct T, named map[string]T) T {
	if ref == "" {
		return direct
	}
	value, found := named[nameIn(ref)]
	if !found {
		panic("nothing is at " + ref)
	}
	return value
}

// operations returns each under its pattern, with the parameters of its path.
func (c *contract) operations() map[string]operation {
	all := make(map[string]operation)
	for path, item := range c.Paths {
		for method, op := range item.Operations {
			op.Parameters = slices.Concat(item.Parameters, op.Parameters)
			all[strings.ToUpper(method)+" "+strings.Replace(path, "{path}", "{path...}", 1)] = op
		}
	}
	return all
}

// check returns how an exchange differs from the description.
func (c *contract) check(pattern, request string, r servertest.Response) (faults []string) {
	op, status := c.operations()[pattern], strconv.Itoa(r.Status)
	want, found := op.Responses[status]
	if !found && (r.Status == http.StatusInternalServerError || op.Responses == nil) {
		want.Ref = "Failed"
	} else if !found {
		return []string{"there is no such status"}
	}
	want = resolve(want.Ref, want, c.Components.Responses)
	c.seen.Store(pattern+" "+status, true)
	for name, h := range want.Headers {
		if resolve(h.Ref, h, c.Components.Headers).Required && r.Header.Get(name) == "" {
			faults = append(faults, "it lacks the header "+name)
		}
	}
	if r.Status < 300 && op.RequestBody != nil {
		faults = append(faults, c.checkJSON(op.RequestBody.Content[jsonType].Schema, request)...)
	}
	kind, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	content, found := want.Content[kind]
	if !found && (r.Body != "" || want.Content != nil) {
		return append(faults, "it cannot be "+kind)
	}
	if content.Events != nil {
		for _, e := range eventsOf(r.Body) {
			if c.seen.Store("event "+e.name, true); content.Events[e.name] == nil {
				faults = append(faults, "there is no event "+e.name)
			}
			faults = append(faults, c.checkJSON(content.Events[e.name], e.data)...)
		}
	}
	var failure struct{ Error problem }
	if r.Status >= 400 && json.Unmarshal([]byte(r.Body), &failure) == nil {
		if c.seen.Store("code "+string(failure.Error.Code), true); !strings.Contains(want.Description, string(failure.Error.Code)) && op.Responses != nil {
			faults = append(faults, "the status does not go with "+string(failure.Error.Code))
		}
	}
	return append(faults, c.checkJSON(content.Schema, r.Body)...)
}

func (c *contract) checkJSON(s *schema, text string) []string {
	var value any
	if s == nil {
		return nil
	} else if err := json.Unmarshal([]byte(text), &value); err != nil {
		return []string{err.Error()}
	}
	return c.checkValue(s, "", value)
}

func (c *contract) checkValue(s *schema, where string, value any) (faults []string) {
	if s.Ref != "" {
		s, where = resolve(s.Ref, s, c.Components.Schemas), nameIn(s.Ref)
	}
	fits := false
	switch value := value.(type) {
	case string:
		fits = s.Type == "string" && (s.Enum == nil || slices.Contains(s.Enum, value))
	case bool:
		fits = s.Type == "boolean"
	case float64:
		fits = s.Type == "number" || s.Type == "integer" && value == math.Trunc(value)
	case []any:
		if fits = s.Type == "array"; fits {
			for _, item := range value {
				faults = append(faults, c.checkValue(s.Items, where, item)...)
			}
		}
	case map[string]any:
		fits = s.Type == "object" && !slices.ContainsFunc(s.Required, func(name string) bool { return value[name] == nil })
		for name, field := range value {
			if c.seen.Store("field "+where+"."+name, true); s.Properties[name] != nil {
				faults = append(faults, c.checkValue(s.Properties[name], where+"."+name, field)...)
			} else if s.Properties != nil {
				faults = append(faults, where+" has no field "+name)
			}
		}
	}
	if !fits {
		faults = append(faults, fmt.Sprintf("%s cannot be %.200q", where, fmt.Sprint(value)))
	}
	return faults
}

func fieldsOf(where string, s *schema) (fields []string) {
	if s.Items != nil {
		return fieldsOf(where, s.Items)
	}
	for name, field := range s.Properties {
		fields = append(append(fields, "field "+where+"."+name), fieldsOf(where+"."+name, field)...)
	}
	return fields
}

func (c *contract) codes() []string {
	return c.Components.Schemas["Failure"].Properties["error"].Properties["code"].Enum
}

// unseen lists the statuses, events, fields and error codes that no test has seen.
func (c *contract) unseen() (all []string) {
	for pattern, op := range c.operations() {
		for status, response := range op.Responses {
			if status != "default" {
				all = append(all, pattern+" "+status)
			}
			for name := range response.Content[eventStreamType].Events {
				all = append(all, "event "+name)
			}
		}
	}
	for name, s := range c.Components.Schemas {
		all = append(all, fieldsOf(name, s)...)
	}
	for _, name := range c.codes() {
		all = append(all, "code "+name)
	}
	slices.Sort(all)
	return slices.DeleteFunc(all, func(fact string) bool { _, seen := c.seen.Load(fact); return seen })
}

func TestTheDescriptionHasTheServersRoutesAndCodes(t *testing.T) {
	described := spec.operations()
	for _, rt := range append(slices.Clone(routes), route{pattern: healthPattern}) {
		op, found := described[rt.pattern]
		if delete(described, rt.pattern); !found {
			t.Errorf("openapi.yaml lacks %s", rt.pattern)
		}
		var query []string
		takesKey := false
		for _, p := range op.Parameters {
			if p = resolve(p.Ref, p, spec.Components.Parameters); p.In == "query" {
				query = append(query, p.Name)
			}
			takesKey = takesKey || p.Name == "Idempotency-Key"
		}
		if slices.Sort(query); !slices.Equal(query, rt.query) || takesKey != rt.takesKey {
			t.Errorf("openapi.yaml gives %s the parameters %v", rt.pattern, op.Parameters)
		}
	}
	for pattern := range described {
		t.Errorf("the server lacks %s", pattern)
	}
	var shown []string
	for c := range maps.Keys(statuses) {
		if c != misdirected && c != hungUp {
			shown = append(shown, string(c))
		}
	}
	equal(t, fmt.Sprint(slices.Sorted(slices.Values(spec.codes()))), fmt.Sprint(slices.Sorted(slices.Values(shown))))
}

func TestTheContractCatchesEachKindOfDifference(t *testing.T) {
	const good = `{"id":"a","created_at":"b","used_at":"c","stored_bytes":1}`
	c := &contract{Paths: spec.Paths, Components: spec.Components}
	for _, e := range []struct {
		status           int
		kind, body, want string
	}{
		{200, jsonType, good, "[]"},
		{418, jsonType, good, "no such status"},
		{200, "text/plain", good, "cannot be text/plain"},
		{200, jsonType, strings.Replace(good, `"id"`, `"name"`, 1), "has no field name"},
		{200, jsonType, strings.Replace(good, `"id":"a",`, ``, 1), "Shell cannot be"},
		{200, jsonType, strings.Replace(good, `1`, `1.5`, 1), "stored_bytes cannot be"},
		{429, jsonType, `{"error":{"code":"storage_full","message":""}}`, "lacks the header Retry-After"},
		{404, jsonType, `{"error":{"code":"storage_full","message":""}}`, "does not go with"},
	} {
		got := fmt.Sprint(c.check("GET /v1/shells/{id}", "", servertest.Response{Status: e.status, Header: http.Header{"Content-Type": {e.kind}}, Body: e.body}))
		if !strings.Contains(got, e.want) {
			t.Errorf("%v: got %s", e, got)
		}
	}
	if unseen := c.unseen(); slices.Contains(unseen, "field Shell.id") || !slices.Contains(unseen, "field Job.id") {
		t.Errorf("unseen are %q", unseen)
	}
}

func TestSurfaceOfTheRoutes(t *testing.T) {
	surface.Check(t, "../../../api/http.txt", surface.Schema(t, "openapi:", []byte(description)))
}
