package opensearch

import (
	"context"
	"errors"
	"net/http"

	"github.com/headwater-catalog/headwater/internal/discovery"
)

// All requests go through the index's alias, and writes require it. So a write that follows the loss of the index
// fails, where it would otherwise create an index with guessed mappings.

// Prepare implements projector.RemoteSink.
func (s *Store) Prepare(ctx context.Context) error {
	index := "/" + s.alias + "-entries"
	err := s.call(ctx, http.MethodPut, index, indexDefinition(), nil)
	if failure, ok := errors.AsType[*statusError](err); err != nil && (!ok || failure.Cause.Type != "resource_already_exists_exception") {
		return err
	}
	return s.call(ctx, http.MethodPut, index+"/_alias/"+s.alias, nil, nil)
}

func indexDefinition() object {
	keyword := object{"type": "keyword"}
	properties := object{
		"tenant":     keyword,
		"id":         keyword,
		"sortKey":    keyword, // Its terms let browsing skip the names that come too late.
		"sortLength": object{"type": "integer", "index": false},
		"terms":      object{"type": "keyword", "doc_values": false},
	}
	for _, field := range discovery.FacetFields() {
		properties[string(field)] = keyword
	}
	return object{
		"settings": object{
			"number_of_shards":     1, // Facet counts are exact only on one shard.
			"auto_expand_replicas": "0-1",
			"gc_deletes":           "-1", // Delete must forget a version at once. Removals are tombstones, not deletes.
			"sort.field":           tieOrder(),
		},
		"mappings": object{"dynamic": false, "properties": properties},
	}
}

// The seal is a document without a tenant, so no search finds it, and reading it shows that the shard answers.
type sealDocument struct {
	Seal string `json:"seal"`
}

// Seal implements projector.RemoteSink.
func (s *Store) Seal(ctx context.Context) (string, error) {
	var found struct {
		Source sealDocument `json:"_source"`
	}
	err := s.call(ctx, http.MethodGet, "/"+s.alias+"/_doc/seal", nil, &found)
	if failure, ok := errors.AsType[*statusError](err); ok && failure.Status == http.StatusNotFound {
		return "", nil
	}
	return found.Source.Seal, err
}

// SetSeal implements projector.RemoteSink.
func (s *Store) SetSeal(ctx context.Context, seal string) error {
	return s.call(ctx, http.MethodPut, "/"+s.alias+"/_doc/seal?require_alias=true&refresh=true", sealDocument{Seal: seal}, nil)
}
