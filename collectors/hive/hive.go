// Package hive collects from a Hive metastore, 2.3 or later, over Thrift.
package hive

import (
	"context"
	"errors"
	"fmt"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/metastore"
)

// Open returns the metastore at a URL of the form thrift://[USER@]HOST[:PORT][?transport=framed&timeout=60s].
// Each listing makes a connection of its own.
func Open(_ context.Context, url string) (collectors.Source, error) {
	at, err := metastore.ParseAddress(url)
	if err != nil {
		return nil, err
	}
	return source{at}, nil
}

type source struct{ address metastore.Address }

// reader is a client, with what a pass has learned of the server.
type reader struct {
	*metastore.Client

	lacks map[collectors.KeyKind]bool // The kinds of key that it has no method for.
}

func (s source) List(ctx context.Context, request collectors.Request, out collectors.Listing) (collectors.Outcome, error) {
	client := metastore.NewClient(s.address)
	defer client.Close()
	p := &pass{metastore: &reader{client, map[collectors.KeyKind]bool{}}, wants: request.Wants, out: out}
	outcome, err := p.run(ctx, request.Cursor)
	if err != nil {
		return collectors.Outcome{}, fmt.Errorf("the metastore at %s: %w", s.address.HostPort, err)
	}
	return outcome, nil
}

func (p *pass) run(ctx context.Context, from string) (collectors.Outcome, error) {
	// The end of the log is read first, so that the next pass looks again at whatever changes during this one.
	end, err := p.metastore.endOfLog(ctx)
	if errors.Is(err, errNoRecord) {
		return collectors.Outcome{}, p.listAll(ctx)
	} else if err != nil {
		return collectors.Outcome{}, err
	}

	changed, err := p.changesSince(ctx, from, end)
	incremental := err == nil
	switch {
	case incremental:
		err = p.listChanged(ctx, changed)
	case errors.Is(err, errNoRecord):
		err = p.listAll(ctx)
	}
	return collectors.Outcome{Incremental: incremental, Cursor: cursor{end, p.unreadable}.String()}, err
}
