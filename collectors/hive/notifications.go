package hive

import (
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
)

// An event holds whole tables and partitions, so it can be large.
const eventBatch = 200

// errNoRecord means that the notification log cannot say what has changed, so that everything has to be listed.
var errNoRecord = errors.New("no record of the changes")

// changes are the tables to look at again, by database. A database with none was dropped.
type changes map[string]map[string]bool

func (c changes) add(name tableName) {
	database := strings.ToLower(name.Database)
	if c[database] == nil {
		c[database] = map[string]bool{}
	}
	if name.Table != "" {
		c[database][strings.ToLower(name.Table)] = true
	}
}

// logError makes a refusal a reason to list everything: since Hive 3, only proxy users may read the log.
func logError(err error) error {
	if metastore.Refused(err) {
		return errNoRecord
	}
	return fmt.Errorf("read the notification log: %w", err)
}

// endOfLog returns the position of the last event.
func (m *reader) endOfLog(ctx context.Context) (position, error) {
	// A log that was switched off keeps its events, and would look as if nothing ever changed.
	logging := false
	for _, setting := range []string{"hive.metastore.transactional.event.listeners", "hive.metastore.event.listeners"} {
		value, err := m.GetConfigValue(ctx, setting, "")
		if err != nil && !metastore.Refused(err) {
			return position{}, err
		}
		logging = logging || strings.Contains(value, "DbNotificationListener")
	}
	if !logging {
		return position{}, errNoRecord
	}
	current, err := m.GetCurrentNotificationEventId(ctx)
	if err != nil {
		return position{}, logError(err)
	}
	return m.positionOf(ctx, current.EventId)
}

func (m *reader) positionOf(ctx context.Context, event int64) (position, error) {
	answer, err := m.GetNextNotification(ctx, &hms.NotificationEventRequest{LastEvent: event - 1, MaxEvents: 1})
	if err != nil {
		return position{}, logError(err)
	}
	if len(answer.Events) == 0 || answer.Events[0].EventId != event {
		return position{Event: event}, nil
	}
	return position{event, answer.Events[0].EventTime}, nil
}

// changesSince reads the log from a cursor to its end. It fails with errNoRecord unless every event between is there.
func (p *pass) changesSince(ctx context.Context, from string, end position) (changes, error) {
	start, ok := parseCursor(from)
	if !ok || start.Event > end.Event {
		return nil, errNoRecord
	}
	if now, err := p.metastore.positionOf(ctx, start.Event); err != nil {
		return nil, err
	} else if now.Time != 0 && now.Time != start.Time {
		return nil, errNoRecord
	}

	names := start.Retry
	changed := changes{}
	for last := start.Event; ; {
		for _, name := range names {
			if p.wanted(strings.ToLower(name.Database)) {
				changed.add(name)
			}
		}
		if last >= end.Event {
			return changed, nil
		}
		var err error
		if names, last, err = p.metastore.namesAfter(ctx, last); err != nil {
			return nil, err
		}
	}
}

// namesAfter returns what the next batch of events is about, and the number of its last.
func (m *reader) namesAfter(ctx context.Context, last int64) ([]tableName, int64, error) {
	answer, err := m.GetNextNotification(ctx, &hms.NotificationEventRequest{LastEvent: last, MaxEvents: eventBatch})
	if err != nil {
		return nil, 0, logError(err)
	}
	if len(answer.Events) == 0 {
		return nil, 0, errNoRecord
	}
	var names []tableName
	for _, event := range answer.Events {
		if last++; event.EventId != last {
			return nil, 0, errNoRecord
		}
		// Dropping a database also logs the drop of each of its tables, which matters if it has been made again.
		if event.GetDbName() != "" && (event.GetTableName() != "" || event.EventType == "DROP_DATABASE") {
			names = append(names, tableName{event.GetDbName(), event.GetTableName()})
		}
		if event.EventType == "ALTER_TABLE" {
			before, ok := nameBefore(event)
			if !ok {
				return nil, 0, errNoRecord
			}
			names = append(names, before)
		}
	}
	return names, last, nil
}

// nameBefore returns the name that an altered table had. The event itself has the new one.
func nameBefore(event *hms.NotificationEvent) (name tableName, ok bool) {
	var message io.Reader = strings.NewReader(event.Message)
	if strings.HasPrefix(event.GetMessageFormat(), "gzip") {
		unpacked, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, message))
		if err != nil {
			return name, false
		}
		message = io.LimitReader(unpacked, metastore.MaxAnswerBytes)
	}
	err := json.NewDecoder(message).Decode(&name)
	return name, err == nil && name.Database != "" && name.Table != ""
}
