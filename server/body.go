package server

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/headwater-catalog/headwater/internal/catalog"
)

// MaxRequestBytes bounds the body of a request, both as it is sent and after decompression.
const MaxRequestBytes = 16 << 20

// smallBodyBytes is the size up to which a body needs no turn among the uploads, so that those never hold up a query.
const smallBodyBytes = 64 << 10

// readBody returns a request's JSON, decompressed and without a byte order mark, if that is within the limits. Leave the
// turn once done with it, also after an error.
func (s *server) readBody(w http.ResponseWriter, r *http.Request) (_ []byte, held turn, err error) {
	body, size, err := openBody(w, r)
	if err != nil {
		return nil, held, err
	}
	data, err := io.ReadAll(io.LimitReader(body, smallBodyBytes+1))
	if err == nil && len(data) > smallBodyBytes {
		if held, err = s.lanes.uploads.enter(r.Context(), size); err != nil {
			return nil, held, err
		}
		data, err = io.ReadAll(io.MultiReader(bytes.NewReader(data), body))
		held.shrink(min(size, int64(len(data))))
	}
	if err != nil {
		return nil, held, bodyError(err)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	return data, held, catalog.CheckJSON("the request", data)
}

// openBody also returns the most bytes that the body can yield.
func openBody(w http.ResponseWriter, r *http.Request) (_ io.Reader, size int64, err error) {
	if r.ContentLength > MaxRequestBytes {
		return nil, 0, bodyError(&http.MaxBytesError{})
	}
	body := http.MaxBytesReader(w, r.Body, MaxRequestBytes)
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		if r.ContentLength < 0 {
			return body, MaxRequestBytes, nil
		}
		return body, r.ContentLength, nil
	case "gzip":
		unzipped, err := gzip.NewReader(body)
		if err != nil {
			return nil, 0, bodyError(err)
		}
		return http.MaxBytesReader(w, unzipped, MaxRequestBytes), MaxRequestBytes, nil
	default:
		return nil, 0, withStatus(http.StatusUnsupportedMediaType,
			catalog.Invalid("the Content-Encoding %.40q is not supported: send gzip, or none", encoding))
	}
}

// drain reads the rest of a request that may be sent again. A client that is cut off while it sends never learns that it may.
func drain(r *http.Request, refusal error) {
	if asksToRetry(statusOf(refusal)) {
		_, _ = io.CopyN(io.Discard, r.Body, MaxRequestBytes)
	}
}

func bodyError(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return catalog.LimitExceeded("the request is larger than the limit of %d MB after decompression", MaxRequestBytes>>20)
	}
	return catalog.Invalid("the request's body cannot be read: %v", err)
}

func startJSON(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store") // An answer is for one caller, and may hold a new token.
	w.WriteHeader(status)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	startJSON(w, status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It fails only when the client has gone.
}
