package openlineage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"reflect"
	"regexp"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// MaxDatasets is the most inputs and outputs that one event may list.
const MaxDatasets = 20_000

// Decode reads one event, and tells its kind by its shape. Whatever it lets through can be stored. Its errors are
// coded, and name the field at fault.
func Decode(data []byte) (Event, error) {
	wire, err := unmarshal(data)
	if err != nil {
		return Event{}, err
	}
	var d decoder
	if d.Kind, err = wire.kind(); err != nil {
		return Event{}, err
	}
	if d.Time, err = parseTime(wire.EventTime); err != nil {
		return Event{}, err
	}
	d.stamp.At = d.Time

	switch d.Kind {
	case RunEvent:
		if err = d.run(wire.EventType, wire.Run); err == nil {
			err = d.job(wire)
		}
	case JobEvent:
		err = d.job(wire)
	case DatasetEvent:
		err = d.staticDataset(wire.Dataset)
	}
	if err != nil {
		return Event{}, err
	}
	return d.finish(), nil
}

// decoder fills in an Event.
type decoder struct {
	Event
	stamp   stamp
	fromDbt bool
	listed  map[catalog.DatasetRef]int // Where each name is in Event.datasets.
}

func (d *decoder) finish() Event {
	a := &d.activity
	a.Kind, a.Task, a.RunID, a.First, a.Last = d.Kind, d.Task, d.RunID, d.Time, d.Time
	a.Datasets = mergeUses(a.Datasets)
	d.links = sortedLinks(d.links)
	return d.Event
}

func (w *wireEvent) kind() (Kind, error) {
	switch {
	case w.Job != nil && w.Run != nil:
		return RunEvent, nil
	case w.Job != nil:
		return JobEvent, nil
	case w.Dataset != nil:
		return DatasetEvent, nil
	case w.Run != nil:
		return 0, catalog.Invalid("the event has a run but no job")
	default:
		return 0, catalog.Invalid("the event has neither a job nor a dataset")
	}
}

func (d *decoder) run(eventType string, run *wireRun) error {
	if err := catalog.CheckName("run.runId", run.RunID); err != nil {
		return err
	}
	d.RunID = canonicalRunID(run.RunID)

	a := &d.activity
	switch strings.ToUpper(eventType) {
	case "START":
		d.stamp.Phase, a.Started, a.Running = phaseStart, d.Time, true
	case "RUNNING":
		d.stamp.Phase, a.Running = phaseRunning, true
	case "COMPLETE":
		d.end(phaseComplete, catalog.RunCompleted)
		a.Completed = d.Time
	case "ABORT":
		d.end(phaseAbort, catalog.RunAborted)
	case "FAIL":
		d.end(phaseFail, catalog.RunFailed)
	case "OTHER", "":
		d.stamp.Phase = phaseOther
	default:
		return catalog.Invalid("eventType is %.40q, not START, RUNNING, COMPLETE, ABORT, FAIL or OTHER", eventType)
	}

	d.noteEngine(run.Facets.Engine.Name)
	if facet := run.Facets.ErrorMessage; facet != nil {
		message, _ := clip(facet.Message)
		a.Error = stamped(d.stamp, message)
	}
	if facet := run.Facets.ExtractionError; facet != nil {
		a.Unextracted = stamped(d.stamp, facet.FailedTasks.orZero())
	}
	return d.parent(cmp.Or(run.Facets.Parent, run.Facets.ParentRun))
}

func (d *decoder) end(phase phase, state catalog.RunState) {
	d.stamp.Phase = phase
	d.activity.End = stamped(d.stamp, state)
}

// parent ignores a facet with a blank part, which is what a template gives when there is no parent.
func (d *decoder) parent(facet *parentFacet) error {
	if facet == nil || facet.Run.RunID == "" || facet.Job.Namespace == "" || facet.Job.Name == "" {
		return nil
	}
	task := catalog.TaskRef(facet.Job)
	if err := cmp.Or(task.Check(), catalog.CheckName("runId", facet.Run.RunID)); err != nil {
		return within("run.facets.parent", err)
	}
	d.activity.Parent = stamped(d.stamp, parentRun{Task: task, RunID: canonicalRunID(facet.Run.RunID)})
	return nil
}

func (d *decoder) job(wire *wireEvent) (err error) {
	d.Task = catalog.TaskRef(wire.Job.wireName)
	if err = cmp.Or(catalog.CheckName("job.namespace", d.Task.Namespace), catalog.CheckName("job.name", d.Task.Name)); err != nil {
		return err
	}
	facets := wire.Job.Facets
	if d.about, err = facets.about(); err != nil {
		return within("job.facets", err)
	}
	d.noteEngine(facets.Type.Integration)
	d.fromDbt = strings.EqualFold(string(facets.Type.Integration), "dbt")
	if facets.SQL != nil {
		d.activity.Query = stamped(d.stamp, facets.SQL.query())
	}
	if facets.Lineage != nil {
		declared, err := facets.Lineage.declaration()
		if err != nil {
			return within("job.facets.lineage", err)
		}
		d.activity.Lineage = stamped(d.stamp, declared)
	}
	return d.inputsAndOutputs(wire.Inputs, wire.Outputs)
}

func (f *sqlFacet) query() query {
	if f.Deleted {
		return query{}
	}
	sql, whole := clip(f.Query)
	dialect, _ := clip(f.Dialect)
	return query{SQL: sql, Dialect: dialect, Clipped: !whole}
}

// canonicalRunID gives a UUID one spelling. The specification asks for one, but not every producer sends one.
func canonicalRunID(id string) string {
	if parsed, err := uuid.Parse(id); err == nil {
		return parsed.String()
	}
	return id
}

// clip makes an engine's output storable, because a NUL in an error or an enormous query should not cost a run its
// state and lineage. It reports whether the end of the text is still there.
func clip(s string) (clipped string, whole bool) {
	s = strings.ReplaceAll(s, "\x00", "\uFFFD")
	if len(s) <= catalog.MaxTextBytes {
		return s, true
	}
	return strings.ToValidUTF8(s[:catalog.MaxTextBytes-len("…")], "") + "…", false
}

// zoneName is what Java's ZonedDateTime prints after the offset.
var zoneName = regexp.MustCompile(`\[[^]]*]$`)

// parseTime reads RFC 3339, and the other forms of ISO 8601 that the clients let through. No zone means UTC.
func parseTime(value string) (time.Time, error) {
	if value == "" {
		return time.Time{}, catalog.Invalid("eventTime is missing")
	}
	plain := strings.Replace(strings.ToUpper(zoneName.ReplaceAllString(value, "")), " ", "T", 1)
	for _, clock := range []string{"15:04:05", "15:04"} {
		for _, zone := range []string{"Z07:00", "", "Z0700", "Z07"} {
			at, err := time.Parse(time.DateOnly+"T"+clock+zone, plain)
			if err != nil {
				continue
			}
			if at = catalog.Instant(at); at.Unix() < 0 || at.Year() > 9999 {
				return time.Time{}, catalog.Invalid("eventTime is %.60q, outside the years 1970 to 9999", value)
			}
			return at, nil
		}
	}
	return time.Time{}, catalog.Invalid("eventTime is %.60q, not a time such as 2026-03-01T08:30:00Z", value)
}

func unmarshal(data []byte) (*wireEvent, error) {
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	if len(bytes.TrimSpace(data)) == 0 {
		return nil, catalog.Invalid("the event is empty")
	}
	// encoding/json would replace the bad bytes, and so make different names equal.
	if !utf8.Valid(data) {
		return nil, catalog.Invalid("the event is not valid UTF-8")
	}
	var wire wireEvent
	err := json.Unmarshal(data, &wire)
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := cmp.Or(embeddedNames.Replace(mismatch.Field), "the event")
		return nil, catalog.Invalid("%s must be %s, not a JSON %s", field, jsonType(mismatch.Type), mismatch.Value)
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, catalog.Invalid("the event is not valid JSON at byte %d: %v", syntax.Offset, syntax)
	}
	return &wire, err
}

// embeddedNames removes the names of embedded structs, which encoding/json puts in the path of a field.
var embeddedNames = strings.NewReplacer(
	"wireName.", "", "wireEntity.", "", "deletable.", "", "aboutFacets.", "", "statisticsFacets.", "", "assertionFacets.", "",
	"lineageFacet.", "")

func jsonType(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "a string"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "an array"
	default:
		return "an object"
	}
}

// within says where in the event a coded error arose.
func within(path string, err error) error {
	return &catalog.Error{Code: catalog.CodeOf(err), Message: path + ": " + err.Error()}
}
