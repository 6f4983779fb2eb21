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

// readBody returns a request's JSON, decompressed and without a byte order mark, if that is within the limits.
func readBody(w http.ResponseWriter, r *http.Request) ([]byte, error) {
	if r.ContentLength > MaxRequestBytes {
		return nil, bodyError(&http.MaxBytesError{})
	}
	body := http.MaxBytesReader(w, r.Body, MaxRequestBytes)
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		unzipped, err := gzip.NewReader(body)
		if err != nil {
			return nil, bodyError(err)
		}
		body = http.MaxBytesReader(w, unzipped, MaxRequestBytes)
	default:
		return nil, withStatus(http.StatusUnsupportedMediaType,
			catalog.Invalid("the Content-Encoding %.40q is not supported: send gzip, or none", encoding))
	}
	data, err := io.ReadAll(body)
	if err != nil {
		return nil, bodyError(err)
	}
	data = bytes.TrimPrefix(data, []byte("\uFEFF"))
	return data, catalog.CheckJSON("the request", data)
}

func bodyError(err error) error {
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return catalog.LimitExceeded("the request is larger than the limit of %d MB after decompression", MaxRequestBytes>>20)
	}
	return catalog.Invalid("the request's body cannot be read: %v", err)
}

func writeJSON(w http.ResponseWriter, status int, value any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store") // An answer is for one caller, and may hold a new token.
	w.WriteHeader(status)
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // It fails only when the client has gone.
}
