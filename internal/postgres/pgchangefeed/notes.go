package pgchangefeed

import (
	"encoding/json"
	"fmt"
	"strconv"

	"github.com/google/uuid"
	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/governance"
	"github.com/headwater-catalog/headwater/internal/postgres/dbsqlc"
)

// note is what the SQL function change_note makes of a row. Each table fills in a part of it.
type note struct {
	Subject, Related, Task, Schema uuid.UUID
	Name, Kind, Column             string
	Origin, Role, Text             string
	Presence                       catalog.Presence
	Merged, Retired                bool
	Hash                           int64
	Number                         int
	Tags                           []string
}

// fields are those of the tables whose rows are facts as they stand.
var fields = map[string]changefeed.Field{
	"definitions": changefeed.FieldDefinition, "descriptions": changefeed.FieldDescription, "edges": changefeed.FieldInput,
	"held_labels": changefeed.FieldLabel, "incidents": changefeed.FieldIncident, "labels": changefeed.FieldLabel, "lifecycles": changefeed.FieldStage,
	"ownerships": changefeed.FieldOwner, "renames": changefeed.FieldName, "tags": changefeed.FieldTag,
	"violations": changefeed.FieldViolation,
}

// transactionsOf needs each transaction's rows together, and in order.
func transactionsOf(rows []dbsqlc.ChangeInboxTakeRow) ([]changefeed.Transaction, error) {
	var all []changefeed.Transaction
	for i, row := range rows {
		if i == 0 || row.Xact != rows[i-1].Xact {
			all = append(all, changefeed.Transaction{
				Notes:    int(row.Notes),
				Datasets: map[catalog.DatasetID]changefeed.Step[changefeed.DatasetState]{},
				Tasks:    map[catalog.TaskID]changefeed.Step[changefeed.TaskState]{},
			})
		}
		gone, err := decodeNotes(row.Gone)
		if err != nil {
			return nil, err
		}
		came, err := decodeNotes(row.Came)
		if err != nil {
			return nil, err
		}
		rows[i].Gone, rows[i].Came = nil, nil // A large transaction need not be in memory in both forms.
		t := &all[len(all)-1]
		t.At = row.At
		switch row.Topic {
		case "datasets":
			addSteps(t.Datasets, gone, came, (*note).dataset)
		case "tasks":
			addSteps(t.Tasks, gone, came, (*note).task)
		default:
			if t.Facts == nil {
				t.Facts = make([]changefeed.Fact, 0, t.Notes)
			}
			t.Facts = addFacts(addFacts(t.Facts, row.Topic, true, gone), row.Topic, false, came)
		}
	}
	return all, nil
}

// decodeNotes gives nil for a row that shows nowhere, such as an edge that has ended.
func decodeNotes(stored []byte) (notes []*note, err error) {
	if stored == nil {
		return nil, nil
	}
	if err := json.Unmarshal(stored, &notes); err != nil {
		return nil, fmt.Errorf("decode the notes of a change: %w", err)
	}
	return notes, nil
}

// addSteps keeps each row's first state and its last. Such rows are never deleted.
func addSteps[ID ~[16]byte, State any](steps map[ID]changefeed.Step[State], gone, came []*note, state func(*note) *State) {
	for i, n := range came {
		step, known := steps[ID(n.Subject)]
		if !known && i < len(gone) {
			step.Before = state(gone[i])
		}
		step.After = state(n)
		steps[ID(n.Subject)] = step
	}
}

func (n *note) collected() changefeed.Collected {
	return changefeed.Collected{Kind: n.Kind, Description: changefeed.Text{Start: n.Text, Hash: n.Hash}, Tags: n.Tags}
}

func (n *note) dataset() *changefeed.DatasetState {
	return &changefeed.DatasetState{
		Collected: n.collected(), Source: catalog.SourceID(n.Related), Name: n.Name, Presence: n.Presence, Merged: n.Merged,
		Schema: catalog.Digest(n.Schema), Version: n.Number,
	}
}

func (n *note) task() *changefeed.TaskState {
	return &changefeed.TaskState{Collected: n.collected(), Retired: n.Retired}
}

func addFacts(facts []changefeed.Fact, topic string, gone bool, notes []*note) []changefeed.Fact {
	for _, n := range lo.Compact(notes) {
		fact := changefeed.Fact{
			Field: fields[topic], Gone: gone, Subject: catalog.EntityID(n.Subject), Related: catalog.EntityID(n.Related), Task: catalog.TaskID(n.Task),
			Column: n.Column, Origin: n.Origin, Role: n.Role, Value: changefeed.Text{Start: n.Text, Hash: n.Hash},
			Bequeathed: topic == "labels" || topic == "ownerships" && n.Origin != string(governance.Ruled),
		}
		facts = append(facts, fact)
		if topic == "lifecycles" && n.Number > 0 {
			fact.Field, fact.Value.Start = changefeed.FieldRetention, strconv.Itoa(n.Number)
			facts = append(facts, fact)
		}
	}
	return facts
}
