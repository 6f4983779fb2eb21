// Package yamlfile reads YAML that people write, and names the line of each mistake in it.
//
// A value is taken as it is typed, so NO stays a text and 007 keeps its zeros. A key may have any letter case, and
// hyphens or nothing in place of its underscores. Anchors and merge keys work.
package yamlfile

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/mistakes"
)

// Limits on a document with its aliases spelled out.
const (
	maxDepth     = 50
	maxExpansion = 4 // Times the limit on the file.
)

// Node is a value of a file, or the place of one that is left out. A method that finds the wrong kind of value notes
// that, and returns nothing, so that one reading finds all of a file's mistakes.
type Node struct {
	// Line is where its key is, or else the value itself. One that is left out has that of its mapping.
	Line int

	name     string
	value    *yaml.Node // Nil if it is left out or null.
	mistakes *mistakes.List
}

// Open returns the one document of a text. Its mistakes go to found, and a text that is no YAML gives an empty node.
func Open(text string, maxBytes int, found *mistakes.List) (Node, error) {
	if len(text) > maxBytes {
		return Node{}, catalog.LimitExceeded("the file has more than the limit of %d KiB", maxBytes>>10)
	}
	root := Node{Line: 1, name: "the file", mistakes: found}
	// JSON carries only UTF-8, so a client has put this character in place of what was not.
	if at := strings.IndexRune(text, unicode.ReplacementChar); at >= 0 {
		found.Add(1+strings.Count(text[:at], "\n"), "the line is not UTF-8: save the file as UTF-8")
		return root, nil
	}
	documents, err := parse(text)
	switch budget := maxExpansion * maxBytes; {
	case err != nil:
		found.Add(lineOf(text, err), "%s", explain(err))
	case len(documents) > 1:
		found.Add(documents[1].Line, "a second document starts here, and the file may have only one")
	case len(documents) == 0:
	case !fits(documents[0], maxDepth, &budget):
		return Node{}, catalog.LimitExceeded("the file, with its aliases spelled out, is more than %d levels deep or %d KiB long", maxDepth, maxExpansion*maxBytes>>10)
	default:
		root = root.child(root.name, documents[0].Line, documents[0])
	}
	return root, nil
}

// parse leaves out empty documents.
func parse(text string) (documents []*yaml.Node, err error) {
	for decoder := yaml.NewDecoder(strings.NewReader(text)); len(documents) < 2; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		if content := document.Content[0]; content.ShortTag() != "!!null" {
			documents = append(documents, content)
		}
	}
	return documents, nil
}

// lineOf finds the shortest start of a text that fails as the whole does. The parser itself names the line where the
// enclosing block starts, or none.
func lineOf(text string, failure error) int {
	var ends []int
	end := 0
	for line := range strings.Lines(text) {
		end += len(line)
		ends = append(ends, end)
	}
	return 1 + sort.Search(len(ends)-1, func(i int) bool {
		_, err := parse(text[:ends[i]])
		return err != nil && err.Error() == failure.Error()
	})
}

var errorPrefix = regexp.MustCompile(`^yaml: (line \d+: )?`)

func explain(err error) string {
	return "this is not YAML (" + errorPrefix.ReplaceAllString(err.Error(), "") + "): indent evenly and with spaces, " +
		"and put single quotes around a value that has a colon or a backslash, or starts with a sign such as * or ["
}

func fits(n *yaml.Node, depth int, budget *int) bool {
	if *budget -= 1 + len(n.Value); depth == 0 || *budget < 0 {
		return false
	}
	if n.Alias != nil {
		return fits(n.Alias, depth-1, budget)
	}
	return !slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !fits(child, depth-1, budget) })
}

func (n Node) child(name string, line int, value *yaml.Node) Node {
	if value != nil && value.Alias != nil {
		value = value.Alias
	}
	if value != nil && value.ShortTag() == "!!null" {
		value = nil
	}
	return Node{Line: line, name: name, value: value, mistakes: n.mistakes}
}

// IsSet reports whether there is a value, and not null.
func (n Node) IsSet() bool { return n.value != nil }

// IsMapping reports whether the value has keys.
func (n Node) IsMapping() bool { return n.IsSet() && n.value.Kind == yaml.MappingNode }

// Fail notes a mistake on the node's line.
func (n Node) Fail(format string, args ...any) { n.mistakes.Add(n.Line, format, args...) }

// Text returns a single value as it is typed, or "" for none.
func (n Node) Text() string {
	if n.IsSet() && n.value.Kind != yaml.ScalarNode {
		n.Fail("%s must be a single value: put single quotes around one that starts with [ or {", n.name)
	} else if n.IsSet() {
		return n.value.Value
	}
	return ""
}

// Items returns those of a list, and any other value as a list of one. It returns nil only if there is no value.
func (n Node) Items() []Node {
	switch {
	case !n.IsSet():
		return nil
	case n.value.Kind != yaml.SequenceNode:
		return []Node{n}
	}
	items := make([]Node, len(n.value.Content))
	for i, item := range n.value.Content {
		items[i] = n.child("an item of "+n.name, item.Line, item)
	}
	return items
}

// Texts returns the Text of each of Items.
func (n Node) Texts() []string {
	if !n.IsSet() {
		return nil
	}
	texts := []string{}
	for _, item := range n.Items() {
		if !item.IsSet() {
			item.Fail("%s is empty or null: put quotes around it if it is meant as a text", item.name)
		} else {
			texts = append(texts, item.Text())
		}
	}
	return texts
}

// Mapping returns a node for each of the keys that a mapping may have. Any other key is a mistake, as is one given twice.
func (n Node) Mapping(keys ...string) map[string]Node {
	values := make(map[string]Node, len(keys))
	for _, key := range keys {
		values[key] = n.child(key, n.Line, nil)
	}
	n.fill(values, keys)
	return values
}

// fill takes what is merged first, so that the mapping's own keys replace it, and an earlier merge a later one.
func (n Node) fill(values map[string]Node, keys []string) {
	if !n.IsMapping() {
		if n.IsSet() {
			n.Fail("%s must have keys with values, such as `%s: …`", n.name, keys[0])
		}
		return
	}
	var own [][]*yaml.Node
	for pair := range slices.Chunk(n.value.Content, 2) {
		if pair[0].ShortTag() != "!!merge" {
			own = append(own, pair)
			continue
		}
		for _, merged := range slices.Backward(n.child("what is merged", pair[0].Line, pair[1]).Items()) {
			merged.fill(values, keys)
		}
	}
	lines := map[string]int{}
	for _, pair := range own {
		given, line := pair[0].Value, pair[0].Line
		switch i := slices.IndexFunc(keys, func(key string) bool { return fold(key) == fold(given) }); {
		case i < 0:
			n.mistakes.Add(line, "%.40q is no key of %s, which takes %s", given, n.name, strings.Join(keys, ", "))
		case lines[keys[i]] > 0:
			n.mistakes.Add(line, "line %d already has %s", lines[keys[i]], keys[i])
		default:
			values[keys[i]], lines[keys[i]] = n.child(keys[i], line, pair[1]), line
		}
	}
}

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func fold(key string) string { return strings.ToLower(separators.Replace(key)) }
