package differential

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/apache/thrift/lib/go/thrift"
	"github.com/samber/lo"
	"github.com/stretchr/testify/require"

	"github.com/headwater-catalog/headwater/internal/metastore"
	"github.com/headwater-catalog/headwater/internal/metastore/hms"
	"github.com/headwater-catalog/headwater/internal/testenv"
)

// What calls and answers have in place of a side's own folders and clock.
const (
	warehouse = "/WAREHOUSE"
	outside   = "/OUTSIDE"
	now       = 1111111111
)

const ddlTime = "transient_lastDdlTime"

// side is one metastore. It translates folders, times and ids, so that both take the same calls.
type side struct {
	client             *metastore.Client
	warehouse, outside string
	started            int64
	lastEvent          int64
	locks              []int64 // Calls number them from 1.
}

func newSide(t *testing.T, url string) *side {
	t.Helper()
	address, err := metastore.ParseAddress(url)
	require.NoError(t, err)
	s := &side{client: metastore.NewClient(address), outside: testenv.OpenFolder(t), started: time.Now().Unix()}
	t.Cleanup(s.client.Close)
	database, err := s.client.GetDatabase(t.Context(), "default")
	require.NoError(t, err)
	s.warehouse = strings.TrimPrefix(database.GetLocationUri(), "file:")
	return s
}

// answer is a result, or else the type and the message of an exception.
type answer struct {
	result             any
	exception, message string
}

func (a answer) String() string {
	return lo.Ternary(a.exception == "", show(a.result), a.exception+": "+a.message)
}

func (a answer) isEmpty() bool {
	return a.exception == "" && slices.Contains([]string{"{}", `"0"`}, show(a.result))
}

func (s *side) call(t *testing.T, c call) answer {
	t.Helper()
	in := []reflect.Value{reflect.ValueOf(t.Context())}
	for _, arg := range c.args {
		in = append(in, copyValue(reflect.ValueOf(arg), s.toOwn))
	}
	out := reflect.ValueOf(s.client).MethodByName(c.method).Call(in)
	err, _ := out[len(out)-1].Interface().(error)
	switch {
	case err != nil:
		require.True(t, metastore.Refused(err), "%s: %v", c, err)
		thrown, _ := errors.AsType[thrift.TException](err)
		return answer{exception: reflect.TypeOf(thrown).Elem().Name(), message: metastore.Explain(err).Error()}
	case len(out) == 1:
		return answer{}
	default:
		return answer{result: copyValue(out[0], s.toCommon).Interface()}
	}
}

func (s *side) toOwn(value any) {
	switch v := value.(type) {
	case *string:
		*v = strings.NewReplacer(warehouse, s.warehouse, outside, s.outside).Replace(*v)
	case *hms.LockIdRequest:
		v.Lockid = lo.NthOr(s.locks, v.Lockid-1, 1<<40)
	}
}

func (s *side) toCommon(value any) {
	switch v := value.(type) {
	case *string:
		*v = strings.ReplaceAll(strings.ReplaceAll(*v, s.warehouse, warehouse), s.outside, outside)
	case *hms.Table:
		s.stopClock(&v.CreateTime, v.Parameters)
	case *hms.Partition:
		s.stopClock(&v.CreateTime, v.Parameters)
	case *hms.Function:
		s.stopClock(&v.CreateTime, nil)
	case *hms.LockResponse:
		s.numberLock(&v.Lockid)
	case *hms.ShowLocksResponseElement:
		s.numberLock(&v.Lockid)
		s.numberLock(v.BlockedByExtId)
		for _, millis := range lo.Compact([]*int64{&v.Lastheartbeat, v.Acquiredat}) {
			*millis = lo.Ternary(*millis/1000 >= s.started, now, *millis)
		}
	}
}

// stopClock replaces the times that the server gave, and leaves those that a call gave.
func (s *side) stopClock(created *int32, parameters map[string]string) {
	if int64(*created) >= s.started {
		*created = now
	}
	if seconds, _ := strconv.ParseInt(parameters[ddlTime], 10, 64); seconds >= s.started {
		parameters[ddlTime] = strconv.Itoa(now)
	}
}

func (s *side) numberLock(id *int64) {
	if id == nil {
		return
	} else if !slices.Contains(s.locks, *id) {
		s.locks = append(s.locks, *id)
	}
	*id = int64(slices.Index(s.locks, *id) + 1)
}

// copyValue makes a deep copy, and gives edit a pointer to each part of it, inner ones first.
func copyValue(v reflect.Value, edit func(any)) reflect.Value {
	copied := reflect.New(v.Type()).Elem()
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for i := range v.NumField() {
			copied.Field(i).Set(copyValue(v.Field(i), edit))
		}
	case kind == reflect.Pointer && !v.IsNil():
		copied.Set(copyValue(v.Elem(), edit).Addr())
	case kind == reflect.Slice && !v.IsNil():
		copied.Set(reflect.MakeSlice(v.Type(), v.Len(), v.Len()))
		for i := range v.Len() {
			copied.Index(i).Set(copyValue(v.Index(i), edit))
		}
	case kind == reflect.Map && !v.IsNil():
		copied.Set(reflect.MakeMap(v.Type()))
		for key, value := range v.Seq2() {
			copied.SetMapIndex(key, copyValue(value, edit))
		}
	default:
		copied.Set(v)
	}
	edit(copied.Addr().Interface())
	return copied
}

func clone[T any](value T) T { return copyValue(reflect.ValueOf(value), func(any) {}).Interface().(T) }

// newEvents reads the log to its end, a few events a call.
func (s *side) newEvents(t *testing.T) (events []*hms.NotificationEvent) {
	t.Helper()
	for end := s.endOfLog(t); s.lastEvent < end; {
		got := s.call(t, read("GetNextNotification", &hms.NotificationEventRequest{LastEvent: s.lastEvent, MaxEvents: 3}))
		require.Empty(t, got.exception, got.message)
		page := got.result.(*hms.NotificationEventResponse).Events
		require.Len(t, page, int(min(3, end-s.lastEvent)))
		events, s.lastEvent = append(events, page...), page[len(page)-1].EventId
	}
	return events
}

func (s *side) endOfLog(t *testing.T) int64 {
	t.Helper()
	current, err := s.client.GetCurrentNotificationEventId(t.Context())
	require.NoError(t, err)
	return current.EventId
}

// files lists the warehouse, without the hidden folder that is Headwater's trash.
func (s *side) files(t *testing.T) map[string]string {
	t.Helper()
	found := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(s.warehouse), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == ".":
			return err
		case strings.HasPrefix(path, "."):
			return fs.SkipDir
		}
		found[path] = lo.Ternary(entry.IsDir(), "folder", "file")
		return nil
	}))
	return found
}

// addFile does as an engine that writes rows. It does nothing if the folder is missing.
func (s *side) addFile(t *testing.T, location string) {
	t.Helper()
	s.toOwn(&location)
	if err := os.WriteFile(strings.TrimPrefix(location, "file:"), []byte("a row\n"), 0o644); !errors.Is(err, fs.ErrNotExist) {
		require.NoError(t, err)
	}
}

// empty drops everything, so that a seed's outcome does not depend on the seeds before it.
func (s *side) empty(t *testing.T) {
	t.Helper()
	ctx := t.Context()
	held, err := s.client.ShowLocks(ctx, &hms.ShowLocksRequest{})
	require.NoError(t, err)
	for _, id := range lo.Uniq(lo.Map(held.Locks, func(lock *hms.ShowLocksResponseElement, _ int) int64 { return lock.Lockid })) {
		require.NoError(t, s.client.Unlock(ctx, &hms.LockIdRequest{Lockid: id}))
	}
	databases, err := s.client.GetAllDatabases(ctx)
	require.NoError(t, err)
	for _, database := range lo.Without(databases, "default") {
		require.NoError(t, s.client.DropDatabase(ctx, database, false, true))
	}
	tables, tablesErr := s.client.GetAllTables(ctx, "default")
	functions, err := s.client.GetFunctions(ctx, "default", "*")
	require.NoError(t, cmp.Or(tablesErr, err))
	for _, table := range tables {
		require.NoError(t, s.client.DropTable(ctx, "default", table, false))
	}
	for _, function := range functions {
		require.NoError(t, s.client.DropFunction(ctx, "default", function))
	}
	for path := range s.files(t) {
		require.NoError(t, os.RemoveAll(filepath.Join(s.warehouse, path)))
	}
	s.locks, s.lastEvent = nil, s.endOfLog(t)
}
