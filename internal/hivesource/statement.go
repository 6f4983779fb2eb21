package hivesource

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/hivesource/tcli"
)

// How many rows to ask for at once. It starts low, as nothing is known of their size.
const (
	firstBatchRows = 16
	maxBatchRows   = 10_000
	batchGrowth    = 8
	batchBytes     = 1 << 20
)

const maxPause = 500 * time.Millisecond

// ErrVariable is the error for a statement that has ${. The server would replace what follows before it reads any
// quotes, even with its own environment. [Literal] never writes it.
var ErrVariable = errors.New("the SQL or a name in it has ${, which Hive and Spark take for a variable")

// Exec runs a statement to its end. The server's refusal is a [*RefusalError].
//
// When ctx ends, the statement is cancelled. The server is also given ctx's deadline, so that a statement does not
// outlast a client that died.
func (c *Client) Exec(ctx context.Context, statement string) error {
	return c.run(ctx, statement, func(*tcli.Operation) error { return nil })
}

// Columns runs a query as Exec does, and returns only the columns of its result.
func (c *Client) Columns(ctx context.Context, query string) (columns []Column, err error) {
	err = c.run(ctx, query, func(operation *tcli.Operation) error {
		columns, err = c.columnsOf(ctx, operation)
		return err
	})
	return columns, err
}

// Query runs a query as Exec does, and calls each for its rows. It returns each's error as it is.
// A cell is nil for null, and otherwise written as PostgreSQL writes its type. each must not keep it.
func (c *Client) Query(ctx context.Context, query string, each func(cells [][]byte) error) error {
	return c.run(ctx, query, func(operation *tcli.Operation) error {
		columns, err := c.columnsOf(ctx, operation)
		if err != nil {
			return err
		}
		for wanted := firstBatchRows; ; {
			fetched, err := c.service.FetchResults(ctx, &tcli.FetchRequest{Operation: operation, MaxRows: int64(wanted)})
			if err != nil {
				return err
			}
			if err := refusalOf(fetched.Status); err != nil {
				return err
			}
			size := MaxAnswerBytes - int(c.wire.budget)
			// Servers always deny that there are more rows, so only an empty batch is the end.
			rows, err := decode(columns, fetched.Batch, each)
			if err != nil || rows == 0 {
				return err
			}
			wanted = max(1, min(rows*batchBytes/size, wanted*batchGrowth, maxBatchRows))
		}
	})
}

// Describe returns a table's columns as they are now, with those that it is partitioned by.
func (c *Client) Describe(ctx context.Context, database, table string) ([]Column, error) {
	columns, err := c.Columns(ctx, "SELECT * FROM "+Quote(database, table)+" AS "+catalog.SampleAlias+" LIMIT 0")
	for i := range columns {
		columns[i].Name = strings.TrimPrefix(columns[i].Name, catalog.SampleAlias+".") // As Hive names them.
	}
	return columns, err
}

func (c *Client) run(ctx context.Context, text string, use func(*tcli.Operation) error) error {
	if strings.Contains(text, "${") {
		return ErrVariable
	}
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	if c.session == nil {
		if err := c.open(ctx); err != nil {
			return err
		}
	}
	statement := &tcli.Statement{Session: c.session, Text: text, RunAsync: true}
	if deadline, limited := ctx.Deadline(); limited {
		statement.TimeoutSeconds = int64(time.Until(deadline)/time.Second) + 2
	}
	started, err := c.service.ExecuteStatement(ctx, statement)
	if err != nil {
		c.Close()
		return err
	}
	if started.Operation == nil {
		return cmp.Or(refusalOf(started.Status), errUnreadable)
	}
	defer c.release(ctx, started.Operation)
	if err := c.await(ctx, started.Operation); err != nil {
		return err
	}
	return use(started.Operation)
}

// await polls. Most servers hold each question back until the statement ends or some seconds have passed.
func (c *Client) await(ctx context.Context, operation *tcli.Operation) error {
	for pause := time.Millisecond; ; pause = min(2*pause, maxPause) {
		progress, err := c.service.GetOperationStatus(ctx, &tcli.OnOperation{Operation: operation})
		if err != nil {
			return err
		}
		if err := refusalOf(progress.Status); err != nil {
			return err
		}
		switch progress.State {
		case tcli.State_FINISHED:
			return nil
		case tcli.State_INITIALIZED, tcli.State_PENDING, tcli.State_RUNNING:
		case tcli.State_ERROR:
			return newRefusal(progress.SqlState, progress.ErrorCode, progress.ErrorMessage)
		case tcli.State_TIMED_OUT:
			return &RefusalError{Code: progress.State.String(), Reason: TooSlow}
		default:
			return &RefusalError{Code: progress.State.String()}
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

// release stops a statement and frees its result. A handle is good on any connection, so this works after a hang-up too.
func (c *Client) release(ctx context.Context, operation *tcli.Operation) {
	hungUp, request := c.wire.client == nil, &tcli.OnOperation{Operation: operation}
	farewell, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewellTime)
	defer cancel()
	if hungUp || ctx.Err() != nil {
		_, _ = c.service.CancelOperation(farewell, request) // Closing it is a second try.
	}
	// Hive ends a session whose connection broke.
	if _, err := c.service.CloseOperation(farewell, request); err != nil || hungUp {
		c.Close()
	}
}

func (c *Client) columnsOf(ctx context.Context, operation *tcli.Operation) ([]Column, error) {
	metadata, err := c.service.GetResultSetMetadata(ctx, &tcli.OnOperation{Operation: operation})
	if err != nil {
		return nil, err
	}
	if metadata.Schema == nil {
		return nil, cmp.Or(refusalOf(metadata.Status), errUnreadable)
	}
	return lo.Map(metadata.Schema.Columns, func(h *tcli.Heading, _ int) Column { return Column{h.Name, typeOf(h.Type)} }), nil
}
