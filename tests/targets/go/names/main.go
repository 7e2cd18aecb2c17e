// Checks that the Go target's runtime.lua lists just what its runtime exports.
//
// usage: names TARGET_FOLDER
package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// exported gives the package's names, and the methods of Tensor, whose other ones are generated.
func exported(folder string) map[string][]string {
	names := map[string][]string{}
	add := func(owner string, found ...*ast.Ident) {
		for _, name := range found {
			if name.IsExported() {
				names[owner] = append(names[owner], name.Name)
			}
		}
	}
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.go"))) {
		ast.Inspect(must(parser.ParseFile(token.NewFileSet(), path, nil, 0)), func(node ast.Node) bool {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if node.Recv == nil {
					add("package", node.Name)
				} else if types.ExprString(node.Recv.List[0].Type) == "*Tensor" {
					add("Tensor", node.Name)
				}
			case *ast.TypeSpec:
				add("package", node.Name)
			case *ast.ValueSpec:
				add("package", node.Names...)
			default:
				return true
			}
			return false
		})
	}
	return names
}

func main() {
	table := must(os.ReadFile(filepath.Join(os.Args[1], "runtime.lua")))
	declared := map[string][]string{}
	for _, list := range regexp.MustCompile(`(\w+) = \[\[([^]]*)]]`).FindAllStringSubmatch(string(table), -1) {
		declared[list[1]] = strings.Fields(list[2])
	}
	found := exported(filepath.Join(os.Args[1], "runtime"))
	for _, owner := range []string{"package", "Tensor"} {
		if slices.Sort(found[owner]); len(found[owner]) == 0 || !slices.Equal(found[owner], declared[owner]) {
			log.Fatalf("runtime.lua should have, for %s:\n%s", owner, strings.Join(found[owner], " "))
		}
	}
}
