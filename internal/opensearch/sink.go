package opensearch

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/discovery"
	"github.com/headwater-catalog/headwater/internal/projector"
)

// source is a document's _source.
type source struct {
	Tenant     catalog.Tenant    `json:"tenant"`
	ID         catalog.DatasetID `json:"id"`
	SortLength int               `json:"sortLength"`
	entry
}

// entry is a discovery.Entry, with each facet's values under the facet's name.
type entry struct {
	SortKey         string   `json:"sortKey"`
	Terms           []string `json:"terms,omitempty"`
	Source          string   `json:"sources,omitempty"`
	Database        string   `json:"databases,omitempty"`
	Kind            string   `json:"kinds,omitempty"`
	Presence        string   `json:"presences,omitempty"`
	Owners          []string `json:"owners,omitempty"`
	Tags            []string `json:"tags,omitempty"`
	Classifications []string `json:"classifications,omitempty"`
	SecurityLevel   string   `json:"securityLevels,omitempty"`
	Stage           string   `json:"stages,omitempty"`
	ValueBand       string   `json:"valueBands,omitempty"`
}

func documentID(tenant catalog.Tenant, id catalog.EntityID) string {
	return catalog.DatasetID(id).String() + "@" + string(tenant)
}

// Write implements projector.Sink.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, documents []projector.Document[discovery.Document]) error {
	lines := make([]any, 0, 2*len(documents))
	for _, document := range documents {
		analysed := entry(document.Body.Entry())
		lines = append(lines,
			object{"index": object{"_id": documentID(tenant, document.ID), "version": document.Version, "version_type": "external_gte"}},
			source{Tenant: tenant, ID: catalog.DatasetID(document.ID), SortLength: len(analysed.SortKey), entry: analysed})
	}
	return s.bulk(ctx, lines, http.StatusConflict)
}

// Delete implements projector.Sink.
func (s *Store) Delete(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
	lines := make([]any, len(ids))
	for i, id := range ids {
		lines[i] = object{"delete": object{"_id": documentID(tenant, id)}}
	}
	return s.bulk(ctx, lines, http.StatusNotFound)
}

// bulk returns once searches see the changes. An item that ends in the harmless status needed no change.
func (s *Store) bulk(ctx context.Context, lines []any, harmless int) error {
	if len(lines) == 0 {
		return nil
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	for _, line := range lines {
		if err := encoder.Encode(line); err != nil {
			return fmt.Errorf("encode a request to OpenSearch: %w", err)
		}
	}
	var result struct {
		Items []map[string]*statusError `json:"items"`
	}
	path := "/" + s.alias + "/_bulk?require_alias=true&refresh=true&timeout=10s&filter_path=items.*.status,items.*.error"
	if err := s.send(ctx, http.MethodPost, path, body.Bytes(), &result); err != nil {
		return err
	}
	for _, item := range result.Items {
		for _, outcome := range item {
			if outcome.Status >= http.StatusMultipleChoices && outcome.Status != harmless {
				return outcome.coded()
			}
		}
	}
	return nil
}

// Scan implements projector.Sink.
func (s *Store) Scan(ctx context.Context, tenant catalog.Tenant, after catalog.EntityID, limit int) ([]projector.Stamp, error) {
	result, err := s.search(ctx, object{
		"query": allOf(ofTenant(tenant)), "sort": []string{"id"}, "search_after": []any{catalog.DatasetID(after)},
		"size": limit, "version": true, "track_total_hits": false,
	})
	stamps := make([]projector.Stamp, len(result.Hits.Hits))
	for i, hit := range result.Hits.Hits {
		stamps[i] = projector.Stamp{
			ID: catalog.EntityID(hit.Source.ID), Version: hit.Version, Content: discovery.Entry(hit.Source.entry).Digest(),
		}
	}
	return stamps, err
}

// Digest implements projector.Sink.
func (s *Store) Digest(document projector.Document[discovery.Document]) catalog.Digest {
	return document.Body.Entry().Digest()
}
