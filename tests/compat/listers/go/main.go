// Lists what packages export, from the compiler's own export data.
//
// usage: go list -export -deps -f '{{.ImportPath}} {{.Export}}' ./... | lister PACKAGE...
package main

import (
	"bufio"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"strings"
)

func spell(t types.Type) string { return types.TypeString(t, (*types.Package).Name) }

func typeParameters(list *types.TypeParamList) (text string) {
	for parameter := range list.TypeParams() {
		text += fmt.Sprintf("[%v %s]", parameter, spell(parameter.Constraint()))
	}
	return text
}

// A caller cannot see the names of parameters and results.
func unnamed(tuple *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for variable := range tuple.Variables() {
		variables = append(variables, types.NewParam(token.NoPos, nil, "", plain(variable.Type())))
	}
	return types.NewTuple(variables...)
}

func plain(t types.Type) types.Type {
	if s, ok := t.(*types.Signature); ok {
		return types.NewSignatureType(nil, nil, nil, unnamed(s.Params()), unnamed(s.Results()), s.Variadic())
	}
	return t
}

func signature(function *types.Func) string {
	return typeParameters(function.Signature().TypeParams()) + spell(plain(function.Type()))
}

func line(name, text string) { fmt.Printf("%s\t%s\n", name, text) }

func listType(name string, t types.Type) {
	if named, ok := t.(*types.Named); ok {
		line(name, "type"+typeParameters(named.TypeParams()))
	}
	if types.Comparable(t) {
		line(name, "comparable")
	}
	switch underlying := t.Underlying().(type) {
	case *types.Struct:
		for field := range underlying.Fields() {
			if field.Exported() {
				line(name+"."+field.Name(), spell(field.Type()))
			}
		}
	case *types.Interface:
		for embedded := range underlying.EmbeddedTypes() {
			for term := range strings.SplitSeq(spell(embedded), " | ") {
				line(name, "admits "+term)
			}
		}
	default:
		line(name, "is "+spell(underlying))
	}
	for receiver, holder := range map[string]types.Type{"value": t, "pointer": types.NewPointer(t)} {
		for method := range types.NewMethodSet(holder).Methods() {
			if function := method.Obj().(*types.Func); function.Exported() {
				line(name+"."+function.Name(), receiver+" "+signature(function))
			}
		}
	}
}

func main() {
	files := map[string]string{}
	for input := bufio.NewScanner(os.Stdin); input.Scan(); {
		path, file, _ := strings.Cut(input.Text(), " ")
		files[path] = file
	}
	packages := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(files[path])
	})
	for _, path := range os.Args[1:] {
		imported, err := packages.Import(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, short := range imported.Scope().Names() {
			if !token.IsExported(short) {
				continue
			}
			name := imported.Name() + "." + short
			switch object := imported.Scope().Lookup(short).(type) {
			case *types.Func:
				line(name, signature(object))
			case *types.Const:
				line(name, fmt.Sprintf("const %s = %v", spell(object.Type()), object.Val()))
			case *types.Var:
				line(name, "var "+spell(object.Type()))
			case *types.TypeName:
				listType(name, object.Type())
			}
		}
	}
}
