package surface

import (
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nacre-sh/nacre/internal/platform"
)

// GoAPI lists the exported declarations of every package below root that another module can import.
// It reads the source alone, so that no target has to be compiled.
func GoAPI(t testing.TB, root string, target platform.Target) (facts []string) {
	t.Helper()
	err := filepath.WalkDir(root, func(dir string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() || dir == root {
			return err
		}
		if name := entry.Name(); name == "internal" || name == "testdata" || name[0] == '.' {
			return fs.SkipDir
		}
		fset, files := parsePackage(t, dir, target)
		if len(files) == 0 || files[0].Name.Name == "main" {
			return nil
		}
		path, err := filepath.Rel(root, dir)
		for _, declaration := range declarations(fset, files) {
			facts = append(facts, filepath.ToSlash(path)+": "+declaration)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return facts
}

// parsePackage parses the files in dir that are built for a target, without the tests.
func parsePackage(t testing.TB, dir string, target platform.Target) (fset *token.FileSet, files []*ast.File) {
	context := build.Default
	context.GOOS, context.GOARCH, context.CgoEnabled = target.OS, target.Arch, false
	pkg, err := context.ImportDir(dir, 0)
	if _, isEmpty := err.(*build.NoGoError); err != nil && !isEmpty {
		t.Fatal(err)
	}
	fset = token.NewFileSet()
	for _, name := range pkg.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		files = append(files, file)
	}
	return fset, files
}

func declarations(fset *token.FileSet, files []*ast.File) []string {
	// The checker is there for the constants' values. With no importer, it finds fault with the rest.
	checked, _ := (&types.Config{IgnoreFuncBodies: true, Error: func(error) {}}).Check("", fset, files, nil)
	facts := []string{"package " + checked.Name()}
	for _, file := range files {
		ast.Inspect(file, func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.File, *ast.GenDecl:
				return true
			case *ast.FuncDecl:
				facts = append(facts, function(node)...)
			case *ast.TypeSpec:
				facts = append(facts, namedType(node)...)
			case *ast.ValueSpec:
				facts = append(facts, values(node, checked.Scope())...)
			}
			return false
		})
	}
	return facts
}

func function(f *ast.FuncDecl) []string {
	receiver := ""
	if f.Recv != nil {
		receiver = "(" + typeList(f.Recv) + ") "
	}
	if !f.Name.IsExported() || receiver != "" && !token.IsExported(strings.TrimLeft(receiver, "(*")) {
		return nil
	}
	return []string{"func " + receiver + f.Name.Name + typeParameters(f.Type.TypeParams) + strings.TrimPrefix(typeString(f.Type), "func")}
}

func values(spec *ast.ValueSpec, scope *types.Scope) (facts []string) {
	for i, name := range spec.Names {
		switch constant, isConstant := scope.Lookup(name.Name).(*types.Const); {
		case !name.IsExported():
		case isConstant:
			facts = append(facts, fmt.Sprintf("const %s %s = %s", name, constant.Type(), constant.Val().ExactString()))
		case spec.Type != nil:
			facts = append(facts, fmt.Sprintf("var %s %s", name, typeString(spec.Type)))
		default:
			value := spec.Values[min(i, len(spec.Values)-1)]
			if call, ok := value.(*ast.CallExpr); ok {
				value = &ast.CallExpr{Fun: call.Fun} // an error's wording is not promised
			}
			facts = append(facts, fmt.Sprintf("var %s = %s", name, typeString(value)))
		}
	}
	return facts
}

func namedType(spec *ast.TypeSpec) []string {
	if !spec.Name.IsExported() {
		return nil
	}
	head := "type " + spec.Name.Name + typeParameters(spec.TypeParams) + " "
	if spec.Assign.IsValid() {
		head += "= "
	}
	switch definition := spec.Type.(type) {
	case *ast.StructType:
		facts := []string{head + "struct"}
		for _, field := range members(definition.Fields) {
			facts = append(facts, head+"struct, "+field)
		}
		return facts
	case *ast.InterfaceType:
		// One line holds it all, since a new method would break whatever implements it.
		methods := members(definition.Methods)
		if len(methods) < definition.Methods.NumFields() {
			methods = append(methods, "unexported methods")
		}
		return []string{head + "interface { " + strings.Join(methods, "; ") + " }"}
	}
	return []string{head + typeString(spec.Type)}
}

// members lists the exported and the embedded fields or methods, in order of name.
func members(list *ast.FieldList) (found []string) {
	for _, field := range list.List {
		if len(field.Names) == 0 {
			found = append(found, "embedded "+typeString(field.Type))
		}
		for _, name := range field.Names {
			if name.IsExported() {
				found = append(found, name.Name+" "+typeString(field.Type))
			}
		}
	}
	slices.Sort(found)
	return found
}

// typeString spells a type. A function's has no names for its parameters, which are free to change.
func typeString(expr ast.Expr) string {
	f, ok := expr.(*ast.FuncType)
	if !ok {
		return types.ExprString(expr)
	}
	results := typeList(f.Results)
	if f.Results.NumFields() > 1 {
		results = "(" + results + ")"
	}
	return strings.TrimSpace("func(" + typeList(f.Params) + ") " + results)
}

func typeParameters(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	return "[" + typeList(list) + "]"
}

func typeList(list *ast.FieldList) string {
	if list == nil {
		return ""
	}
	var each []string
	for _, field := range list.List {
		each = append(each, slices.Repeat([]string{typeString(field.Type)}, max(len(field.Names), 1))...)
	}
	return strings.Join(each, ", ")
}
