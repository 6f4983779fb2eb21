package changefeed

import (
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/governance"
)

// slot is a place that holds a value. One that goes and one that comes in the same slot are one change.
type slot struct {
	subject
	Detail // Without values.

	name string // Of the owner, label, tag or dataset that the slot is for, if its field has many.
}

// facts nets them by what their names stand for, so that an edge that only follows an alias is no change.
func (c composer) facts(facts []Fact) {
	balances := map[slot]map[Text]int{}
	for _, fact := range facts {
		for _, place := range c.slots(fact) {
			if balances[place] == nil {
				balances[place] = map[Text]int{}
			}
			balances[place][fact.Value] += lo.Ternary(fact.Gone, -1, 1)
		}
	}
	for place, values := range balances {
		detail, changed := place.Detail, false
		for value, balance := range values {
			switch text := lo.CoalesceOrEmpty(place.name, value.Start); {
			case balance < 0:
				detail.Before, changed = text, true
			case balance > 0:
				detail.After, changed = text, true
			}
		}
		if !changed {
			continue
		}
		if detail.Field == FieldName {
			detail.Before = place.dataset.Name
		}
		c.add(detail.kind(), place.subject, detail)
	}
}

// slots returns where a fact shows, which may be nowhere.
func (c composer) slots(fact Fact) []slot {
	place := slot{
		subject: subject{dataset: c.dataset(fact.Subject), task: c.tasks[lo.CoalesceOrEmpty(fact.Task, catalog.TaskID(fact.Subject))]},
		Detail:  Detail{Field: fact.Field, Column: fact.Column, Origin: fact.Origin, Role: fact.Role},
	}
	switch {
	case place.dataset.ID.IsZero() && (place.task.ID.IsZero() || fact.namesDataset()):
		return nil
	case fact.namesDataset():
		other := c.dataset(fact.Related)
		if other.ID.IsZero() || fact.Field == FieldName && other.ID == place.dataset.ID {
			return nil
		}
		place.Related, place.name = other.ID.String(), other.Name
	case fact.Field == FieldOwner:
		place.Related, place.name = catalog.OwnerID(fact.Related).String(), fact.Value.Start
	case fact.Field == FieldLabel:
		place.Related, place.name = catalog.ClassificationID(fact.Related).String(), fact.Value.Start
	case fact.Field == FieldIncident:
		place.Related, place.name = catalog.IncidentID(fact.Related).String(), fact.Value.Start
	case fact.Field == FieldTag, fact.Field == FieldViolation:
		place.name = fact.Value.Start
	}
	slots := []slot{place}
	if fact.Bequeathed {
		for _, heir := range c.heirs[place.dataset.ID] {
			if place.dataset = c.dataset(catalog.EntityID(heir)); !place.dataset.ID.IsZero() {
				slots = append(slots, place)
			}
		}
	}
	return lo.Uniq(slots)
}

// kind returns the event that a fact's detail belongs to.
func (d Detail) kind() Kind {
	switch {
	case d.Field == FieldStage && d.After == string(governance.Deprecated):
		return DatasetDeprecated
	case d.Field == FieldIncident:
		return lo.Ternary(d.After == "", IncidentClosed, IncidentOpened)
	default:
		return kindOfFact[d.Field]
	}
}

var kindOfFact = map[Field]Kind{
	FieldName: DatasetRenamed, FieldStage: LifecycleChanged, FieldRetention: LifecycleChanged, FieldDefinition: TaskUpdated,
	FieldDescription: DescriptionChanged, FieldTag: TagsChanged, FieldOwner: OwnersChanged, FieldLabel: LabelsChanged, FieldInput: LineageChanged,
	FieldViolation: ViolationsChanged,
}
