package securityreport

import (
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/audit"
	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/reportfile"
	"github.com/headwater-catalog/headwater/internal/sheet"
)

// How many entries on each topic a file has at most. It says so where there are more.
const (
	maxPageEntries  = 1000
	maxTableEntries = 10_000
)

// File returns the report on a period as a file, once it has recorded that as a download.
func (s *Service) File(ctx context.Context, tenant catalog.Tenant, from, to *time.Time, format reportfile.Format) (reportfile.File, error) {
	write, limit := writePage, maxPageEntries
	if format == reportfile.CSV {
		write, limit = writeTable, maxTableEntries
	}
	r, err := s.Report(ctx, tenant, from, to, limit)
	if err != nil {
		return reportfile.File{}, err
	}
	var content strings.Builder
	if err := write(&content, r); err != nil {
		return reportfile.File{}, err
	}
	err = s.recorder.Record(ctx, tenant, audit.Event{Kind: audit.Download, Action: "securityReportFile", Details: map[string]string{
		"format": string(format), "from": reportfile.Stamp(r.From), "to": reportfile.Stamp(r.To),
	}})
	if err != nil {
		return reportfile.File{}, err
	}
	return reportfile.New("security", r.From, r.To, format, content.String()), nil
}

// writeTable writes one table, whose first column tells its parts apart. Excel needs the mark to take it for UTF-8.
func writeTable(w io.Writer, r Report) error {
	table := []byte("\uFEFFtopic,time,who,source,dataset,columns,level,what,note,count\n")
	add := func(topic Topic, e Entry) {
		for _, text := range []string{string(topic), reportfile.Stamp(e.At), e.Who, e.Ref.Source, e.Ref.Name, strings.Join(e.Columns, ", "), string(e.Level), e.What, e.Note} {
			if text != "" {
				table = sheet.AppendText(table, []byte(text))
			}
			table = append(table, ',')
		}
		table = fmt.Appendln(table, e.Count)
	}
	days := r.Days()
	add("PERIOD", Entry{At: r.From, What: "until", Note: reportfile.Stamp(r.To), Count: int64(len(days))})
	for _, section := range r.Sections {
		note := ""
		if len(section.Entries) < section.EntryCount {
			note = fmt.Sprintf("only the first %d of %d entries are listed", len(section.Entries), section.EntryCount)
		}
		add("TOTAL", Entry{What: string(section.Topic), Note: note, Count: section.Total})
	}
	for _, l := range r.Levels {
		add("LEVEL", Entry{Level: l.Level, What: "datasets", Note: l.Name, Count: int64(l.Datasets)})
		add("LEVEL", Entry{Level: l.Level, What: "columns", Note: l.Name, Count: int64(l.Columns)})
		add("LEVEL", Entry{Level: l.Level, What: "copies", Note: l.Name, Count: int64(l.Copies)})
	}
	for _, section := range r.Sections {
		for _, entry := range section.Entries {
			add(section.Topic, entry)
		}
	}
	for _, series := range r.Activity {
		for i, count := range series.Counts {
			if count > 0 {
				add("DAY", Entry{At: days[i], What: string(series.Kind), Count: count})
			}
		}
	}
	_, err := w.Write(table)
	return err
}
