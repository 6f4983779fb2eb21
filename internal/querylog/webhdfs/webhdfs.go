// Package webhdfs reads log files from HDFS through its REST API, with simple authentication.
package webhdfs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"strings"
	"time"

	"github.com/headwater-catalog/headwater/internal/querylog"
)

// errBroken stands in for an early end, which must not pass for that of a file that is cut short.
var errBroken = errors.New("the connection broke")

// Folder is a file or a folder in HDFS.
type Folder struct {
	server url.URL
	root   string
	user   string
	client *http.Client
	// listed has the length that the name node knows of each file that is being written.
	listed map[string]int64
}

// IsAddress reports whether a location is meant for New.
func IsAddress(location string) bool {
	return strings.HasPrefix(location, "webhdfs://") || strings.HasPrefix(location, "swebhdfs://")
}

// New takes an address such as webhdfs://user@namenode:9870/logs, or swebhdfs:// for TLS. It makes no request.
func New(address string) (*Folder, error) {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || !IsAddress(address) {
		return nil, errors.New("the address must look like webhdfs://user@namenode:9870/path")
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.ResponseHeaderTimeout = time.Minute
	return &Folder{
		server: url.URL{Scheme: map[string]string{"webhdfs": "http", "swebhdfs": "https"}[parsed.Scheme], Host: parsed.Host},
		root:   path.Clean("/" + parsed.Path), user: parsed.User.Username(), client: &http.Client{Transport: transport},
		listed: map[string]int64{},
	}, nil
}

// List implements querylog.Folder.
func (f *Folder) List(ctx context.Context) ([]querylog.File, error) { return f.list(ctx, f.root) }

func (f *Folder) list(ctx context.Context, folder string) (files []querylog.File, err error) {
	response, err := f.get(ctx, folder, url.Values{"op": {"LISTSTATUS"}})
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	var answer struct {
		FileStatuses *struct {
			FileStatus []struct {
				PathSuffix, Type         string
				Length, ModificationTime int64
			}
		}
	}
	if json.NewDecoder(response.Body).Decode(&answer) != nil || answer.FileStatuses == nil {
		return nil, fmt.Errorf("%s did not answer as WebHDFS does", f.server.Host)
	}
	for _, status := range answer.FileStatuses.FileStatus {
		switch name := path.Join(folder, status.PathSuffix); {
		case strings.HasPrefix(status.PathSuffix, "."):
		case status.Type == "FILE":
			files = append(files, querylog.File{Path: name, Size: status.Length, Age: time.Since(time.UnixMilli(status.ModificationTime))})
		case status.Type == "DIRECTORY" && name != folder:
			inside, err := f.list(ctx, name)
			if files = append(files, inside...); err != nil {
				files = append(files, querylog.File{Path: name, Err: err})
			}
		}
	}
	return files, ctx.Err()
}

// lastOffset returns the highest offset at which the name node opens a file that it takes to be so long.
func lastOffset(length int64) int64 { return max(0, length-1) }

// Open implements querylog.Folder. The first read makes the request.
func (f *Folder) Open(ctx context.Context, name string) (io.ReadSeekCloser, error) {
	return &file{from: func(offset int64) (io.ReadCloser, error) {
		start := offset
		if length, longer := f.listed[name]; longer {
			start = min(offset, lastOffset(length))
		}
		response, err := f.open(ctx, name, start)
		if err != nil {
			return nil, err
		}
		if _, err := io.CopyN(io.Discard, response.Body, offset-start); err != nil {
			_ = response.Body.Close() // The read's error says more.
			return nil, errBroken
		}
		return response.Body, nil
	}}, nil
}

func (f *Folder) open(ctx context.Context, name string, offset int64) (*http.Response, error) {
	return f.get(ctx, name, url.Values{"op": {"OPEN"}, "offset": {strconv.FormatInt(offset, 10)}})
}

// get follows the name node's redirect to a data node.
func (f *Folder) get(ctx context.Context, name string, query url.Values) (*http.Response, error) {
	if f.user != "" {
		query.Set("user.name", f.user)
	}
	target := f.server
	target.Path, target.RawQuery = "/webhdfs/v1"+name, query.Encode()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := f.client.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK {
		return response, nil
	}
	defer response.Body.Close()
	var answer struct{ RemoteException struct{ Message string } }
	_ = json.NewDecoder(io.LimitReader(response.Body, 1<<16)).Decode(&answer) // The status says enough without it.
	switch message := answer.RemoteException.Message; {
	case message == "":
		return nil, fmt.Errorf("%s answered %s, and not as WebHDFS does", response.Request.URL.Host, response.Status)
	case response.StatusCode == http.StatusNotFound:
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	default:
		return nil, fmt.Errorf("WebHDFS answered %s: %.300s", response.Status, message)
	}
}

type file struct {
	from   func(offset int64) (io.ReadCloser, error)
	offset int64
	body   io.ReadCloser
}

func (f *file) Read(p []byte) (n int, err error) {
	if f.body == nil {
		if f.body, err = f.from(f.offset); err != nil {
			return 0, err
		}
	}
	n, err = f.body.Read(p)
	if f.offset += int64(n); errors.Is(err, io.ErrUnexpectedEOF) {
		err = errBroken
	}
	return n, err
}

func (f *file) Seek(offset int64, whence int) (int64, error) {
	if whence != io.SeekStart {
		return 0, errors.ErrUnsupported
	}
	f.offset = offset
	return offset, f.Close()
}

func (f *file) Close() error {
	body := f.body
	if f.body = nil; body == nil {
		return nil
	}
	return body.Close()
}
