// Only method names, field numbers and types go over the wire, and they are those of Hive's TCLIService. A reader skips
// the fields that are left out here. So requests and answers that have the same shape share a struct, and a union is a
// struct whose fields are optional.
namespace go tcli

enum StatusCode { SUCCESS = 0, SUCCESS_WITH_INFO = 1, STILL_EXECUTING = 2, ERROR = 3, INVALID_HANDLE = 4 }

enum State { INITIALIZED = 0, RUNNING = 1, FINISHED = 2, CANCELED = 3, CLOSED = 4, ERROR = 5, UNKNOWN = 6, PENDING = 7, TIMED_OUT = 8 }

struct Status {
  1: required StatusCode code
  3: string sqlState
  4: i32 errorCode
  5: string errorMessage
}

struct Identifier {
  1: required binary guid
  2: required binary secret
}

struct Session { 1: required Identifier id }

struct Operation {
  1: required Identifier id
  2: required i32 kind
  3: required bool hasResultSet
}

struct OnSession { 1: required Session session }
struct OnOperation { 1: required Operation operation }
struct Done { 1: required Status status }

struct OpenRequest {
  1: required i32 protocol
  2: string username
  4: map<string, string> configuration
}

struct Opened {
  1: required Status status
  2: i32 protocol
  3: optional Session session
}

struct InfoRequest {
  1: required Session session
  2: required i32 subject
}

struct InfoValue { 1: string text }

struct Info {
  1: required Status status
  2: required InfoValue value
}

struct Statement {
  1: required Session session
  2: required string text
  4: bool runAsync
  5: i64 timeoutSeconds // Zero is none.
}

struct Started {
  1: required Status status
  2: optional Operation operation
}

struct Progress {
  1: required Status status
  2: State state
  3: string sqlState
  4: i32 errorCode
  5: string errorMessage
}

struct Primitive { 1: required i32 id }
struct TypeEntry { 1: optional Primitive primitive }
struct TypeTree { 1: required list<TypeEntry> entries } // The first is the root.

struct Heading {
  1: required string name
  2: required TypeTree type
}

struct Schema { 1: required list<Heading> columns }

struct Metadata {
  1: required Status status
  2: optional Schema schema
}

struct FetchRequest {
  1: required Operation operation
  2: required i32 orientation // Zero is onwards.
  3: required i64 maxRows
}

// Each nulls has a bit for each value, the lowest first, and may end early.
struct Bools { 1: required list<bool> values, 2: required binary nulls }
typedef i8 Tiny
struct Bytes { 1: required list<Tiny> values, 2: required binary nulls }
struct Shorts { 1: required list<i16> values, 2: required binary nulls }
struct Ints { 1: required list<i32> values, 2: required binary nulls }
struct Longs { 1: required list<i64> values, 2: required binary nulls }
struct Doubles { 1: required list<double> values, 2: required binary nulls }
struct Strings { 1: required list<binary> values, 2: required binary nulls }

struct Vector {
  1: optional Bools bools
  2: optional Bytes bytes
  3: optional Shorts shorts
  4: optional Ints ints
  5: optional Longs longs
  6: optional Doubles doubles
  7: optional Strings texts
  8: optional Strings binaries
}

struct Batch {
  3: optional list<Vector> columns
  4: optional binary serialized // In place of columns, from a Hive that is set to make its tasks write them.
}

struct Fetched {
  1: required Status status
  3: optional Batch batch
}

service Service {
  Opened OpenSession(1: OpenRequest request)
  Done CloseSession(1: OnSession request)
  Info GetInfo(1: InfoRequest request)
  Started ExecuteStatement(1: Statement request)
  Progress GetOperationStatus(1: OnOperation request)
  Done CancelOperation(1: OnOperation request)
  Done CloseOperation(1: OnOperation request)
  Metadata GetResultSetMetadata(1: OnOperation request)
  Fetched FetchResults(1: FetchRequest request)
}
