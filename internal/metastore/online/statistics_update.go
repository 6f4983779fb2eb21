package online

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/metastore/statistics"
)

// StatisticsWriter changes the statistics of columns.
type StatisticsWriter interface {
	// SaveStatistics adds or replaces them. A partition must not have a column twice.
	SaveStatistics(ctx context.Context, table uuid.UUID, engine string, byPartition map[string][]*hms.ColumnStatisticsObj) error
	// DeleteStatistics returns how many it deleted. No columns, and no engine, stand for all.
	DeleteStatistics(ctx context.Context, of StatisticsFilter) (int64, error)
	// PruneStatistics deletes those whose name and type are not among kept, and returns their columns by partition.
	// Nil is for the table and all its partitions.
	PruneStatistics(ctx context.Context, table uuid.UUID, partition *string, kept []*hms.FieldSchema) (map[string][]string, error)
	MoveStatistics(ctx context.Context, table uuid.UUID, from, to string) error
}

// UpdateTableColumnStatistics implements hms.Statistics.
func (s *Service) UpdateTableColumnStatistics(ctx context.Context, given *hms.ColumnStatistics) (bool, error) {
	return true, s.updateStatistics(ctx, true, &hms.SetPartitionsStatsRequest{ColStats: []*hms.ColumnStatistics{given}})
}

// UpdatePartitionColumnStatistics implements hms.Statistics.
func (s *Service) UpdatePartitionColumnStatistics(ctx context.Context, given *hms.ColumnStatistics) (bool, error) {
	return true, s.updateStatistics(ctx, false, &hms.SetPartitionsStatsRequest{ColStats: []*hms.ColumnStatistics{given}})
}

// UpdateTableColumnStatisticsReq implements hms.Statistics.
func (s *Service) UpdateTableColumnStatisticsReq(ctx context.Context, request *hms.SetPartitionsStatsRequest) (*hms.SetPartitionsStatsResponse, error) {
	return s.updateOne(ctx, true, request)
}

// UpdatePartitionColumnStatisticsReq implements hms.Statistics.
func (s *Service) UpdatePartitionColumnStatisticsReq(ctx context.Context, request *hms.SetPartitionsStatsRequest) (*hms.SetPartitionsStatsResponse, error) {
	return s.updateOne(ctx, false, request)
}

func (s *Service) updateOne(ctx context.Context, ofTable bool, request *hms.SetPartitionsStatsRequest) (*hms.SetPartitionsStatsResponse, error) {
	if len(request.ColStats) != 1 || request.GetNeedMerge() {
		return nil, &hms.InvalidInputException{Message: "this method takes one set of statistics, and does not merge; set_aggr_stats_for does"}
	}
	return &hms.SetPartitionsStatsResponse{Result_: true}, s.updateStatistics(ctx, ofTable, request)
}

// SetAggrStatsFor implements hms.Statistics.
func (s *Service) SetAggrStatsFor(ctx context.Context, request *hms.SetPartitionsStatsRequest) (bool, error) {
	if len(request.ColStats) == 0 {
		return true, nil
	}
	return true, s.updateStatistics(ctx, request.ColStats[0].StatsDesc.IsTblLevel, request)
}

func (s *Service) updateStatistics(ctx context.Context, ofTable bool, request *hms.SetPartitionsStatsRequest) error {
	first := request.ColStats[0]
	switch {
	case first == nil:
		return meta("the call has no statistics")
	case ofTable && len(request.ColStats) > 1:
		return meta("a table has one set of statistics, and the call has %d", len(request.ColStats))
	case lo.SomeBy(request.ColStats, func(given *hms.ColumnStatistics) bool { return analysedTable(given) != analysedTable(first) }):
		return meta("the statistics in one call must be of one table")
	}
	return s.write(ctx, "update_column_statistics", func(c *change) error {
		table, err := findTable(ctx, c.tx, analysedTable(first))
		if err != nil {
			return lo.Ternary(ofTable, err, missingAs(invalidObject, err))
		}
		u := statisticsUpdate{table: table, engine: engineOf(first.GetEngine(), request.GetEngine()), merge: request.GetNeedMerge()}
		if u.columns, err = analysedColumns(table, ofTable, request.ColStats); err != nil {
			return err
		}
		return c.editAccuracy(ctx, table, lo.Keys(u.columns), func(accuracies map[string]statistics.Accuracy) error { return u.apply(ctx, c.tx, accuracies) })
	})
}

func analysedTable(given *hms.ColumnStatistics) TableName {
	return tableName(inCatalog(given.StatsDesc.GetCatName(), given.StatsDesc.DbName), given.StatsDesc.TableName)
}

// analysedColumns returns a client's statistics by partition, as they are stored. Of two of one column, the later counts.
func analysedColumns(table *Table, ofTable bool, all []*hms.ColumnStatistics) (map[string][]*hms.ColumnStatisticsObj, error) {
	columns, known := map[string][]*hms.ColumnStatisticsObj{}, lo.Keyify(fieldNames(table.Sd.Cols))
	for _, given := range all {
		partition := wholeTable
		if !ofTable {
			var err error
			if partition, err = table.analysedPartition(given.StatsDesc.GetPartName()); err != nil {
				return nil, err
			}
		}
		columns[partition] = append(columns[partition], lo.Map(given.StatsObj, func(c *hms.ColumnStatisticsObj, _ int) *hms.ColumnStatisticsObj {
			return &hms.ColumnStatisticsObj{ColName: normal(c.ColName), ColType: strings.ToLower(c.ColType), StatsData: c.StatsData}
		})...)
	}
	for partition, listed := range columns {
		for _, column := range listed {
			switch {
			case column.StatsData.CountSetFieldsColumnStatisticsData() != 1:
				return nil, meta("the statistics of %.200q are of no known kind", column.ColName)
			case !lo.HasKey(known, column.ColName):
				return nil, meta("Column %.200s doesn't exist in table %s", column.ColName, table.Name())
			}
		}
		columns[partition] = lo.Values(lo.KeyBy(listed, (*hms.ColumnStatisticsObj).GetColName))
	}
	return columns, nil
}

// analysedPartition returns the stored form of a client's name of a partition.
func (t *Table) analysedPartition(name string) (string, error) {
	values, err := t.partitionValues(withLowerKeys(name))
	if err != nil {
		return "", missingAs(invalidObject, err)
	}
	return t.partitionName(values)
}

type statisticsUpdate struct {
	table   *Table
	engine  string
	columns map[string][]*hms.ColumnStatisticsObj
	// merge says that the statistics are of rows that were added.
	merge bool
}

func (u statisticsUpdate) apply(ctx context.Context, tx Tx, accuracies map[string]statistics.Accuracy) (err error) {
	saved := lo.PickByKeys(u.columns, lo.Keys(accuracies))
	if u.merge {
		if saved, err = u.merged(ctx, tx, saved, accuracies); err != nil {
			return err
		}
	}
	for partition, columns := range saved {
		for _, column := range lo.Ternary(u.engine == hiveEngine, columns, nil) {
			accuracies[partition].Vouch(column.ColName)
		}
	}
	return tx.SaveStatistics(ctx, u.table.ID, u.engine, saved)
}

// merged adds what is stored. It leaves out the columns whose statistics were out of date, as the sum would be too.
func (u statisticsUpdate) merged(ctx context.Context, r Reader, added map[string][]*hms.ColumnStatisticsObj, accuracies map[string]statistics.Accuracy) (map[string][]*hms.ColumnStatisticsObj, error) {
	names := lo.Uniq(lo.Map(lo.Flatten(lo.Values(added)), func(c *hms.ColumnStatisticsObj, _ int) string { return c.ColName }))
	stored, err := r.Statistics(ctx, StatisticsFilter{u.table.ID, lo.Keys(added), names, u.engine})
	return lo.MapValues(added, func(columns []*hms.ColumnStatisticsObj, partition string) []*hms.ColumnStatisticsObj {
		before, accuracy := lo.KeyBy(stored[partition], (*hms.ColumnStatisticsObj).GetColName), accuracies[partition]
		return lo.FilterMap(columns, func(column *hms.ColumnStatisticsObj, _ int) (*hms.ColumnStatisticsObj, bool) {
			sum := *column
			if old := before[column.ColName]; old != nil {
				if sum.StatsData = statistics.Merge(old.StatsData, column.StatsData); sum.StatsData == nil {
					accuracy.Forget(column.ColName)
				}
			}
			return &sum, accuracy.Vouches(column.ColName)
		})
	}), err
}

// editAccuracy lets edit change which columns a table, or its partitions some at a time, vouch for. It fails if one is missing.
func (c *change) editAccuracy(ctx context.Context, table *Table, names []string, edit func(map[string]statistics.Accuracy) error) error {
	c.note.Details["table"] = table.Name().String()
	if slices.Equal(names, []string{wholeTable}) {
		accuracy := statistics.AccuracyOf(table.Parameters)
		if err := edit(map[string]statistics.Accuracy{wholeTable: accuracy}); err != nil {
			return err
		}
		table.Parameters = accuracy.In(table.Parameters)
		return c.tx.SaveTable(ctx, table)
	}
	for batch := range slices.Chunk(names, statisticsBatch) {
		partitions, err := findPartitions(ctx, c.tx, table, batch)
		if err != nil {
			return err
		}
		accuracies := lo.SliceToMap(partitions, func(p Partition) (string, statistics.Accuracy) { return p.Name, statistics.AccuracyOf(p.Parameters) })
		if err := edit(accuracies); err != nil {
			return err
		}
		for _, partition := range partitions {
			partition.Parameters = accuracies[partition.Name].In(partition.Parameters)
		}
		if err := c.tx.SavePartitions(ctx, table, partitions); err != nil {
			return err
		}
	}
	return nil
}

// findPartitions fails with a NoSuchObjectException unless all exist.
func findPartitions(ctx context.Context, r Reader, table *Table, names []string) ([]Partition, error) {
	partitions, err := r.Partitions(ctx, table, names)
	if missing := lo.Without(names, namesOfPartitions(partitions)...); len(missing) > 0 {
		return nil, cmp.Or(err, noSuchPartition(table, missing[0]))
	}
	return partitions, err
}
