// Command gonames makes genqlient's output fit to be a public API. It spells initialisms as Go does, for which
// genqlient has no setting, and drops the getters that no interface needs.
package main

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"log"
	"os"
	"regexp"
	"slices"
	"strings"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: gonames FILE")
	}
	if err := rewrite(os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func rewrite(path string) error {
	positions := token.NewFileSet()
	file, err := parser.ParseFile(positions, path, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	dropGetters(file)
	spellInitialisms(file)
	var text bytes.Buffer
	if err := format.Node(&text, positions, file); err != nil {
		return err
	}
	return os.WriteFile(path, text.Bytes(), 0o644)
}

func dropGetters(file *ast.File) {
	needed := map[string]bool{}
	for node := range ast.Preorder(file) {
		if declared, ok := node.(*ast.InterfaceType); ok {
			for _, method := range declared.Methods.List {
				for _, name := range method.Names {
					needed[name.Name] = true
				}
			}
		}
	}
	dropped := map[*ast.CommentGroup]bool{}
	file.Decls = slices.DeleteFunc(file.Decls, func(declaration ast.Decl) bool {
		method, ok := declaration.(*ast.FuncDecl)
		if !ok || method.Recv == nil || !strings.HasPrefix(method.Name.Name, "Get") || needed[method.Name.Name] {
			return false
		}
		dropped[method.Doc] = true
		return true
	})
	file.Comments = slices.DeleteFunc(file.Comments, func(comment *ast.CommentGroup) bool { return dropped[comment] })
}

var (
	word        = regexp.MustCompile(`[A-Z][a-z]+`)
	identifier  = regexp.MustCompile(`\w+`)
	initialisms = map[string]string{"Id": "ID", "Ids": "IDs", "Sql": "SQL", "Url": "URL", "Urls": "URLs", "Csv": "CSV", "Json": "JSON", "Ddl": "DDL"}
)

func spellInitialisms(file *ast.File) {
	respelled := map[string]string{}
	for node := range ast.Preorder(file) {
		if name, ok := node.(*ast.Ident); ok && name.IsExported() {
			before := name.Name
			name.Name = word.ReplaceAllStringFunc(before, through(initialisms))
			respelled[before] = name.Name
		}
	}
	for _, group := range file.Comments {
		for _, comment := range group.List {
			comment.Text = identifier.ReplaceAllStringFunc(comment.Text, through(respelled))
		}
	}
}

func through(replacements map[string]string) func(string) string {
	return func(text string) string {
		if replacement, ok := replacements[text]; ok {
			return replacement
		}
		return text
	}
}
