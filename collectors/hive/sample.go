package hive

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/samber/lo"

	"github.com/headwater-catalog/headwater/collectors"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/hivesource"
)

var sampleReasons = map[hivesource.Reason]string{
	hivesource.Denied: collectors.SampleDenied, hivesource.Missing: collectors.SampleOutdated, hivesource.TooSlow: collectors.SampleTooSlow,
}

type sampler struct {
	client *hivesource.Client
	limits collectors.SampleLimits
}

// OpenSampler connects to a HiveServer2 or a Spark Thrift server, at a URL such as hive2://USER:PASSWORD@HOST:10000.
// The metastore, which Open reads, has no rows.
func OpenSampler(ctx context.Context, url string, limits collectors.SampleLimits) (collectors.Sampler, error) {
	client, err := hivesource.Open(ctx, url)
	if err != nil {
		return nil, err
	}
	return sampler{client, limits}, nil
}

func (s sampler) Close(context.Context) error {
	s.client.Close()
	return nil
}

func (sampler) Reaches(table []string) bool { return len(table) == 2 }

func (s sampler) Sample(ctx context.Context, table, columns []string, value func(int, string)) error {
	// The client outlives a statement that it gave up on, so the next table can be tried.
	ctx, cancel := context.WithTimeoutCause(ctx, s.limits.Time, &collectors.TableError{Code: "TIMED_OUT", Reason: collectors.SampleTooSlow})
	defer cancel()
	selected := lo.Map(columns, func(name string, _ int) string {
		return fmt.Sprintf("substr(%s, 1, %d)", hivesource.Text(hivesource.Quote(name)), s.limits.Characters)
	})
	query := fmt.Sprintf("SELECT %s FROM %s AS %s LIMIT %d", strings.Join(selected, ", "), hivesource.Quote(table...), catalog.SampleAlias, s.limits.Rows)
	err := s.client.Query(ctx, query, func(cells [][]byte) error {
		for i, cell := range cells {
			if cell != nil {
				value(i, string(cell))
			}
		}
		return nil
	})
	if refusal, refused := errors.AsType[*hivesource.RefusalError](err); refused {
		return &collectors.TableError{Code: refusal.Code, Reason: sampleReasons[refusal.Reason]}
	}
	if errors.Is(err, hivesource.ErrVariable) {
		return &collectors.TableError{Code: "${", Reason: "its name or a column's would be taken for a variable"}
	}
	return err
}
