package cleanup

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/connection"
)

// sources holds one executor for each source that some items are in.
type sources struct {
	service   *Service
	tenant    catalog.Tenant
	executors map[catalog.SourceID]Executor
}

func (s *Service) sourcesOf(tenant catalog.Tenant) *sources {
	return &sources{s, tenant, map[catalog.SourceID]Executor{}}
}

func (s *sources) close(ctx context.Context) {
	for _, executor := range s.executors {
		executor.Close(ctx)
	}
}

// call asks for the connection each time, so that one which is switched off holds from the next step on. Its error
// names the item, and holds no secret.
func (s *sources) call(ctx context.Context, item Item, fn func(Executor) error) error {
	link, err := s.service.Links.Open(ctx, s.tenant, item.Source, connection.CleanUp)
	if err != nil {
		return err
	}
	executor := s.executors[item.Source]
	if executor == nil {
		if executor, err = s.service.Open(link.Engine, link.Reveal()); err == nil {
			s.executors[item.Source] = executor
		}
	}
	if err == nil {
		err = fn(executor)
	}
	if err == nil {
		return nil
	}
	text := strings.ToValidUTF8(strings.ReplaceAll(link.Redact(err.Error()), "\x00", ""), "")
	return &sourceError{fmt.Sprintf("%s: %s", item.label(), text), err}
}

type sourceError struct {
	message string
	cause   error
}

func (e *sourceError) Error() string { return e.message }
func (e *sourceError) Unwrap() error { return e.cause }

func isFromSource(err error) bool { return errors.As(err, new(*sourceError)) }
