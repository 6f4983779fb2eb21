package measure

import (
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/auth"
)

// Measure is a test of some of a team's datasets. Frameworks are stored with its name, so none is ever removed.
type Measure struct {
	Name, Among, Passes string
	// Needs is set if it rests on what READ does not show.
	Needs *auth.Permission

	among, with, without Facts
}

// Facts returns those that it takes to measure.
func (m *Measure) Facts() Facts { return m.among | m.with | m.without }

// Restricted reports whether READ does not suffice for its readings.
func (m *Measure) Restricted() bool { return m.Needs != nil }

// OpenTo reports whether a reader with these permissions may have its readings.
func (m *Measure) OpenTo(permissions auth.Permissions) bool {
	return m.Needs == nil || permissions.Has(*m.Needs)
}

func (m *Measure) tests(f Facts) bool { return f.Has(m.among) }

func (m *Measure) passes(f Facts) bool { return f.Has(m.with) && f&m.without == 0 }

// All returns every measure.
func All() []*Measure { return slices.Clone(all) }

// Named returns the measure with a name, in any letter case, or nil.
func Named(name string) *Measure { return byName[strings.ToLower(name)] }

var byName = lo.KeyBy(all, func(m *Measure) string { return m.Name })

// population is the datasets that a measure tests.
type population struct {
	text  string
	facts Facts
}

func (p population) with(name string, facts Facts, passes string) *Measure {
	return &Measure{Name: name, Among: p.text, Passes: passes, among: p.facts, with: facts}
}

func (p population) without(name string, facts Facts, passes string) *Measure {
	return &Measure{Name: name, Among: p.text, Passes: passes, among: p.facts, without: facts}
}

func (m *Measure) needs(permission auth.Permission) *Measure {
	m.Needs = &permission
	return m
}

const table = Relation | Stored

// A measure tests no dataset that could never pass, as one topic or dashboard would then keep a team from a level.
var (
	datasets  = population{"All datasets", 0}
	important = population{"Important datasets", Important}
	sensitive = population{"Sensitive datasets", Sensitive}
	layered   = population{"Datasets in a layer", InLayer}
	checked   = population{"Datasets with quality rules", HasRules}

	guarded          = population{"Datasets with quality rules, or an incident in the last 90 days", Guarded}
	stored           = population{"Tables, streams and files", Stored}
	tables           = population{"Tables", table}
	importantTables  = population{"Important tables", Important | table}
	importantKnown   = population{"Important datasets with known columns", Important | HasSchema}
	sensitiveStored  = population{"Sensitive tables, streams and files", Sensitive | Stored}
	sensitiveWatched = population{"Sensitive datasets under query history", Sensitive | Watched}
)

var all = []*Measure{
	datasets.with("owned", Owned, "A steward or a rule gave it an owner, who has not left"),
	datasets.with("owner-reachable", Reachable, "It is owned, by somebody with an email address"),
	important.with("important-business-owner", HasBusinessOwner, "It is owned, by somebody in the role BUSINESS"),
	sensitive.with("sensitive-owned", Owned, "A steward or a rule gave it an owner, who has not left"),
	sensitive.with("sensitive-steward", HasSteward, "It is owned, by somebody in the role STEWARD"),

	datasets.with("reported", Present, "A source or an engine has reported it, and not only lineage"),
	stored.with("schema-known", HasSchema, "Its columns are known"),
	datasets.with("described", Described, "It has a description"),
	sensitive.with("sensitive-described", Described, "It has a description"),
	population{"Datasets with known columns", HasSchema}.with("columns-described", ColumnsDescribed, "Every column has a description"),
	importantKnown.with("important-columns-described", ColumnsDescribed, "Every column has a description"),
	datasets.with("tagged", Tagged, "It has a tag"),
	datasets.with("in-domain", InDomain, "It lies in a business domain"),

	datasets.with("linked", Linked, "It has an input or an output"),
	population{"Views and dashboards", Derived}.with("derived-traced", Fed, "It has an input"),
	population{"Tables and views with an input", Relation | Fed}.with("column-lineage", FedByColumns, "The column lineage of every input is complete"),
	population{"Datasets that lineage or its SQL names", InLineage}.
		without("sql-understood", InUnreadSQL, "No statement in force names it and could not be analysed"),
	population{"Datasets with an input", Fed}.
		without("no-deprecated-input", FedByDeprecated, "None of its inputs is deprecated or cleaned up, or it is itself deprecated or in a clean-up plan"),

	tables.with("history-covered", Watched, "Query history covers its source"),
	datasets.with("rated", Rated, "It or its domain has an importance"),
	tables.with("priced", Priced, "Its size and its source's price are known"),
	population{"Datasets whose use is known", UseKnown}.without("in-use", Idle, "It is not unused, or it is deprecated or in a clean-up plan"),
	stored.with("retention-set", HasRetention, "It has a retention"),
	population{"Datasets with retention advice", Advised}.with("advice-decided", Decided, "A person decided on its advice in the last 365 days"),

	importantTables.with("important-checked", HasRules, "It has a quality rule that is switched on"),
	importantTables.with("important-timely", HasTimelinessRule, "It has a rule on timeliness"),
	checked.with("rules-run", RulesRun, "The latest result of every rule is from the last 7 days, and no error"),
	checked.with("rules-pass", RulesPass, "The latest result of every rule is from the last 7 days, and a pass"),
	guarded.without("incidents-acknowledged", IncidentIgnored, "No incident of the last 90 days was open and unacknowledged for over 3 days"),
	guarded.without("incidents-closed", IncidentSlow, "No incident of the last 90 days was open for over 7 days"),
	guarded.without("incidents-rare", IncidentsRecur, "It had at most 2 incidents in the last 90 days"),

	importantKnown.with("important-termed", HasTerm, "One of its columns has a term of the glossary"),
	tables.with("in-layer", InLayer, "It lies in a layer of the standards"),
	layered.without("conforming", Violating, "It has no open violation that is an error"),
	layered.without("unwaived", Violating|Waived, "It has no violation that is an error, open or waived"),

	stored.with("classified", Confirmed, "It or a column has a confirmed label, be it a public one"),
	population{"Datasets with a label", Labelled}.without("detections-reviewed", Unreviewed, "No detection on it waits for a steward"),
	sensitive.without("copies-reviewed", Unsettled, "No edge out of it waits for review"),
	sensitive.with("sensitive-linked", Linked, "It has an input or an output"),
	population{"Sensitive datasets that lineage or its SQL names", Sensitive | InLineage}.
		without("sensitive-sql-understood", InUnreadSQL, "No statement in force names it and could not be analysed"),
	sensitive.without("masked", Unmasked, "Each sensitive label has a masking policy, and none is CLEAR"),
	sensitive.without("rows-closed", OpenRows, "Its masked rows are not open to everyone"),
	population{"Sensitive tables in PostgreSQL, MySQL, Hive or Spark", Sensitive | table | Connectable}.
		with("masked-output", HasMaskedOutput, "It has a masked view or copy that is ready"),
	sensitiveStored.with("sensitive-covered", Watched, "Query history covers its source"),
	population{"Sensitive datasets read in the last 30 days", Sensitive | Read}.
		without("readers-named", ReadAnonymously, "Every one of those reads names its account"),
	sensitiveStored.with("sensitive-retention-set", HasRetention, "It has a retention"),
	sensitive.without("retention-limited", Unbounded, "Each sensitive label's classification has retention limits"),
	population{"Sensitive datasets whose use is known", Sensitive | UseKnown}.
		without("sensitive-in-use", Idle, "It is not unused, or it is deprecated or in a clean-up plan"),

	population{"Reported datasets in PostgreSQL, MySQL, Hive, Spark or Superset", Present | Collectable}.
		with("collected", Collected, "A schedule that runs by the clock collected its source in the last 7 days").needs(auth.Audit),
	population{"Tables in PostgreSQL, MySQL, Hive or Spark", table | Connectable}.
		with("sampled", Sampled, "A schedule that runs by the clock sampled its source in the last 35 days").needs(auth.Audit),
	sensitive.with("owner-answers", Answerable, "A person with an enabled user has an owner's rights over it").needs(auth.Audit),
	sensitiveWatched.without("alerts-handled", StaleAlert, "No alert on it has been open for over 7 days").needs(auth.Audit),
	population{"Sensitive tables in PostgreSQL or MySQL", Sensitive | table | Grantable}.
		with("grants-listed", GrantsListed, "All grants of its source were listed in the last day").needs(auth.ReviewAccess),
	population{"Sensitive datasets whose grants are listed", Sensitive | GrantsListed}.
		without("grants-approved", GrantedUnapproved, "A request covers every grant on it, but for owners and superusers").needs(auth.ReviewAccess),
	population{"Datasets to which a request gave access", Requested}.
		without("access-ends", AccessOverdue, "No revocation has failed, or is over a day late").needs(auth.ReviewAccess),
}
