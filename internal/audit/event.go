// Package audit says what goes into the audit log, and gets it there.
//
// A change is recorded by an Intent, which travels in the context to the transaction that makes the change. Whatever
// changes nothing is recorded by a Trail. Both only add to an inbox, so writers never wait for each other; package chain
// moves what has committed from there into the log.
package audit

import (
	"cmp"
	"context"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// Kind is a sort of event. The schema describes each.
type Kind string

// The kinds.
const (
	Mutation  Kind = "MUTATION"
	Denial    Kind = "DENIAL"
	SignIn    Kind = "SIGN_IN"
	Approval  Kind = "APPROVAL"
	Grant     Kind = "GRANT"
	Preview   Kind = "PREVIEW"
	Download  Kind = "DOWNLOAD"
	Read      Kind = "READ"
	Retention Kind = "RETENTION"
)

// Kinds returns all that there are.
func Kinds() []Kind {
	return []Kind{Mutation, Denial, SignIn, Approval, Grant, Preview, Download, Read, Retention}
}

// Outcome is how an event ended.
type Outcome string

// The outcomes.
const (
	Succeeded Outcome = "SUCCEEDED"
	Failed    Outcome = "FAILED"
	Denied    Outcome = "DENIED"
)

// Outcomes returns all that there are.
func Outcomes() []Outcome { return []Outcome{Succeeded, Failed, Denied} }

// The most that an event keeps. The rest is cut off, and the event says so.
const (
	MaxDatasets  = 100
	MaxColumns   = 100
	MaxDetails   = 24
	MaxTextBytes = 256
)

// Details that mean something to the server. The value of each flag is "true".
const (
	// MoreColumns flags an event that may concern columns which it does not list.
	MoreColumns = "moreColumns"
	// MoreDatasets counts the datasets that an event does not list.
	MoreDatasets = "moreDatasets"
	// ThroughView flags a read that named only a view on its dataset.
	ThroughView = "throughView"
)

// Event is something that happened. Only Kind and Action must be set. Its JSON form is stored.
type Event struct {
	Kind    Kind    `json:"kind"`
	Action  string  `json:"action"`  // Such as "addTags".
	Outcome Outcome `json:"outcome"` // By default Succeeded.
	Actor   Actor   `json:"actor"`   // By default that of the context.
	// It happened Count times, by default once, from At until LastAt. Both are by default now.
	Count  int64     `json:"count"`
	At     time.Time `json:"at"`
	LastAt time.Time `json:"lastAt"`

	Datasets []catalog.DatasetID `json:"datasets,omitempty"`
	Columns  []string            `json:"columns,omitempty"` // By key.
	// Details must hold no secret, no SQL, no value of a source's data, and no error from a source, which may quote one.
	Details map[string]string `json:"details,omitempty"`
}

// With returns the event with one more detail.
func (e Event) With(name, value string) Event {
	e.Details = lo.Assign(e.Details, map[string]string{name: value})
	return e
}

// Complete returns the event as it is stored: with its defaults, and within the limits.
func (e Event) Complete(ctx context.Context) Event {
	e.Action, e.Outcome, e.Count = clean(e.Action), cmp.Or(e.Outcome, Succeeded), max(e.Count, 1)
	e.Actor = cmp.Or(e.Actor, ActorOf(ctx))
	e.Actor.Name, e.Actor.Channel = clean(e.Actor.Name), cmp.Or(e.Actor.Channel, Server)
	e.At = catalog.Instant(cmp.Or(e.At, time.Now()))
	e.LastAt = catalog.Instant(cmp.Or(e.LastAt, e.At))

	details := make(map[string]string, len(e.Details))
	for _, name := range lo.Slice(slices.Sorted(maps.Keys(e.Details)), 0, MaxDetails) {
		details[clean(name)] = clean(e.Details[name])
	}
	if e.Datasets = lo.Uniq(e.Datasets); len(e.Datasets) > MaxDatasets {
		e.Datasets, details[MoreDatasets] = e.Datasets[:MaxDatasets], strconv.Itoa(len(e.Datasets)-MaxDatasets)
	}
	columns := lo.Map(lo.Slice(e.Columns, 0, MaxColumns), func(key string, _ int) string { return clean(key) })
	if !slices.Equal(columns, e.Columns) {
		details[MoreColumns] = "true"
	}
	e.Columns, e.Details = columns, details
	return e
}

// credential matches what people paste by mistake: one of our tokens, a JWT, or the password in an address.
var credential = regexp.MustCompile(`hw_[A-Z2-7]{20,}|eyJ[\w-]+\.[\w.-]+|://\S*@|(?i:(password|pwd|secret|token)=\S+)`)

// clean returns text that PostgreSQL can hold, short and without credentials.
func clean(text string) string {
	const looked = 16 * MaxTextBytes
	if text = text[:min(len(text), looked)]; strings.ContainsAny(text, "@=") || strings.Contains(text, "hw_") || strings.Contains(text, "eyJ") {
		text = credential.ReplaceAllStringFunc(text, func(found string) string { return lo.Ternary(found[0] == ':', "://", "…") })
	}
	if text = strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD"); len(text) > MaxTextBytes {
		text = strings.ToValidUTF8(text[:MaxTextBytes-len("…")], "") + "…"
	}
	return text
}
