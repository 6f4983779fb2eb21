package reorg

import (
	"cmp"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

func (d *draft) move(r Request) error {
	if !r.Target.IsZero() {
		if err := cmp.Or(d.checkTeam(r.Target), d.receive(r.Target, r.Subjects)); err != nil {
			return err
		}
	}
	for _, id := range r.Subjects {
		d.hang(id, r.Target)
	}
	return nil
}

func (d *draft) merge(r Request) error {
	if err := cmp.Or(d.checkTeam(r.Target), d.receive(r.Target, r.Subjects)); err != nil {
		return err
	}
	for _, id := range r.Subjects {
		if err := d.checkTeam(id); err != nil {
			return err
		}
	}
	d.dissolve(r.Subjects, r.Target)
	return nil
}

func (d *draft) split(r Request) error {
	team := r.Subjects[0]
	if err := d.checkTeam(team); err != nil {
		return err
	}
	for _, part := range r.Parts {
		to, err := d.sibling(team, part.Team)
		if err != nil {
			return err
		}
		for _, member := range part.Members {
			if d.tree[member].ParentID != team {
				return catalog.Invalid("%s is not right below %q, or is in two parts", cmp.Or(d.tree[member].Name, member.String()), d.tree[team].Name)
			}
			if d.tree.Below(to, member) {
				return catalog.Conflict("that would put %q below itself", d.tree[member].Name)
			}
			d.hang(member, to)
		}
		d.routes = append(d.routes, route{team, to, lo.EmptyableToPtr(part.Datasets), part.TaskPattern})
	}
	if r.Rest == "" {
		return nil
	}
	rest, err := d.sibling(team, r.Rest)
	if err == nil {
		d.dissolve(r.Subjects, rest)
	}
	return err
}

func (d *draft) handOver(r Request) error {
	leaver := r.Subjects[0]
	if err := d.receive(r.Target, r.Subjects); err != nil {
		return err
	}
	if !r.Stays {
		if owner := d.tree[leaver]; owner.Kind != governance.Person {
			return catalog.Invalid("%q is not a person, and cannot leave: merge it, or say that it stays", owner.Name)
		}
		d.leave(leaver)
	}
	d.routes = append(d.routes, everything(leaver, r.Target))
	return nil
}

func (d *draft) checkTeam(id catalog.OwnerID) error {
	if owner := d.tree[id]; owner.Kind == governance.Person {
		return catalog.Invalid("%q is a person, where a team or a group is needed", owner.Name)
	}
	return nil
}

// receive makes an owner one of the targets, if it can take over from some subjects.
func (d *draft) receive(id catalog.OwnerID, subjects []catalog.OwnerID) error {
	switch owner := d.tree[id]; {
	case slices.Contains(subjects, id):
		return catalog.Invalid("%q is on both sides", owner.Name)
	case owner.GoneAt(d.now):
		return catalog.Conflict("%q has left, and can take nothing over", owner.Name)
	}
	d.targets = append(d.targets, id)
	return nil
}

// sibling makes the team with a name a target. If there is none, it creates it beside another.
func (d *draft) sibling(of catalog.OwnerID, name string) (catalog.OwnerID, error) {
	name = strings.TrimSpace(name)
	id := catalog.NewOwnerID(d.tenant, name)
	if !lo.HasKey(d.tree, id) {
		d.tree[id] = governance.Owner{ID: id, Name: name, Kind: d.tree[of].Kind, ParentID: d.tree[of].ParentID}
	}
	return id, cmp.Or(catalog.CheckName("a team's name", name), d.checkTeam(id), d.receive(id, []catalog.OwnerID{of}))
}

// dissolve gives an heir the members and all remaining assets of some teams. They stay in the tree right below it, so
// whoever acts for one of them acts for the heir, and no user has to change.
func (d *draft) dissolve(teams []catalog.OwnerID, heir catalog.OwnerID) {
	for _, team := range teams {
		if d.tree.Below(heir, team) {
			d.hang(heir, d.tree[team].ParentID)
		}
	}
	dissolved := lo.Keyify(teams)
	for id, owner := range d.tree {
		if lo.HasKey(dissolved, owner.ParentID) || lo.HasKey(dissolved, id) {
			d.hang(id, heir)
		}
	}
	for _, team := range teams {
		d.leave(team)
		d.routes = append(d.routes, everything(team, heir))
	}
}

func (d *draft) hang(id, parent catalog.OwnerID) {
	owner := d.tree[id]
	owner.ParentID = parent
	d.tree[id] = owner
}

// leave keeps a date that is known.
func (d *draft) leave(id catalog.OwnerID) {
	if owner := d.tree[id]; owner.LeftAt.IsZero() {
		owner.LeftAt = d.now
		d.tree[id] = owner
	}
}
