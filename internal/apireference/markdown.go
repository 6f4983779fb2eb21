package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
)

// document is Markdown, made of blocks.
type document struct{ blocks []string }

func newDocument(title string) *document {
	return &document{[]string{"<!-- Generated from the schema by `make generate`. Do not edit. -->", "# " + title}}
}

// add appends the blocks that are not empty.
func (d *document) add(blocks ...string) { d.blocks = append(d.blocks, present(blocks)...) }

// section appends blocks under a heading, or nothing if there are none.
func (d *document) section(heading string, blocks ...string) {
	if len(present(blocks)) > 0 {
		d.add("## " + heading)
		d.add(blocks...)
	}
}

func (d *document) String() string { return strings.Join(d.blocks, "\n\n") + "\n" }

func present(texts []string) []string {
	return slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return text == "" })
}

func sentences(texts ...string) string { return strings.Join(present(texts), " ") }

// table leaves out the columns that are empty throughout.
func table(headings []string, rows [][]string) string {
	if len(rows) == 0 {
		return ""
	}
	used := make([]bool, len(headings))
	for _, row := range rows {
		for i, cell := range row {
			used[i] = used[i] || cell != ""
		}
	}
	var lines []string
	for _, row := range slices.Concat([][]string{headings, slices.Repeat([]string{"---"}, len(headings))}, rows) {
		var cells []string
		for i, cell := range row {
			if used[i] {
				cells = append(cells, strings.ReplaceAll(strings.Join(strings.Fields(cell), " "), "|", `\|`))
			}
		}
		lines = append(lines, "| "+strings.Join(cells, " | ")+" |")
	}
	return strings.Join(lines, "\n")
}

var codeOrTag = regexp.MustCompile("`[^`]*`|<")

// prose returns a description, which is Markdown, such that none of it is taken for HTML.
func prose(description string) string {
	return codeOrTag.ReplaceAllStringFunc(description, func(found string) string {
		if found == "<" {
			return "&lt;"
		}
		return found
	})
}

func code(text string) string { return "`" + text + "`" }

// link leads to the entry whose heading is a keyword and a name. The keyword keeps `dataset` and `Dataset` apart.
func link(text string, in area, keyword, name string) string {
	return fmt.Sprintf("[%s](%s#%s-%s)", code(text), in.page(), keyword, strings.ToLower(name))
}

var keywords = map[ast.DefinitionKind]string{
	ast.Scalar: "scalar", ast.Object: "type", ast.Interface: "interface", ast.Union: "union", ast.Enum: "enum", ast.InputObject: "input",
}

func linkToType(text string, to *ast.Definition) string {
	if to.BuiltIn {
		return code(text)
	}
	return link(text, areaOf(to.Position), keywords[to.Kind], to.Name)
}
