package alert

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/usage"
)

const (
	judgeBatch = 5000
	// labelPatience is how long reads wait for labels that are on their way, as a copy is often read right after it is made.
	labelPatience = time.Minute
)

// Tx is one tenant's part of the record, within one transaction. Datasets have their present ids.
type Tx interface {
	// NextReads returns the reads among the next limit records that are not judged, and where those records end.
	NextReads(ctx context.Context, limit int) (reads []Read, through int64, more bool, err error)
	LabelsPending(ctx context.Context) (bool, error)
	// Sensitivity leaves out the datasets that have nothing of SensitiveLevels.
	Sensitivity(ctx context.Context, datasets []catalog.DatasetID) (map[catalog.DatasetID]Sensitivity, error)
	Approvals(ctx context.Context, datasets []catalog.DatasetID) (map[Subject][]Approval, error)
	// Expected returns those of subjects whom an Expectation covers.
	Expected(ctx context.Context, subjects []Subject) ([]Subject, error)
	// Volumes leaves out the days on which a dataset's usage does not reach back by MinHistory.
	Volumes(ctx context.Context, days []SubjectDay) (map[SubjectDay]Volume, error)
	// LockAlerts returns the alerts with these ids, and the UnapprovedRead ones on these datasets that are not acknowledged.
	LockAlerts(ctx context.Context, ids []catalog.AlertID, datasets []catalog.DatasetID) ([]Alert, error)
	// Save stores alerts and events, and that the log is judged through a record.
	Save(ctx context.Context, alerts []Alert, events []audit.Event, through int64) error
}

// JudgeAll judges what is new in every tenant's log.
func (s *Service) JudgeAll(ctx context.Context) (failures error) {
	tenants, err := s.store.Unjudged(ctx)
	for len(tenants) > 0 {
		tenants = lo.Filter(tenants, func(tenant catalog.Tenant, _ int) bool {
			more, err := s.Judge(ctx, tenant)
			failures = errors.Join(failures, err)
			return more
		})
	}
	return errors.Join(err, failures)
}

// Judge raises the alerts for the next part of a tenant's log, and reports whether more is ready. Each read is judged
// once, by the labels and expectations of that moment, and by the approvals of its own time.
func (s *Service) Judge(ctx context.Context, tenant catalog.Tenant) (more bool, err error) {
	err = s.store.Judge(ctx, tenant, func(tx Tx) error {
		reads, through, further, err := tx.NextReads(ctx, judgeBatch)
		if err != nil {
			return err
		}
		if len(reads) > 0 && time.Since(reads[0].RecordedAt) < labelPatience {
			if pending, err := tx.LabelsPending(ctx); err != nil || pending {
				return err
			}
		}
		found, err := find(ctx, tx, tenant, reads)
		if err != nil {
			return err
		}
		more = further
		return raise(ctx, tx, found, through)
	})
	return more && err == nil, err
}

// find returns an alert for each read that deserves one.
func find(ctx context.Context, tx Tx, tenant catalog.Tenant, reads []Read) ([]Alert, error) {
	if len(reads) == 0 {
		return nil, nil
	}
	sensitive, err := tx.Sensitivity(ctx, lo.Uniq(lo.Map(reads, func(r Read, _ int) catalog.DatasetID { return r.Dataset })))
	if err != nil || len(sensitive) == 0 {
		return nil, err
	}
	reads = lo.Filter(reads, func(r Read, _ int) bool { return len(sensitive[r.Dataset].reachedBy(r)) > 0 })
	approvals, err := tx.Approvals(ctx, lo.Keys(sensitive))
	if err != nil {
		return nil, err
	}
	expected, err := tx.Expected(ctx, lo.Uniq(lo.Map(reads, func(r Read, _ int) Subject { return r.Subject })))
	if err != nil {
		return nil, err
	}
	volumes, err := tx.Volumes(ctx, lo.Uniq(lo.Map(reads, func(r Read, _ int) SubjectDay { return r.day() })))
	if err != nil {
		return nil, err
	}

	var found []Alert
	isExpected := lo.Keyify(expected)
	for _, r := range reads {
		reached := sensitive[r.Dataset].reachedBy(r)
		if unapproved := reached.without(approvals[r.Subject], r); len(unapproved) > 0 && !lo.HasKey(isExpected, r.Subject) {
			found = append(found, r.alert(tenant, UnapprovedRead, strconv.FormatInt(r.Sequence, 10), unapproved))
		}
		if volume := volumes[r.day()]; volume.unusual() {
			a := r.alert(tenant, UnusualVolume, usage.DayOf(r.At).Format(time.DateOnly), reached)
			a.Reads, a.Usual = volume.Reads, volume.Usual
			found = append(found, a)
		}
	}
	return found, nil
}

// raise adds each finding to the alert that it belongs to, or makes it a new one.
func raise(ctx context.Context, tx Tx, found []Alert, through int64) error {
	if len(found) == 0 {
		return tx.Save(ctx, nil, nil, through)
	}
	stored, err := tx.LockAlerts(ctx,
		lo.Map(found, func(a Alert, _ int) catalog.AlertID { return a.ID }), lo.Uniq(lo.Map(found, func(a Alert, _ int) catalog.DatasetID { return a.Dataset })))
	if err != nil {
		return err
	}
	before, changed := lo.KeyBy(stored, Alert.matter), map[matter]Alert{}
	var events []audit.Event
	now := catalog.Instant(time.Now())
	for _, a := range found {
		if earlier, raised := before[a.matter()]; raised {
			a = earlier.plus(a)
		} else {
			a.RaisedAt, events = now, append(events, a.event())
		}
		before[a.matter()], changed[a.matter()] = a, a
	}
	return tx.Save(ctx, lo.Values(changed), events, through)
}

// matter is what has one alert: a subject's volume on a day, and its unapproved reads until those are acknowledged.
type matter struct {
	Subject
	volume catalog.AlertID
}

func (a Alert) matter() matter {
	return matter{Subject{a.Dataset, a.Account}, lo.Ternary(a.Kind == UnusualVolume, a.ID, catalog.AlertID{})}
}

func (a Alert) plus(later Alert) Alert {
	a.Reads = lo.Ternary(a.Kind == UnusualVolume, later.Reads, a.Reads+later.Reads)
	a.Level, a.Certain, a.Columns = a.Level.Max(later.Level), a.Certain || later.Certain, lo.Union(a.Columns, later.Columns)
	a.FirstAt, a.LastAt = lo.Earliest(a.FirstAt, later.FirstAt), lo.Latest(a.LastAt, later.LastAt)
	slices.Sort(a.Columns)
	return a
}

// event puts an alert into the log, where nobody can remove it unseen.
func (a Alert) event() audit.Event {
	return audit.Event{
		Kind: audit.Alert, Action: "raiseAlert", Actor: audit.Actor{Channel: audit.Server}, Datasets: []catalog.DatasetID{a.Dataset}, Columns: a.Columns,
		Details: map[string]string{"alert": a.ID.String(), "kind": string(a.Kind), "account": a.Account, "level": string(a.Level)},
	}
}
