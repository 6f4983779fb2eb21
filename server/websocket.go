package server

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/99designs/gqlgen/graphql"
	"github.com/coder/websocket"
	"github.com/samber/lo"
	"github.com/vektah/gqlparser/v2/gqlerror"

	"github.com/headwater-catalog/headwater/internal/auth"
	"github.com/headwater-catalog/headwater/internal/catalog"
)

const (
	socketProtocol = "graphql-transport-ws"
	initWithin     = 10 * time.Second
	// maxMessageBytes bounds a client's messages after the first, which the library's own 32 KB do.
	maxMessageBytes = 1 << 20
	maxReasonBytes  = 123 // What a close frame holds.
)

// The protocol's reasons to close a socket.
const (
	closeBadRequest   websocket.StatusCode = 4400
	closeUnauthorized websocket.StatusCode = 4401
	closeForbidden    websocket.StatusCode = 4403
	closeBadProtocol  websocket.StatusCode = 4406
	closeInitTimeout  websocket.StatusCode = 4408
	closeDuplicateID  websocket.StatusCode = 4409
	closeSecondInit   websocket.StatusCode = 4429
)

func wantsSocket(r *http.Request) bool {
	return strings.EqualFold(r.Header.Get("Upgrade"), "websocket")
}

// socket is one connection of the protocol graphql-transport-ws. It stands in for gqlgen's transport, whose writes wait
// for a client without end, and under the lock that closing takes.
type socket struct {
	graphQL

	conn    *websocket.Conn
	running sync.WaitGroup
	active  sync.Map // From an operation's id to a pointer to the function that ends it.
}

type socketMessage struct {
	ID      string          `json:"id,omitempty"`
	Type    string          `json:"type"`
	Payload json.RawMessage `json:"payload,omitempty"`
}

func (g graphQL) serveSocket(w http.ResponseWriter, r *http.Request) {
	// No cookie stands for a caller, so another site's page gains nothing here. The demo has localOnly.
	conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{Subprotocols: []string{socketProtocol}, InsecureSkipVerify: true})
	if err != nil {
		return // It has answered.
	}
	s := &socket{graphQL: g, conn: conn}
	defer conn.CloseNow() //nolint:errcheck // It is closed already, or broken.
	if conn.Subprotocol() != socketProtocol {
		s.close(closeBadProtocol, "ask for the subprotocol "+socketProtocol)
		return
	}
	ctx, end := s.greet(r)
	if end == nil {
		return
	}
	defer s.running.Wait()
	defer end()
	conn.SetReadLimit(maxMessageBytes)
	s.running.Go(func() { s.keepAlive(ctx) })
	for s.handleNext(ctx) {
	}
}

// greet takes the token from connection_init, or else from the request. It returns no end if it has closed the socket.
func (s *socket) greet(r *http.Request) (_ context.Context, end func()) {
	late := time.AfterFunc(initWithin, func() { s.close(closeInitTimeout, "Connection initialisation timeout") })
	message, ok := s.read(r.Context())
	for ; ok && (message.Type == "ping" || message.Type == "pong"); message, ok = s.read(r.Context()) {
		s.answerPing(r.Context(), message)
	}
	if !late.Stop() || !ok {
		return nil, nil
	}
	if message.Type != "connection_init" {
		s.close(closeUnauthorized, "Unauthorized: send connection_init first")
		return nil, nil
	}
	var payload struct{ Authorization string }
	if len(message.Payload) > 0 && json.Unmarshal(message.Payload, &payload) != nil {
		s.close(closeBadRequest, `the payload must look like {"Authorization": "Bearer TOKEN"}`)
		return nil, nil
	}
	if r = r.Clone(r.Context()); payload.Authorization != "" {
		r.Header.Set("Authorization", payload.Authorization)
	}
	ctx, end, err := s.connect(r.Context(), r)
	if err != nil {
		s.report(r.Context(), gqlerror.List{present(err)})
		s.closeFor(err)
		return nil, nil
	}
	_ = s.write(ctx, "", "connection_ack", nil) // The next read fails too.
	return ctx, end
}

// keepAlive finds a client that has gone without a word, and closes the socket when ctx ends.
func (s *socket) keepAlive(ctx context.Context) {
	for ticks := time.Tick(keepAliveEvery); ; {
		select {
		case <-ctx.Done():
			if cause := endedByServer(ctx); cause != nil {
				s.closeFor(cause)
			}
			_ = s.conn.CloseNow() // It ends the writes that are stuck.
			return
		case <-ticks:
			s.running.Go(func() {
				waiting, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendWithin)
				defer cancel()
				if errors.Is(s.conn.Ping(waiting), context.DeadlineExceeded) && waiting.Err() != nil {
					_ = s.conn.CloseNow()
				}
			})
		}
	}
}

// handleNext reports whether the socket is still open.
func (s *socket) handleNext(ctx context.Context) bool {
	message, ok := s.read(ctx)
	switch {
	case !ok:
		return false
	case message.Type == "ping", message.Type == "pong":
		s.answerPing(ctx, message)
	case message.Type == "subscribe" && message.ID != "":
		return s.start(ctx, message)
	case message.Type == "complete":
		if cancel, found := s.active.LoadAndDelete(message.ID); found {
			(*cancel.(*context.CancelFunc))()
		}
	case message.Type == "connection_init":
		s.close(closeSecondInit, "Too many initialisation requests")
		return false
	default:
		s.close(closeBadRequest, "the message has no id, or a type that a client does not send")
		return false
	}
	return true
}

func (s *socket) answerPing(ctx context.Context, message socketMessage) {
	if message.Type == "ping" {
		_ = s.write(ctx, "", "pong", nil) // The next read fails too.
	}
}

func (s *socket) start(ctx context.Context, message socketMessage) bool {
	var params graphql.RawParams
	if err := decodeJSON("the payload", message.Payload, &params); err != nil {
		s.close(closeBadRequest, err.Error())
		return false
	}
	if _, taken := s.active.Load(message.ID); taken {
		s.close(closeDuplicateID, "Subscriber for "+message.ID+" already exists")
		return false
	}
	caller, leave := auth.PrincipalOf(ctx), func() {}
	err := s.limits.admit(caller, http.StatusTooManyRequests)
	if err == nil {
		leave, err = s.streams.enter(caller.Token.ID)
	}
	if err != nil {
		problems := gqlerror.List{present(err)}
		s.report(ctx, problems)
		return s.write(ctx, message.ID, "error", problems) == nil
	}
	ctx, cancel := context.WithCancel(graphql.StartOperationTrace(ctx))
	s.active.Store(message.ID, &cancel)
	s.running.Go(func() {
		defer cancel()
		problems := s.run(ctx, message.ID, &params)
		// The client may use the id and the place again as soon as it hears of the end.
		leave()
		switch wanted := s.active.CompareAndDelete(message.ID, &cancel) && ctx.Err() == nil; {
		case wanted && problems != nil:
			_ = s.write(ctx, message.ID, "error", listed(problems)) // The next read fails too.
		case wanted:
			_ = s.write(ctx, message.ID, "complete", nil)
		}
	})
	return true
}

func (s *socket) run(ctx context.Context, id string, params *graphql.RawParams) (problems gqlerror.List) {
	defer func() {
		if cause := recover(); cause != nil {
			problems = gqlerror.List{present(panicError(cause, debug.Stack()))}
			s.report(ctx, problems)
		}
	}()
	operation, problems := s.prepare(ctx, params)
	if problems != nil {
		s.report(ctx, problems)
		return problems
	}
	return s.stream(ctx, operation, func(response *graphql.Response) error { return s.write(ctx, id, "next", response) })
}

// read and write go on past the end of ctx, at which the library would drop the connection without saying why.
func (s *socket) read(ctx context.Context) (message socketMessage, ok bool) {
	_, data, err := s.conn.Read(context.WithoutCancel(ctx))
	if err != nil {
		return message, false
	}
	if err := decodeJSON("the message", data, &message); err != nil {
		s.close(closeBadRequest, err.Error())
		return message, false
	}
	return message, true
}

func (s *socket) write(ctx context.Context, id, kind string, payload any) (err error) {
	message := socketMessage{ID: id, Type: kind}
	if payload != nil {
		if message.Payload, err = json.Marshal(payload); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), sendWithin)
	defer cancel()
	if err = s.conn.Write(ctx, websocket.MessageText, lo.Must(json.Marshal(message))); err != nil {
		_ = s.conn.CloseNow() // No later message may follow one that was lost.
	}
	return err
}

// closeFor chooses a code after which the standard client connects again, unless the fault is the server's own.
func (s *socket) closeFor(err error) {
	code := websocket.StatusInternalError
	switch {
	case errors.Is(err, errShuttingDown):
		code = websocket.StatusGoingAway
	case catalog.CodeOf(err) == catalog.CodeForbidden:
		code = closeForbidden
	case catalog.CodeOf(err) != catalog.CodeInternal:
		code = websocket.StatusTryAgainLater
	}
	s.close(code, message(err))
}

func (s *socket) close(code websocket.StatusCode, reason string) {
	_ = s.conn.Close(code, strings.ToValidUTF8(reason[:min(len(reason), maxReasonBytes)], "")) // The client may be gone.
}
