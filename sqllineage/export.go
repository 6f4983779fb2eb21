package sqllineage

import (
	"github.com/headwater-catalog/headwater/sqllineage/internal/resolve"
	"github.com/headwater-catalog/headwater/sqllineage/internal/slab"
	"github.com/headwater-catalog/headwater/sqllineage/internal/text"
	"github.com/headwater-catalog/headwater/sqllineage/internal/tree"
)

// export turns the resolver's result into the public types.
func (s *Script) export(parsed *tree.Statement, result *resolve.Result) Statement {
	e := newExporter(result)
	start := s.text.Position(parsed.Start)
	statement := Statement{
		Kind:       kindOf(parsed.Action),
		SQL:        s.text.Slice(parsed.Start, parsed.End),
		Line:       start.Line,
		Column:     start.Column,
		Normalized: parsed.Normalized,
		Inputs:     convert(result.Inputs, exportName),
		Outputs:    convert(result.Outputs, e.output),
		References: convert(result.References, e.reference),
		Changes:    convert(result.Changes, exportChange),
		Rules:      convert(result.Rules, exportRule),
		Paths:      convert(result.Paths, exportPath),
		Complete:   result.Complete,
	}
	if len(parsed.Diagnostics) > 0 { // Any bytes that are not text have one.
		statement.SQL, statement.Normalized = text.Mend(statement.SQL), text.Mend(statement.Normalized)
	}
	if result.Returned != nil {
		statement.Result = new(e.output(*result.Returned))
	}
	for _, d := range result.Diagnostics {
		severity, at := Warning, s.text.Position(d.Pos)
		if d.Error {
			severity, statement.Kind = Error, KindUnread
		}
		statement.Diagnostics = append(statement.Diagnostics, Diagnostic{
			Severity: severity, Code: string(d.Code), Message: text.Mend(d.Message), Hint: d.Hint, Line: at.Line, Column: at.Column,
		})
	}
	return statement
}

func convert[From, To any](list []From, to func(From) To) []To {
	if len(list) == 0 {
		return nil
	}
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = to(item)
	}
	return converted
}

func kindOf(action tree.Action) Kind {
	switch action := tree.Main(action).(type) {
	case *tree.Query:
		return KindSelect
	case *tree.Insert:
		return [...]Kind{
			tree.InsertVerb: KindInsert, tree.ReplaceVerb: KindReplace, tree.LoadVerb: KindLoad, tree.AddPartitionVerb: KindAlter,
		}[action.Verb]
	case *tree.MultiInsert:
		if len(action.Inserts) > 0 {
			return kindOf(action.Inserts[0])
		}
		return KindInsert
	case *tree.Merge:
		return KindMerge
	case *tree.Update:
		return KindUpdate
	case *tree.Delete:
		return KindDelete
	case *tree.Truncate:
		return KindTruncate
	case *tree.Create:
		if action.View {
			return KindCreateView
		}
		return KindCreateTable
	case *tree.Alter, *tree.Exchange:
		return KindAlter
	case *tree.Drop, *tree.DropDatabase:
		return KindDrop
	case *tree.Rename:
		return KindRename
	case *tree.Use:
		return KindUse
	case *tree.Set:
		return KindSet
	case *tree.Unread:
		return KindUnread
	default:
		return KindOther
	}
}

func exportName(name string) Name { return Name(text.Mend(name)) }

func exportPath(path tree.Path) Path {
	return Path{Location: text.Mend(path.Location), Written: path.Written}
}

// exporter copies the many short lists of a result into two allocations.
type exporter struct {
	names slab.Of[string]
	edges slab.Of[ColumnEdge]
}

func newExporter(result *resolve.Result) exporter {
	names, edges := 0, 0
	count := func(output *resolve.Output) {
		names += len(output.Columns)
		for _, source := range output.Sources {
			edges += len(source.Edges)
		}
	}
	for i := range result.Outputs {
		count(&result.Outputs[i])
	}
	if result.Returned != nil {
		count(result.Returned)
	}
	for i := range result.References {
		names += len(result.References[i].Columns)
	}
	return exporter{slab.Sized[string](names), slab.Sized[ColumnEdge](edges)}
}

func (e *exporter) output(output resolve.Output) Output {
	return Output{
		Table: Name(output.Table), Columns: e.names.Clone(output.Columns),
		Partitions: convert(output.Partitions, exportPartitions), Sources: convert(output.Sources, e.source),
	}
}

func exportPartitions(bounds resolve.Partitions) Partitions {
	return convert(bounds, func(bound tree.Bound) Bound {
		return Bound{Key: bound.Name, Operator: Operator(bound.Operator), Values: convert(bound.Values, text.Mend)}
	})
}

func (e *exporter) source(source resolve.Source) Source {
	exported := Source{Table: Name(source.Table), Complete: source.Complete}
	if len(source.Edges) > 0 {
		exported.Columns = e.edges.Make(len(source.Edges))
	}
	for i, edge := range source.Edges {
		exported.Columns[i] = ColumnEdge{From: edge.From, To: edge.To, Kind: edgeKinds[edge.Effect], CarriesValues: edge.Effect.CarriesValues()}
	}
	return exported
}

var edgeKinds = [...]EdgeKind{
	tree.Copy: Identity, tree.Transform: Transformation, tree.Test: Transformation,
	tree.Aggregate: Aggregation, tree.Count: Aggregation, tree.Condition: Conditional, tree.WindowKey: Window,
	tree.Filter: Filter, tree.JoinKey: Join, tree.GroupKey: GroupBy, tree.SortKey: Sort,
}

func (e *exporter) reference(reference resolve.Reference) Reference {
	return Reference{
		Table: exportName(reference.Table), Columns: e.names.Clone(reference.Columns), Operands: reference.Operands,
		Partitions: convert(reference.Partitions, exportPartitions), Complete: reference.Complete,
	}
}

func exportChange(change resolve.Change) Change {
	exported := Change{
		Kind: ChangeKind(change.Kind), Table: Name(change.Table), NewName: Name(change.NewName),
		View: change.View, Materialized: change.Materialized, IfNotExists: change.IfNotExists, Location: text.Mend(change.Location),
		Columns: convert(change.Columns, exportColumn), ColumnsKnown: change.ColumnsKnown,
		Alterations: convert(change.Alterations, exportAlteration),
	}
	if change.Comment != nil {
		exported.Comment = new(text.Mend(*change.Comment))
	}
	if len(change.Properties) > 0 {
		exported.Properties = make(map[string]string, len(change.Properties))
		for key, value := range change.Properties {
			exported.Properties[text.Mend(key)] = text.Mend(value)
		}
	}
	return exported
}

func exportRule(rule resolve.Rule) Rule {
	return Rule{Kind: RuleKind(rule.Kind), Table: Name(rule.Table), Column: rule.Column}
}

func exportColumn(def tree.ColumnDef) Column {
	def.Type, def.Structure, def.Comment = text.Mend(def.Type), text.Mend(def.Structure), text.Mend(def.Comment)
	return Column(def)
}

func exportAlteration(a tree.Alteration) Alteration {
	return Alteration{
		Kind: AlterationKind(a.Kind), Name: a.Name, Column: exportColumn(a.Column),
		First: a.First, After: a.After, Conditional: a.Conditional,
	}
}

func (c Column) definition() tree.ColumnDef { return tree.ColumnDef(c) }

func (a Alteration) step() tree.Alteration {
	return tree.Alteration{
		Kind: tree.AlterationKind(a.Kind), Name: a.Name, Column: a.Column.definition(),
		First: a.First, After: a.After, Conditional: a.Conditional,
	}
}
