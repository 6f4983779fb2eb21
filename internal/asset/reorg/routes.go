package reorg

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/asset/ownership"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// rerouteRules has the rules give what they gave, and what they will give to new datasets, along the routes. Where a route
// takes only some of a rule's datasets, it gets a narrower rule right before that one, so no other rule gains or loses any.
func (d *draft) rerouteRules() error {
	var rules []ownership.Rule
	for _, rule := range d.rules {
		for _, route := range d.routes {
			if route.from != rule.OwnerID || route.datasets == nil {
				continue
			}
			narrower, overlaps := rule.Narrow(*route.datasets)
			if !overlaps {
				continue
			}
			edit := RuleEdit{Created: !narrower.Equal(rule), From: d.tree[route.from].Name, To: d.tree[route.to].Name}
			if narrower.OwnerID = route.to; edit.Created {
				narrower.Name = freeName(rule.Name+" / "+edit.To, slices.Concat(d.rules, rules))
				rules = append(rules, narrower)
			} else {
				rule = narrower
			}
			edit.Rule = narrower
			d.preview.Rules = append(d.preview.Rules, edit)
		}
		if rules = append(rules, rule); len(rules) > ownership.MaxRules {
			return catalog.LimitExceeded("this would make more than the limit of %d rules", ownership.MaxRules)
		}
	}
	d.rules = rules
	return nil
}

func freeName(wanted string, rules []ownership.Rule) string {
	name := wanted
	for n := 2; ownership.FindRule(rules, name) >= 0; n++ {
		name = fmt.Sprintf("%s %d", wanted, n)
	}
	return name
}

// reroute makes a move of each holding that a route takes.
func (d *draft) reroute(holdings []Holding, assignCollected bool) {
	type role struct {
		subject catalog.EntityID
		role    governance.Role
	}
	given := map[role]bool{}
	for _, h := range holdings {
		if h.Origin != governance.Collected || len(h.Others) > 0 {
			given[role{h.Subject, h.Role}] = true
		}
	}
	slices.SortStableFunc(holdings, func(a, b Holding) int { return cmp.Compare(a.Name, b.Name) })

	routes := lo.GroupBy(d.routes, func(r route) catalog.OwnerID { return r.from })
	assets := map[[2]catalog.OwnerID]map[catalog.EntityID]bool{} // By from and to: whether each is a task.
	for _, h := range holdings {
		to, routed := destination(routes[h.OwnerID], h)
		if !routed {
			continue
		}
		if h.Origin == governance.Collected {
			// Its source would only report it again, so it stays. Where nobody else has the role, the new owner can be given it.
			if given[role{h.Subject, h.Role}] {
				continue
			}
			if d.preview.Collected++; !assignCollected {
				continue
			}
		}
		d.moves = append(d.moves, Move{
			Number: len(d.moves) + 1, Subject: h.Subject, Asset: h.Asset, Role: h.Role, Origin: h.Origin, Since: h.Since,
			FromID: h.OwnerID, ToID: to, Absorbed: h.Origin == governance.Manual && slices.Contains(h.Others, to),
		})
		way := [2]catalog.OwnerID{h.OwnerID, to}
		if assets[way] == nil {
			assets[way] = map[catalog.EntityID]bool{}
		}
		assets[way][h.Asset] = h.IsTask
	}

	for _, way := range lo.Uniq(lo.Map(d.routes, func(r route, _ int) [2]catalog.OwnerID { return [2]catalog.OwnerID{r.from, r.to} })) {
		tasks := lo.Count(lo.Values(assets[way]), true)
		d.preview.Transfers = append(d.preview.Transfers, Transfer{d.tree[way[0]].Name, d.tree[way[1]].Name, len(assets[way]) - tasks, tasks})
	}
	d.preview.Moves, d.preview.Digest = len(d.moves), digestOf(d.moves)
}

func destination(routes []route, h Holding) (catalog.OwnerID, bool) {
	var dataset ownership.Candidate
	if !h.IsTask {
		dataset = ownership.NewCandidate(h.Source, h.Platform, h.Name)
	}
	found, ok := lo.Find(routes, func(r route) bool {
		if h.IsTask {
			return r.taskPattern != "" && ownership.Matches(r.taskPattern, h.Name)
		}
		return r.datasets != nil && r.datasets.Fits(dataset)
	})
	return found.to, ok
}

func digestOf(moves []Move) catalog.Digest {
	hash := sha256.New()
	for _, m := range moves {
		fmt.Fprintf(hash, "%s%s%s%s%s %s %d %t\n", m.Subject[:], m.Asset[:], m.FromID[:], m.ToID[:], m.Role, m.Origin, m.Since.UnixMicro(), m.Absorbed)
	}
	return catalog.Digest(hash.Sum(nil)[:16])
}
