package neo4j

import (
	"context"
	"time"

	bolt "github.com/neo4j/neo4j-go-driver/v5/neo4j"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/projector"
	"github.com/headwater-catalog/headwater/internal/telemetry"
)

// Document is a statement with every edge that it has had.
type Document = projector.Document[[]catalog.Edge]

const (
	// lockRecord makes the writers of one record take turns. So versions are compared under a lock, and batches that
	// meet at the same hubs cannot deadlock, however they are ordered.
	lockRecord = `MATCH (r:Record {id: $record}) SET r.locked = true REMOVE r.locked RETURN r.id`

	replaceStatements = `UNWIND $documents AS document
		MERGE (s:Statement {scope: $scope, id: document.id})
		WITH s, document WHERE NOT coalesce(s.version > document.version, false)
		SET s.version = document.version
		WITH s, document
		CALL (s) {
			MATCH (s)-[old]-()
			DELETE old
		}
		FOREACH (output IN document.outputs |
			MERGE (d:Dataset {scope: $scope, id: output})
			CREATE (s)-[:WRITES]->(d))
		FOREACH (edge IN document.edges |
			MERGE (d:Dataset {scope: $scope, id: edge.from})
			CREATE (d)-[e:FEEDS]->(s)
			SET e = edge)`

	deleteStatements = `UNWIND $ids AS id MATCH (s:Statement {scope: $scope, id: id}) DETACH DELETE s`
)

// Write implements projector.Sink, in one transaction. A statement without edges stays as a node, to hold its version.
func (s *Store) Write(ctx context.Context, tenant catalog.Tenant, documents []Document) error {
	scope := s.scope(tenant)
	encoded := lo.Map(documents, func(document Document, _ int) params {
		return params{
			"id": encodeID(document.ID), "version": document.Version, "outputs": outputsOf(document),
			"edges": lo.Map(document.Body, func(edge catalog.Edge, _ int) params { return edgeProperties(scope, edge) }),
		}
	})
	return s.write(ctx, params{"scope": scope, "documents": encoded}, replaceStatements)
}

// Delete implements projector.Sink.
func (s *Store) Delete(ctx context.Context, tenant catalog.Tenant, ids []catalog.EntityID) error {
	return s.write(ctx, params{"scope": s.scope(tenant), "ids": encodeIDs(ids)}, deleteStatements)
}

func outputsOf(document Document) []string {
	return lo.Uniq(lo.Map(document.Body, func(edge catalog.Edge, _ int) string { return encodeID(edge.To) }))
}

// write runs cypher while it holds the record's lock.
func (s *Store) write(ctx context.Context, values params, cypher string) (err error) {
	ctx, end := telemetry.StartCall(ctx, "neo4j", "write")
	defer func() { end(err) }()
	session := s.driver.NewSession(ctx, s.session)
	defer session.Close(ctx) // Rolls back unless committed.
	tx, err := session.BeginTransaction(ctx, func(config *bolt.TransactionConfig) {
		// Neo4j itself has to end the transaction of a replica that has gone silent, or its lock stops all the others.
		if deadline, ok := ctx.Deadline(); ok {
			config.Timeout = max(time.Until(deadline), time.Millisecond)
		}
	})
	if err != nil {
		return storeError(ctx, err)
	}
	values["record"] = s.record
	result, err := tx.Run(ctx, lockRecord, params{"record": s.record})
	locked, err := bolt.CollectWithContext(ctx, result, err)
	if err != nil {
		return storeError(ctx, err)
	}
	if len(locked) == 0 {
		return errNoCopy
	}
	if _, err := tx.Run(ctx, cypher, values); err != nil {
		return storeError(ctx, err)
	}
	return storeError(ctx, tx.Commit(ctx))
}
