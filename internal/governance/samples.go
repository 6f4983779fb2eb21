package governance

import (
	"context"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance/detect"
)

// Finding is one classification that was detected in one column.
type Finding struct {
	Column         string // See Label.Column.
	Classification catalog.ClassificationID
	Evidence       detect.Evidence
}

// SampleTx reads what there is to sample, and keeps what was found in it.
type SampleTx interface {
	// Tables returns, by name, the present datasets of a source that store their rows.
	Tables(ctx context.Context, tenant catalog.Tenant, source catalog.SourceID) ([]catalog.DatasetID, error)
	// Findings puts those from the largest samples last.
	Findings(ctx context.Context, tenant catalog.Tenant, ids []catalog.DatasetID) (map[catalog.DatasetID][]Finding, error)
	SaveFindings(ctx context.Context, tenant catalog.Tenant, dataset catalog.DatasetID, findings []Finding) error
}

// Survey is one pass over the values of a source's tables, under the rules that held when it began.
type Survey struct {
	Rules  detect.Rules
	Tables []catalog.DatasetID

	store  Store
	tenant catalog.Tenant
	began  map[catalog.ClassificationID]detect.Rule
}

// Survey starts one for the source with this normalized name.
func (s *Service) Survey(ctx context.Context, tenant catalog.Tenant, source string) (*Survey, error) {
	survey := &Survey{store: s.store, tenant: tenant}
	return survey, s.store.Write(ctx, tenant, func(tx Tx) error {
		all, err := tx.AllClassifications(ctx, tenant)
		if err != nil {
			return err
		}
		survey.began = rulesOf(all)
		if survey.Rules, err = detect.Compile(survey.began); err != nil {
			return err
		}
		survey.Tables, err = tx.Tables(ctx, tenant, catalog.NewSourceID(tenant, source))
		return err
	})
}

// Table returns a table with those of its columns that are worth sampling.
func (s *Survey) Table(ctx context.Context, id catalog.DatasetID) (table catalog.Dataset, columns []string, err error) {
	err = s.store.Write(ctx, s.tenant, func(tx Tx) error {
		if table, err = findOne(ctx, s.tenant, tx.Datasets, id); err != nil {
			return err
		}
		schemas, err := tx.Schemas(ctx, s.tenant, []catalog.Digest{table.Schema})
		columns = lo.FilterMap(schemas[table.Schema], func(c catalog.Column, _ int) (string, bool) { return c.Name, detect.WorthSampling(c) })
		return err
	})
	return table, columns, err
}

// Record stores what was found in a table's columns, and reports whether any of it is new. An earlier finding stays, as
// a sample proves nothing of the rows that it missed. A dry run stores nothing.
func (s *Survey) Record(ctx context.Context, id catalog.DatasetID, found map[string]detect.Findings, dryRun bool) (isNew bool, err error) {
	if len(found) == 0 {
		return false, nil
	}
	err = withLabels(ctx, s.store, s.tenant, func(tx Tx) error {
		table, err := findOne(ctx, s.tenant, tx.Datasets, id)
		if err != nil {
			return err
		}
		all, err := tx.AllClassifications(ctx, s.tenant)
		if err != nil {
			return err
		}
		earlier, err := tx.Findings(ctx, s.tenant, []catalog.DatasetID{table.ID})
		if err != nil {
			return err
		}
		var findings []Finding
		for column, matches := range found {
			findings = appendFindings(findings, table.Platform.ColumnKey(column), matches)
		}
		rules := rulesOf(all)
		findings = slices.DeleteFunc(findings, func(f Finding) bool { return rules[f.Classification] != s.began[f.Classification] })
		known := lo.Keyify(lo.Map(earlier[table.ID], withoutEvidence))
		isNew = lo.SomeBy(findings, func(f Finding) bool { return !lo.HasKey(known, withoutEvidence(f, 0)) })
		if dryRun {
			return nil
		}
		if err := tx.SaveFindings(ctx, s.tenant, table.ID, findings); err != nil {
			return err
		}
		return relabelSharers(ctx, tx, s.tenant, table.ID)
	})
	return isNew, err
}

func withoutEvidence(f Finding, _ int) Finding {
	return Finding{Column: f.Column, Classification: f.Classification}
}
