// Reads a module's documentation as godoc does, and fails on a public name that has none, or on a
// link such as [Tensor.Add] that leads nowhere. Go's own tools warn of neither.
//
// usage: godoc MODULE_FOLDER
package main

import (
	"fmt"
	"go/ast"
	"go/doc"
	"go/doc/comment"
	"go/parser"
	"go/token"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

var names, faults int

// Brackets after a word are an index or a type's, as in Tensor[] or Opt[T].
var link = regexp.MustCompile(`(^|\s)\[\*?(\w+\.)?[A-Z]\w*(\.\w+)?]`)

type checker struct{ *doc.Package }

func (c checker) fault(name, problem string) {
	fmt.Fprintf(os.Stderr, "%s.%s %s\n", c.Name, name, problem)
	faults++
}

func (c checker) text(name, text string) {
	if names++; strings.TrimSpace(text) == "" {
		c.fault(name, "has no documentation")
	}
	for _, block := range c.Parser().Parse(text).Content {
		if paragraph, ok := block.(*comment.Paragraph); ok {
			for _, part := range paragraph.Text {
				if plain, ok := part.(comment.Plain); ok && link.MatchString(string(plain)) {
					c.fault(name, "has the broken link "+strings.TrimSpace(link.FindString(string(plain))))
				}
			}
		}
	}
}

func (c checker) functions(prefix string, functions []*doc.Func) {
	for _, function := range functions {
		c.text(prefix+function.Name, function.Doc)
	}
}

// The comment on a group does not count for its members.
func (c checker) values(groups []*doc.Value) {
	for _, group := range groups {
		for _, spec := range group.Decl.Specs {
			value := spec.(*ast.ValueSpec)
			text := value.Doc.Text() + value.Comment.Text()
			if !group.Decl.Lparen.IsValid() {
				text += group.Doc
			}
			c.text(value.Names[0].Name, text)
		}
	}
}

func (c checker) all() {
	c.text("(the package)", c.Doc)
	c.values(append(c.Consts, c.Vars...))
	c.functions("", c.Funcs)
	for _, t := range c.Types {
		c.text(t.Name, t.Doc)
		c.values(append(t.Consts, t.Vars...))
		c.functions("", t.Funcs)
		c.functions(t.Name+".", t.Methods)
		if fields, ok := t.Decl.Specs[0].(*ast.TypeSpec).Type.(*ast.StructType); ok {
			for _, field := range fields.Fields.List {
				for _, name := range field.Names {
					c.text(t.Name+"."+name.Name, field.Doc.Text()+field.Comment.Text())
				}
			}
		}
	}
}

func checkFolder(folder string, entry fs.DirEntry, err error) error {
	if err != nil || !entry.IsDir() {
		return err
	}
	if entry.Name() == "internal" {
		return fs.SkipDir
	}
	positions, files := token.NewFileSet(), []*ast.File{}
	for _, path := range must(filepath.Glob(filepath.Join(folder, "*.go"))) {
		files = append(files, must(parser.ParseFile(positions, path, nil, parser.ParseComments)))
	}
	if len(files) > 0 {
		checker{must(doc.NewFromFiles(positions, files, folder))}.all()
	}
	return nil
}

func main() {
	if err := filepath.WalkDir(os.Args[1], checkFolder); err != nil {
		log.Fatal(err)
	}
	if faults > 0 || names == 0 {
		log.Fatalf("%d faults in %d names", faults, names)
	}
	fmt.Printf("# %d names\n", names)
}
