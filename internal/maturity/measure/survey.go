package measure

import (
	"slices"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Survey is a tenant's datasets and owners at one moment.
type Survey struct {
	Datasets []Dataset
	Owners   map[catalog.OwnerID]Owner
}

// Dataset is one that is neither removed nor cleaned up.
type Dataset struct {
	ID       catalog.DatasetID
	Facts    Facts
	Database int // Datasets of one database in one source have the same number.
	Holdings []Holding
}

// Holding is an owner's part in a dataset.
type Holding struct {
	Owner     catalog.OwnerID
	Confirmed bool // A steward or a rule gave it.
}

// Owner is a place in the tree of owners.
type Owner struct {
	Parent catalog.OwnerID
	IsTeam bool // Or a group.
	Gone   bool
}

// Tally counts datasets by their facts. Few sets of facts occur, so a reading costs little however many there are.
type Tally map[Facts]int

// Reading is what a measure found.
type Reading struct{ Total, Passing int }

// Size returns how many datasets were counted.
func (t Tally) Size() int { return t.Read(&Measure{}).Total }

// Read applies a measure.
func (t Tally) Read(m *Measure) (r Reading) {
	for facts, count := range t {
		if m.tests(facts) {
			r.Total += count
			if m.passes(facts) {
				r.Passing += count
			}
		}
	}
	return r
}

// Tallies counts the scope of every team that has one.
//
// A team's scope is what it and all below it own. Were that all, each of its datasets would have an owner, and the way to
// a better score would be to disown the rest. So it also has the strays, which no team answers for, of each database in
// which it answers for something.
func (s *Survey) Tallies() map[catalog.OwnerID]Tally {
	tallies := map[catalog.OwnerID]Tally{}
	add := func(team catalog.OwnerID, facts Facts, count int) {
		if tallies[team] == nil {
			tallies[team] = Tally{}
		}
		tallies[team][facts] += count
	}
	// Strays are counted once for their database, and not once for each of its teams.
	scopes, strays := s.scopes(), map[int]Tally{}
	for _, d := range s.Datasets {
		stray := scopes.isStray(d)
		for _, team := range scopes.holders(d) {
			if !stray || !scopes.settled[settlement{team, d.Database}] {
				add(team, d.Facts, 1)
			}
		}
		if stray {
			if strays[d.Database] == nil {
				strays[d.Database] = Tally{}
			}
			strays[d.Database][d.Facts]++
		}
	}
	for at := range scopes.settled {
		for facts, count := range strays[at.database] {
			add(at.team, facts, count)
		}
	}
	return tallies
}

// Shortfall returns the datasets in a team's scope that a measure tests, and that do not pass.
func (s *Survey) Shortfall(team catalog.OwnerID, m *Measure) (short []catalog.DatasetID) {
	scopes := s.scopes()
	for _, d := range s.Datasets {
		if m.tests(d.Facts) && !m.passes(d.Facts) &&
			(slices.Contains(scopes.holders(d), team) || scopes.isStray(d) && scopes.settled[settlement{team, d.Database}]) {
			short = append(short, d.ID)
		}
	}
	return short
}

// settlement says that a team answers for a dataset in a database.
type settlement struct {
	team     catalog.OwnerID
	database int
}

type scopes struct {
	owners  map[catalog.OwnerID]Owner
	above   map[catalog.OwnerID][]catalog.OwnerID // What teams has found so far.
	settled map[settlement]bool
}

func (s *Survey) scopes() scopes {
	all := scopes{owners: s.Owners, above: map[catalog.OwnerID][]catalog.OwnerID{}, settled: map[settlement]bool{}}
	for _, d := range s.Datasets {
		for _, holding := range d.Holdings {
			if holding.Confirmed {
				for _, team := range all.teams(holding.Owner) {
					all.settled[settlement{team, d.Database}] = true
				}
			}
		}
	}
	return all
}

// teams returns the teams at or above an owner that are not dissolved.
func (s scopes) teams(id catalog.OwnerID) []catalog.OwnerID {
	teams, known := s.above[id]
	if owner, exists := s.owners[id]; exists && !known {
		if teams = s.teams(owner.Parent); owner.IsTeam && !owner.Gone {
			teams = append(slices.Clip(teams), id)
		}
		s.above[id] = teams
	}
	return teams
}

// holders returns each team that owns a dataset, itself or through one below it, once.
func (s scopes) holders(d Dataset) []catalog.OwnerID {
	if len(d.Holdings) == 1 {
		return s.teams(d.Holdings[0].Owner)
	}
	var teams []catalog.OwnerID
	for _, holding := range d.Holdings {
		teams = append(teams, s.teams(holding.Owner)...)
	}
	slices.SortFunc(teams, catalog.OwnerID.Compare)
	return slices.Compact(teams)
}

func (s scopes) isStray(d Dataset) bool {
	return !slices.ContainsFunc(d.Holdings, func(h Holding) bool { return h.Confirmed && len(s.teams(h.Owner)) > 0 })
}
