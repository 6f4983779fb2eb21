package webhook

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/changefeed"
	"github.com/headwater-catalog/headwater/internal/schemadiff"
)

// message is one request's body, and what the history says of it.
type message struct {
	about Delivery
	body  []byte
}

// The JSON of these types is public; see docs/webhooks.md. Its names are those of ChangeEvent in the API.
type (
	envelope struct {
		Type      string    `json:"type"`
		Timestamp time.Time `json:"timestamp"`
		Data      any       `json:"data"`
	}
	commonData struct {
		Tenant  catalog.Tenant `json:"tenant"`
		Webhook string         `json:"webhook"`
		Summary string         `json:"summary"`
	}
	eventData struct {
		commonData

		Sequence      int64               `json:"sequence"`
		Cursor        string              `json:"cursor"`
		At            time.Time           `json:"at"`
		Kind          changefeed.Kind     `json:"kind"`
		Name          string              `json:"name"`
		Dataset       *datasetData        `json:"dataset,omitempty"`
		Task          *taskData           `json:"task,omitempty"`
		ColumnChanges []columnData        `json:"columnChanges"`
		Details       []changefeed.Detail `json:"details"`
		Omitted       int                 `json:"omitted"`
	}
	datasetData struct {
		ID     catalog.DatasetID `json:"id"`
		Name   string            `json:"name"`
		Source sourceData        `json:"source"`
	}
	sourceData struct {
		Name string `json:"name"`
	}
	taskData struct {
		ID catalog.TaskID `json:"id"`
		catalog.TaskRef
	}
	columnData struct {
		Kind   schemadiff.Kind `json:"kind"`
		Column string          `json:"column"`
		Before string          `json:"before,omitempty"`
		After  string          `json:"after,omitempty"`
	}
)

func eventMessage(w *Webhook, bounds changefeed.Bounds, e *changefeed.Event) message {
	data := eventData{
		commonData: commonData{w.Tenant, w.Name, e.Summary()}, Sequence: e.Sequence, Cursor: bounds.Cursor(e.Sequence),
		At: e.At, Kind: e.Kind, Name: e.Name(),
		ColumnChanges: lo.Map(e.Columns, func(c schemadiff.Change, _ int) columnData { return columnData(c) }),
		Details:       append([]changefeed.Detail{}, e.Details...), Omitted: e.Omitted,
	}
	if !e.Dataset.ID.IsZero() {
		data.Dataset = &datasetData{e.Dataset.ID, e.Dataset.Name, sourceData{e.Dataset.Source}}
	}
	if !e.Task.ID.IsZero() {
		data.Task = &taskData{e.Task.ID, e.Task.TaskRef}
	}
	// A record that is restored from a backup gives a sequence out again, but not with the same time.
	id := catalog.NewDigest(w.ID.String(), data.Cursor, strconv.FormatInt(e.At.UnixMicro(), 10))
	return message{
		about: Delivery{MessageID: "msg_" + hex.EncodeToString(id[:]), Sequence: e.Sequence, Kind: e.Kind, Summary: data.Summary},
		body:  lo.Must(json.Marshal(envelope{strings.ToLower(strings.ReplaceAll(string(e.Kind), "_", ".")), e.At, data})),
	}
}

func testMessage(w *Webhook) message {
	data := commonData{w.Tenant, w.Name, "A test from Headwater"}
	id := catalog.NewDigest(rand.Text())
	return message{
		about: Delivery{MessageID: "msg_" + hex.EncodeToString(id[:]), Summary: data.Summary},
		body:  lo.Must(json.Marshal(envelope{"webhook.test", catalog.Instant(time.Now()), data})),
	}
}
