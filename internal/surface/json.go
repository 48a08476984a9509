package surface

import (
	"fmt"
	"go/ast"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/nacre-sh/nacre/internal/platform"
)

// JSONFields lists the fields with a json tag in a package below root, each under the name of the
// type or function that declares it.
func JSONFields(t testing.TB, root, pkg string) (facts []string) {
	t.Helper()
	_, files := parsePackage(t, filepath.Join(root, pkg), platform.Released[0])
	var owner string
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if owner = node.Name.Name; node.Recv != nil {
					owner = strings.TrimPrefix(typeList(node.Recv), "*") + "." + owner
				}
			case *ast.TypeSpec:
				owner = node.Name.Name
			case *ast.Field:
				if node.Tag == nil {
					break
				}
				if tag, ok := reflect.StructTag(strings.Trim(node.Tag.Value, "`")).Lookup("json"); ok {
					kind, _, _ := strings.Cut(typeString(node.Type), "{") // a nested struct's fields get their own lines
					facts = append(facts, fmt.Sprintf("%s: %s %q %s", pkg, owner, tag, kind))
				}
			}
			return true
		})
	}
	return facts
}

// prose names the keys of a schema whose text is free to change.
var prose = []string{"description", "summary", "title", "example", "examples", "info"}

// Schema lists every value in a JSON Schema or an OpenAPI file, which may be YAML, under its path.
func Schema(t testing.TB, prefix string, text []byte) []string {
	t.Helper()
	var document any
	if err := yaml.Unmarshal(text, &document); err != nil {
		t.Fatal(err)
	}
	return flatten(prefix, document)
}

func flatten(path string, value any) (facts []string) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if !slices.Contains(prose, key) || strings.HasSuffix(path, " properties") {
				facts = append(facts, flatten(path+" "+key, value[key])...)
			}
		}
		if len(facts) == 0 {
			return []string{path}
		}
	case []any:
		if strings.HasSuffix(path, " required") { // one line, since a caller must meet all of it
			return []string{fmt.Sprint(path, " = ", value)}
		}
		for _, item := range value {
			label := ""
			if fields, ok := item.(map[string]any); ok && fields["name"] != nil {
				label = fmt.Sprint(" ", fields["name"])
			}
			facts = append(facts, flatten(path+label, item)...)
		}
	default:
		return []string{fmt.Sprint(path, " = ", value)}
	}
	return facts
}
