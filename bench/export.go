package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// The exported table is in a database of its own, beside the record.
const (
	exportSource   = "people"
	exportVariable = "HEADWATER_BENCH_PEOPLE_URL"
	exportDatabase = "bench_people"
	exportRows     = 1_000_000
	exportRounds   = 5
	maxExportRatio = 2
)

// exportColumns has every method, on 7 of 12 columns.
var exportColumns = []struct{ name, value, mask string }{
	{"id", "n::bigint", ""},
	{"full_name", "'Customer ' || n", "method: ENCRYPT"},
	{"email", "'customer' || n || '@example.com'", "method: HASH"},
	{"phone", "(13800000000 + n)::text", "method: PARTIAL, keepFirst: 3, keepLast: 4"},
	{"born_on", "date '1960-01-01' + n % 15000", "method: GENERALIZE, generalizeTo: YEAR"},
	{"income", "(n % 90000 + 0.5)::numeric(10, 2)", "method: GENERALIZE, generalizeTo: MULTIPLE, step: 1000"},
	{"card", "(4000000000000000 + n)::text", "method: REDACT"},
	{"pin", "(n % 10000)::text", "method: NULLIFY"},
	{"city", "(ARRAY['Lisbon', 'Hangzhou', 'Nairobi'])[n % 3 + 1]", ""},
	{"joined_at", "timestamptz '2020-01-01Z' + n * interval '1 minute'", ""},
	{"active", "n % 7 > 0", ""},
	{"note", "CASE WHEN n % 4 = 0 THEN 'Asked for a call, after ' || n % 24 || ' o''clock' END", ""},
}

// exportEnvironment lets a server reach the table.
func (p profile) exportEnvironment() []string {
	return []string{"HEADWATER_ALLOW_ENV=" + exportVariable, exportVariable + "=" + p.exportURL(), "HEADWATER_MASTER_KEY=" + benchMasterKey}
}

// benchMasterKey is fixed, as --dir keeps a record from run to run.
const benchMasterKey = "this-key-guards-only-made-up-rows"

func (p profile) exportURL() string {
	address, _ := url.Parse(p.postgresURL) // newProfile made it.
	address.Path = "/" + exportDatabase
	return address.String()
}

// createSourceDatabase makes the database at exportURL anew.
func createSourceDatabase(ctx context.Context, s *server) (drop func(), err error) {
	const dropping = "DROP DATABASE IF EXISTS " + exportDatabase + " WITH (FORCE)"
	for _, statement := range []string{dropping, "CREATE DATABASE " + exportDatabase} {
		if err := execute(ctx, s.profile.postgresURL, statement); err != nil {
			return nil, err
		}
	}
	return func() { _ = execute(context.WithoutCancel(ctx), s.profile.postgresURL, dropping) }, nil
}

// measureExport takes turns between a masked export and a plain COPY, and reports the medians. Both are read to the end
// and thrown away.
func measureExport(ctx context.Context, s *server) error {
	drop, err := createSourceDatabase(ctx, s)
	if err != nil {
		return err
	}
	defer drop()
	route, err := plantPeople(ctx, s)
	if err != nil {
		return err
	}

	// A tenth comes first, to show that ten times the rows take no more memory.
	if _, _, err := timeExport(ctx, s, fmt.Sprintf("%s?limit=%d", route, exportRows/10), exportRows/10); err != nil {
		return err
	}
	small := s.usage()
	var copies, exports latencies
	var resident int
	for range exportRounds {
		copied, err := timeCopyOut(ctx, s.profile.exportURL())
		if err != nil {
			return err
		}
		exported, most, err := timeExport(ctx, s, route, exportRows)
		if err != nil {
			return err
		}
		copies, exports, resident = append(copies, copied), append(exports, exported), max(resident, most)
	}
	took, bare := exports.percentile(50), copies.percentile(50)
	ratio := took.Seconds() / bare.Seconds()
	printRow("Masked export", "%d rows in %.0f ms, COPY %.0f (%.2fx); aim %dx %s",
		exportRows, milliseconds(took), milliseconds(bare), ratio, maxExportRatio, verdict(ratio <= maxExportRatio))
	if small.residentBytes > 0 {
		printRow("Export, the server", "%.0f ms of CPU each; resident %.0f MB after a tenth of the rows, at most %.0f MB during all",
			milliseconds(s.usage().cpu-small.cpu)/exportRounds, float64(small.residentBytes)/1e6, float64(resident)/1e6)
	}
	return nil
}

// plantPeople makes the table with its labels and policies, and returns the route of its export.
func plantPeople(ctx context.Context, s *server) (string, error) {
	const name = exportDatabase + ".public.people"
	id := catalog.NewDatasetID(tenant, exportSource, name).String()
	var values, columns, masking []string
	for _, c := range exportColumns {
		values, columns = append(values, c.value+" AS "+c.name), append(columns, fmt.Sprintf("{name: %q}", c.name))
		if c.mask != "" {
			masking = append(masking, fmt.Sprintf(`%[1]s: upsertClassification(input: {name: "people %[1]s", level: SECRET}) { __typename }
				%[1]sLabel: classify(input: {dataset: %[2]q, column: %[1]q, classification: %[3]q}) { __typename }
				%[1]sPolicy: setMaskingPolicy(input: {classification: %[3]q, mask: {%[4]s}}) { __typename }`,
				c.name, id, catalog.NewClassificationID(tenant, "people "+c.name), c.mask))
		}
	}
	create := fmt.Sprintf("CREATE UNLOGGED TABLE people AS SELECT %s FROM generate_series(1, %d) n", strings.Join(values, ", "), exportRows)
	for _, statement := range []string{create, "VACUUM (FREEZE, ANALYZE) people"} {
		if err := execute(ctx, s.profile.exportURL(), statement); err != nil {
			return "", err
		}
	}
	_, err := s.mutate(ctx, [][]byte{operation(fmt.Sprintf(`mutation {
		upsertDatasets(input: {source: %[1]q, platform: "postgres", name: %[2]q, columns: [%[3]s]}) { __typename }
		setConnection(input: {source: %[1]q, use: READ, address: {via: VARIABLE, value: %[4]q}}) { __typename }
		%[5]s }`, exportSource, name, strings.Join(columns, " "), exportVariable, strings.Join(masking, "\n")), nil)})
	return "/api/v1/datasets/" + id + "/export", err
}

// timeCopyOut includes connecting, as an export does.
func timeCopyOut(ctx context.Context, address string) (time.Duration, error) {
	started := time.Now()
	conn, err := pgx.Connect(ctx, address)
	if err != nil {
		return 0, err
	}
	defer conn.Close(ctx)
	_, err = conn.PgConn().CopyTo(ctx, io.Discard, "COPY people TO STDOUT (FORMAT csv, HEADER)")
	return time.Since(started), err
}

// timeExport makes sure that all rows came, and none with its mail address. It also returns the most memory that the
// server had meanwhile.
func timeExport(ctx context.Context, s *server, route string, want int) (took time.Duration, resident int, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.url+route, nil)
	if err != nil {
		return 0, 0, err
	}
	request.Header.Set("Authorization", "Bearer "+s.token)
	started := time.Now()
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, 0, err
	}
	defer response.Body.Close()
	lines, leaks, chunk := 0, 0, make([]byte, 256<<10)
	for looked := started; err == nil; {
		var n int
		n, err = response.Body.Read(chunk)
		lines, leaks = lines+bytes.Count(chunk[:n], []byte("\n")), leaks+bytes.Count(chunk[:n], []byte("@"))
		if time.Since(looked) > pollInterval {
			looked, resident = time.Now(), max(resident, s.usage().residentBytes)
		}
	}
	if err != io.EOF || lines != 1+want || leaks > 0 { //nolint:errorlint // Read returns io.EOF itself.
		return 0, 0, fmt.Errorf("the export ended with %s and %w, after %d lines with %d mail addresses", response.Status, err, lines, leaks)
	}
	return time.Since(started), resident, nil
}

type processUsage struct {
	cpu           time.Duration
	residentBytes int
}

// usage is zero on a system without /proc.
func (s *server) usage() processUsage {
	const userTicks, systemTicks, residentPages, tick = 11, 12, 21, 10 * time.Millisecond // Counted after the name.
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", s.process.Process.Pid))
	fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
	if len(fields) <= residentPages {
		return processUsage{}
	}
	number := func(i int) int {
		n, _ := strconv.Atoi(fields[i])
		return n
	}
	return processUsage{time.Duration(number(userTicks)+number(systemTicks)) * tick, number(residentPages) * os.Getpagesize()}
}
