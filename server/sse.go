package server

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/gqlerror"
)

// farewellWithin is how long a client has to take the rest of a stream that has ended.
const farewellWithin = time.Second

// wantsEvents is false for a client that lists every form it can read: its queries are answered as ever.
func wantsEvents(r *http.Request) bool {
	accept := strings.ToLower(r.Header.Get("Accept"))
	return strings.Contains(accept, "text/event-stream") && !strings.Contains(accept, "json")
}

// serveEvents speaks GraphQL over server-sent events, in that protocol's mode of one connection for each operation.
func (g graphQL) serveEvents(w http.ResponseWriter, r *http.Request) {
	ctx, end, err := g.connect(r.Context(), r)
	if err != nil {
		drain(r, err)
		g.refuse(r.Context(), w, err)
		return
	}
	defer end()
	params, upload, err := g.readParams(w, r)
	defer upload.leave()
	if err != nil {
		drain(r, err)
		g.refuse(ctx, w, err)
		return
	}
	ctx = graphql.StartOperationTrace(ctx)
	operation, problems := g.prepare(ctx, params)
	if problems == nil {
		if err := checkMethod(w, r, operation); err != nil {
			g.refuse(ctx, w, err)
			return
		}
		if operation.Operation.Operation == ast.Subscription {
			upload.leave()
		}
	}

	events, stop := openEvents(ctx, w)
	defer stop()
	if problems == nil {
		problems = g.stream(ctx, operation, func(response *graphql.Response) error { return events.send("next", response) })
	} else {
		g.report(ctx, problems)
	}
	if cause := endedByServer(ctx); cause != nil {
		problems = gqlerror.List{present(cause)}
	}
	if problems != nil {
		_ = events.send("next", map[string]gqlerror.List{"errors": listed(problems)}) // It fails only when the client has gone.
	}
	_ = events.write("event: complete\ndata:\n\n")
}

// eventWriter is safe for concurrent use.
type eventWriter struct {
	w       http.ResponseWriter
	writing sync.Mutex

	mu    sync.Mutex
	ended bool
}

// openEvents starts the response, and keeps it alive until stop is called.
func openEvents(ctx context.Context, w http.ResponseWriter) (events *eventWriter, stop func()) {
	w.Header().Set("Content-Type", "text/event-stream; charset=utf-8")
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Accel-Buffering", "no") // Or nginx holds events back.
	_ = http.NewResponseController(w).SetReadDeadline(time.Time{})
	events = &eventWriter{w: w}
	ctx, cancel := context.WithCancel(ctx)
	var running sync.WaitGroup
	running.Go(func() {
		<-ctx.Done()
		events.setDeadline(true)
	})
	running.Go(func() {
		for ticks := time.Tick(keepAliveEvery); events.write(":\n\n") == nil; {
			select {
			case <-ctx.Done():
				return
			case <-ticks:
			}
		}
	})
	return events, func() {
		cancel()
		running.Wait()
	}
}

// setDeadline cuts short a write that is stuck once the stream has ended, so a client that reads nothing cannot hold up a shutdown.
func (e *eventWriter) setDeadline(ending bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	within := sendWithin
	if e.ended = e.ended || ending; e.ended {
		within = farewellWithin
	}
	_ = http.NewResponseController(e.w).SetWriteDeadline(time.Now().Add(within)) // A broken connection fails the write too.
}

func (e *eventWriter) send(event string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return e.write(fmt.Sprintf("event: %s\ndata: %s\n\n", event, data))
}

func (e *eventWriter) write(text string) error {
	e.writing.Lock()
	defer e.writing.Unlock()
	e.setDeadline(false)
	if _, err := fmt.Fprint(e.w, text); err != nil {
		return err
	}
	return http.NewResponseController(e.w).Flush()
}
