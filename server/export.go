package server

import (
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"runtime/debug"
	"slices"
	"strconv"
	"time"

	"github.com/headwater-catalog/headwater/internal/catalog"
	"github.com/headwater-catalog/headwater/internal/security/masking"
)

const (
	exportRoute = "GET /api/v1/datasets/{id}/export"
	// An export may take exportTimeout, as long as its reader never stalls for exportPatience.
	exportTimeout  = 6 * time.Hour
	exportPatience = 2 * time.Minute
	rowsTrailer    = "Headwater-Rows"
	// brokenEnd leaves a quote open, so that a CSV reader fails on a file that its downloader kept all the same.
	brokenEnd = "\"THIS EXPORT FAILED AND IS INCOMPLETE (%s)\n"
)

// getExport streams a dataset's masked rows. After a failure midway the response is cut off, and never ends properly.
func (s *server) getExport(w http.ResponseWriter, r *http.Request) error {
	request, err := parseExport(r)
	if err != nil {
		return err
	}
	file := &attachment{response: w, control: http.NewResponseController(w)}
	defer func() {
		if file.started && w.Header().Get(rowsTrailer) == "" {
			if cause := recover(); cause != nil {
				s.Logger.ErrorContext(r.Context(), "an export failed midway", "error", panicError(cause, debug.Stack()))
			}
			panic(http.ErrAbortHandler)
		}
	}()
	rows, err := s.Services.Masking.Export(r.Context(), request, func(name string) io.Writer {
		file.name = name + ".csv"
		return file
	})
	switch {
	case err == nil:
		w.Header().Set(rowsTrailer, strconv.FormatInt(rows, 10))
	case !file.started:
		return err
	case !file.abandoned:
		s.Logger.WarnContext(r.Context(), "an export failed midway", "dataset", request.Dataset, "error", catalog.Detail(err))
		s.metrics.errors.WithLabelValues(string(catalog.CodeOf(err))).Inc()
		fmt.Fprintf(file, brokenEnd, catalog.CodeOf(err))
		_ = file.control.Flush()
	}
	return nil
}

func parseExport(r *http.Request) (request masking.Request, err error) {
	if r.Method == http.MethodHead {
		return request, withStatus(http.StatusMethodNotAllowed, catalog.Invalid("an export must be asked for with GET"))
	}
	if err := request.Dataset.UnmarshalText([]byte(r.PathValue("id"))); err != nil {
		return request, err
	}
	query := r.URL.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		number, err := strconv.ParseInt(query.Get(name), 10, 64)
		switch name {
		case "column":
			request.Columns = query[name]
			continue
		case "limit":
			request.Limit = number
		case "hashKeyVersion":
			request.HashKey = int(number)
		default:
			return request, catalog.Invalid("an export takes column, limit and hashKeyVersion, and no %.40q", name)
		}
		if err != nil || number < 1 {
			return request, catalog.Invalid("%s must be a whole number from 1, and is %.40q", name, query.Get(name))
		}
	}
	return request, nil
}

// attachment sends its headers with its first bytes, so that an error before those still gets its status.
type attachment struct {
	response           http.ResponseWriter
	control            *http.ResponseController
	name               string
	started, abandoned bool
}

func (a *attachment) Write(chunk []byte) (int, error) {
	if !a.started {
		a.started = true
		header := a.response.Header()
		header.Set("Content-Type", "text/csv; charset=utf-8")
		header.Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": a.name}))
		header.Set("Cache-Control", "no-store")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Trailer", rowsTrailer)
	}
	_ = a.control.SetWriteDeadline(time.Now().Add(exportPatience)) // Where there are no deadlines, none needs moving.
	n, err := a.response.Write(chunk)
	a.abandoned = err != nil
	return n, err
}
