// Package measure says what the catalog can test of a team's datasets, and which datasets those are. It does no I/O.
package measure

// Facts is a set of things that hold of one dataset.
type Facts uint64

// The facts. The measures that use them say what each means.
const (
	Present     Facts = 1 << iota
	Stored            // It holds rows or bytes of its own.
	Derived           // It is nothing but what others feed it.
	Relation          // It is a table or a view.
	Collectable       // The server has a collector for its platform.
	Connectable       // The server can read rows on its platform.
	Grantable         // The server can list grants on its platform.
	HasSchema
	Described
	ColumnsDescribed
	Tagged

	Owned
	HasBusinessOwner
	HasSteward
	Reachable
	Answerable

	Linked
	Fed
	FedByColumns
	FedByDeprecated
	InUnreadSQL
	InLineage // It is Linked or InUnreadSQL.

	Watched
	UseKnown
	Idle // It is unused, and nobody has deprecated it or planned its removal.
	InDomain
	Rated
	Important
	Priced
	Read
	ReadAnonymously

	HasRetention
	Advised
	Decided

	Labelled
	Confirmed
	Unreviewed
	Sensitive
	Unsettled
	Unmasked
	Unbounded
	OpenRows
	HasMaskedOutput

	Collected
	Sampled
	GrantsListed
	GrantedUnapproved
	Requested
	AccessOverdue
	StaleAlert

	HasRules
	RulesRun
	RulesPass
	HasTimelinessRule
	Guarded // It has rules, or has had an incident lately, which switching them off does not undo.
	IncidentIgnored
	IncidentSlow
	IncidentsRecur

	HasTerm
	InLayer
	Violating
	Waived
)

// Has reports whether all of others hold.
func (f Facts) Has(others Facts) bool { return f&others == others }

// If returns the facts if they hold, and else none.
func (f Facts) If(holds bool) Facts {
	if holds {
		return f
	}
	return 0
}
