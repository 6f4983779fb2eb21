package main

import (
	"context"
	"encoding/hex"
	"fmt"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// The labelled column is at the root of a tree of copies, in a source of its own.
const (
	treeSource      = "copies"
	treeDescendants = 10_000
	treeFanOut      = 10
	treeColumns     = "id, email, c2, c3, c4, c5, c6, c7, c8, c9"
	copiesPerScript = 250
	labelRounds     = 5
)

// measureLabels labels the root of the tree and takes the label off again, several times, and reports the medians.
func measureLabels(ctx context.Context, s *server) error {
	if _, err := s.mutate(ctx, plantTree()); err != nil {
		return err
	}
	root, classification := catalog.NewDatasetID(tenant, treeSource, "tree.t0"), catalog.NewClassificationID(tenant, treeSource)
	label := object{"input": object{"dataset": root.String(), "column": "email", "classification": classification.String()}}
	edit := func(mutation string, labelled int) (loadTimes, error) {
		times, err := s.mutate(ctx, [][]byte{operation(`mutation ($input: ClassifyInput!) { `+mutation+`(input: $input) { __typename } }`, label)})
		if err != nil {
			return times, err
		}
		return times, lo.T2(timeCount(ctx, s, labelled, `{ search(filter: {classifications: ["`+treeSource+`"]}) { totalCount } }`)).B
	}

	var impacts, copies, searchCopies, stored, settled, removed latencies
	for range labelRounds {
		impact, err := timeCount(ctx, s, treeDescendants,
			`{ dataset(id: "`+root.String()+`") { impact(columns: ["email"]) { datasets(first: 1) { totalCount } } } }`)
		if err != nil {
			return err
		}
		on, err := edit("classify", 1+treeDescendants)
		if err != nil {
			return err
		}
		rows, err := timeCopy(ctx, s.profile.postgresURL, "held_labels WHERE classification_id = '"+hex.EncodeToString(classification[:])+"'")
		if err != nil {
			return err
		}
		entries, err := timeCopy(ctx, s.profile.postgresURL, "search_entries WHERE source = '"+treeSource+"'")
		if err != nil {
			return err
		}
		off, err := edit("unclassify", 0)
		if err != nil {
			return err
		}
		impacts, copies, searchCopies = append(impacts, impact), append(copies, rows), append(searchCopies, entries)
		stored, settled, removed = append(stored, on.acknowledged), append(settled, on.settled), append(removed, off.acknowledged)
	}
	median := func(l latencies) time.Duration { return l.percentile(50) }
	bare := median(impacts) + median(copies)
	printRow("Labels, baseline", "impact %.0f ms; COPY of the labels %.0f ms, of their search entries %.0f ms",
		milliseconds(median(impacts)), milliseconds(median(copies)), milliseconds(median(searchCopies)))
	printLabelling("classify", median(stored), bare)
	printLabelling("classify, with search", median(settled), bare+median(searchCopies))
	printRow("unclassify", "%.0f ms", milliseconds(median(removed)))
	return nil
}

// plantTree returns the operations that make the tree and its classification.
func plantTree() [][]byte {
	statements := []string{"CREATE TABLE t0 (" + strings.ReplaceAll(treeColumns, ",", " TEXT,") + " TEXT)"}
	for i := range treeDescendants {
		statements = append(statements, fmt.Sprintf("CREATE TABLE t%d AS SELECT %s FROM t%d", 1+i, treeColumns, i/treeFanOut))
	}
	scripts := lo.Map(lo.Chunk(statements, copiesPerScript), func(script []string, i int) []byte {
		return operation(`mutation ($input: SubmitSqlInput!) { submitSql(input: $input) { changed } }`, object{"input": object{
			"source": treeSource, "dialect": "MYSQL", "database": "tree", "task": fmt.Sprint("copy-", i), "sql": strings.Join(script, ";\n"),
		}})
	})
	return append(scripts, operation(`mutation { upsertClassification(input: {name: "`+treeSource+`", level: SECRET}) { __typename } }`, nil))
}

// timeCount times a search or an impact, and makes sure that it found what it should.
func timeCount(ctx context.Context, s *server, want int, query string) (time.Duration, error) {
	type counted struct{ TotalCount int }
	var data struct {
		Search  counted
		Dataset struct{ Impact struct{ Datasets counted } }
	}
	took, err := s.graphql(ctx, operation(query, nil), &data)
	if got := data.Search.TotalCount + data.Dataset.Impact.Datasets.TotalCount; err == nil && got != want {
		return 0, fmt.Errorf("%s counted %d, and not %d", query, got, want)
	}
	return took, err
}
