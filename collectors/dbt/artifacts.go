package dbt

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/headwater-catalog/headwater/collectors/internal/local"
)

// maxBytes is the size of the largest manifest or catalog.
const maxBytes = 1 << 30

// versions has the schema versions that can be read, for each kind of artifact.
var versions = map[string][]string{"manifest": {"v11", "v12"}, "catalog": {"v1"}, "run-results": {"v5", "v6"}, "sources": {"v3"}}

var schemaURL = regexp.MustCompile(`/dbt/([a-z_-]+)/(v\d+)`)

type metadata struct {
	Schema    string    `json:"dbt_schema_version"`
	Adapter   string    `json:"adapter_type"`
	Generated time.Time `json:"generated_at"`
}

// manifest is the part of manifest.json that is read. Nodes are decoded one by one, so that an odd one costs only itself.
type manifest struct {
	Metadata metadata
	Nodes    map[string]json.RawMessage
	Sources  map[string]json.RawMessage
	Groups   map[string]group
}

type group struct {
	Name  string
	Owner struct{ Name, Email names }
}

// node is a source, seed, model or snapshot.
type node struct {
	id           string
	ResourceType string `json:"resource_type"`
	// Relation is its table's name as compiled SQL spells it.
	Relation    string `json:"relation_name"`
	Name        string
	SourceName  string `json:"source_name"`
	Freshness   freshness
	Description string
	Tags        []string
	Group       string
	Meta        meta
	SourceMeta  meta `json:"source_meta"`
	Config      struct {
		Materialized string
		Meta         meta
	}
	Columns      map[string]struct{ Name, Description string }
	Language     string
	CompiledCode string                   `json:"compiled_code"`
	DependsOn    struct{ Nodes []string } `json:"depends_on"`
}

type meta struct{ Owner, Owners names }

// names is what people write for an owner: a name, an object with a name or an email, or a list of those.
type names []string

// UnmarshalJSON passes over any other value, since meta is free-form.
func (n *names) UnmarshalJSON(data []byte) error {
	var name string
	var list []names
	var person struct{ Name, Email names }
	switch {
	case json.Unmarshal(data, &name) == nil:
		if name = strings.TrimSpace(name); name != "" {
			*n = names{name}
		}
	case json.Unmarshal(data, &list) == nil:
		*n = slices.Concat(list...)
	case json.Unmarshal(data, &person) == nil:
		*n = firstOf(person.Name, person.Email)
	}
	return nil
}

func firstOf(choices ...names) names {
	for _, choice := range choices {
		if len(choice) > 0 {
			return choice
		}
	}
	return nil
}

// warehouse is catalog.json: what dbt found in the warehouse for each node.
type warehouse struct {
	Metadata       metadata
	Nodes, Sources map[string]relation
}

type relation struct {
	Metadata struct{ Type, Schema, Name, Comment string }
	Columns  map[string]relationColumn
}

type relationColumn struct {
	Name, Type, Comment string
	Index               int
}

// readArtifacts reads the manifest that path leads to, and the catalog beside it if there is one.
func readArtifacts(path string) (m manifest, w warehouse, err error) {
	manifestPath, catalogPath := locate(path)
	if err := readArtifact(manifestPath, "manifest", &m, &m.Metadata); errors.Is(err, os.ErrNotExist) {
		return m, w, fmt.Errorf("%w: run `dbt docs generate`, and give the folder that it writes to", err)
	} else if err != nil {
		return m, w, err
	}
	err = readArtifact(catalogPath, "catalog", &w, &w.Metadata)
	if errors.Is(err, os.ErrNotExist) && catalogPath != path {
		err = nil
	}
	return m, w, err
}

// locate pairs files by name, so that prod_manifest.json goes with prod_catalog.json.
func locate(path string) (manifestPath, catalogPath string) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		if _, err := os.Stat(filepath.Join(path, "dbt_project.yml")); err == nil {
			path = filepath.Join(path, "target")
		}
		return filepath.Join(path, "manifest.json"), filepath.Join(path, "catalog.json")
	}
	switch folder, name := filepath.Split(path); {
	case strings.Contains(name, "manifest"):
		return path, folder + strings.Replace(name, "manifest", "catalog", 1)
	case strings.Contains(name, "catalog"):
		return folder + strings.Replace(name, "catalog", "manifest", 1), path
	default:
		return path, folder + "catalog.json"
	}
}

// readArtifact decodes a file into artifact, of which about is a part.
func readArtifact(path, kind string, artifact any, about *metadata) error {
	file, err := local.Open(path, maxBytes)
	if err != nil {
		return err
	}
	defer file.Close()
	err = json.NewDecoder(transform.NewReader(file, unicode.BOMOverride(transform.Nop))).Decode(artifact)
	// Decoding goes on after a value of the wrong type, for which another kind or version is the likely reason.
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch schema := schemaURL.FindStringSubmatch(about.Schema); {
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s is cut short: dbt may still be writing it", path)
	case err != nil && !mistyped:
		return fmt.Errorf("%s is not JSON: %w", path, err)
	case schema == nil:
		return fmt.Errorf("%s is not a dbt %s: it has no metadata.dbt_schema_version", path, kind)
	case schema[1] != kind:
		return fmt.Errorf("%s is dbt's %s file, not its %s", path, schema[1], kind)
	case !slices.Contains(versions[kind], schema[2]):
		return fmt.Errorf("%s has schema version %s, but only %s can be read, which dbt Core has written since 1.7",
			path, schema[2], strings.Join(versions[kind], " and "))
	case err != nil:
		return fmt.Errorf("%s does not follow its schema: %w", path, err)
	}
	return nil
}
