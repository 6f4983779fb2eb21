// Only method names, field numbers and types go over the wire, and they are Hive's. A reader skips the fields that
// are left out here, so a struct that is read and sent back has all that the metastore stores of it.
// Every method is in Hive 2.3, 3 and 4 unless its comment says otherwise.
//
// Go sends "" for a string that is not optional, and to Hive that differs from none.
namespace go hms

exception MetaException { 1: string message }
exception NoSuchObjectException { 1: string message }
exception UnknownDBException { 1: string message }
exception InvalidOperationException { 1: string message }
exception AlreadyExistsException { 1: string message }
exception InvalidObjectException { 1: string message }
exception ConfigValSecurityException { 1: string message }

enum PrincipalType { USER = 1, ROLE = 2, GROUP = 3 }

struct Database {
  1: string name
  2: optional string description
  3: optional string locationUri
}

struct FieldSchema {
  1: string name
  2: string type
  3: optional string comment
}

struct SerDeInfo {
  1: optional string name
  2: optional string serializationLib
  3: map<string, string> parameters
  4: optional string description
  5: optional string serializerClass
  6: optional string deserializerClass
  7: optional i32 serdeType
}

struct Order {
  1: string col
  2: i32 order
}

// Go has no map with lists as keys, which field 3 is. So a skewed table cannot be sent back.
struct SkewedInfo {
  1: list<string> skewedColNames
}

struct StorageDescriptor {
  1: list<FieldSchema> cols
  2: optional string location
  3: optional string inputFormat
  4: optional string outputFormat
  5: bool compressed
  6: i32 numBuckets
  7: optional SerDeInfo serdeInfo
  8: list<string> bucketCols
  9: list<Order> sortCols
  10: map<string, string> parameters
  11: optional SkewedInfo skewedInfo
  12: optional bool storedAsSubDirectories
}

struct Table {
  1: string tableName
  2: string dbName
  3: optional string owner
  4: i32 createTime
  5: i32 lastAccessTime
  6: i32 retention
  7: optional StorageDescriptor sd
  8: list<FieldSchema> partitionKeys
  9: map<string, string> parameters
  10: optional string viewOriginalText
  11: optional string viewExpandedText
  12: string tableType
  15: optional bool rewriteEnabled
  17: optional string catName
  18: optional PrincipalType ownerType
}

struct Partition {
  1: list<string> values
  2: string dbName
  3: string tableName
  4: i32 createTime
  5: i32 lastAccessTime
  6: optional StorageDescriptor sd
  7: map<string, string> parameters
  9: optional string catName
}

struct EnvironmentContext {
  1: map<string, string> properties
}

enum ClientCapability { INSERT_ONLY_TABLES = 2 }

struct ClientCapabilities {
  1: list<ClientCapability> values
}

struct GetTableRequest {
  1: string dbName
  2: string tblName
  3: optional ClientCapabilities capabilities
}

struct GetTableResult {
  1: required Table table
}

struct GetTablesRequest {
  1: string dbName
  2: list<string> tblNames
  3: optional ClientCapabilities capabilities
}

struct GetTablesResult {
  1: required list<Table> tables
}

struct PrimaryKeysRequest {
  1: string db_name
  2: string tbl_name
}

struct SQLPrimaryKey {
  3: string column_name
  4: i32 key_seq
  5: string pk_name
}

struct PrimaryKeysResponse {
  1: required list<SQLPrimaryKey> primaryKeys
}

struct ForeignKeysRequest {
  3: string foreign_db_name
  4: string foreign_tbl_name
}

struct SQLForeignKey {
  1: string pktable_db
  2: string pktable_name
  3: string pkcolumn_name
  6: string fkcolumn_name
  7: i32 key_seq
  10: string fk_name
}

struct ForeignKeysResponse {
  1: required list<SQLForeignKey> foreignKeys
}

struct UniqueConstraintsRequest {
  1: string catName
  2: string db_name
  3: string tbl_name
}

struct SQLUniqueConstraint {
  4: string column_name
  5: i32 key_seq
  6: string uk_name
}

struct UniqueConstraintsResponse {
  1: required list<SQLUniqueConstraint> uniqueConstraints
}

struct CurrentNotificationEventId {
  1: required i64 eventId
}

struct NotificationEventRequest {
  1: i64 lastEvent
  2: i32 maxEvents
}

struct NotificationEvent {
  1: i64 eventId
  2: i32 eventTime
  3: string eventType
  4: optional string dbName
  5: optional string tableName
  6: string message
  7: optional string messageFormat
}

struct NotificationEventResponse {
  1: required list<NotificationEvent> events
}

service ThriftHiveMetastore {
  list<string> set_ugi(1: string user_name, 2: list<string> group_names) throws (1: MetaException meta)
  string get_config_value(1: string name, 2: string defaultValue) throws (1: ConfigValSecurityException hidden)

  list<string> get_all_databases() throws (1: MetaException meta)
  Database get_database(1: string name) throws (1: NoSuchObjectException missing, 2: MetaException meta)

  // Hive 4.0.1 dropped get_table and get_table_objects_by_name, which these two replace.
  GetTableResult get_table_req(1: GetTableRequest req) throws (1: MetaException meta, 2: NoSuchObjectException missing)
  GetTablesResult get_table_objects_by_name_req(1: GetTablesRequest req)
    throws (1: MetaException meta, 2: InvalidOperationException invalid, 3: UnknownDBException missing)
  list<string> get_all_tables(1: string db_name) throws (1: MetaException meta)

  // Hive 2.3 sends its MetaException under number 1 here, so it reads as a NoSuchObjectException.
  list<string> get_partition_names(1: string db_name, 2: string tbl_name, 3: i16 max_parts)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)
  list<Partition> get_partitions_by_names(1: string db_name, 2: string tbl_name, 3: list<string> names)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)

  PrimaryKeysResponse get_primary_keys(1: PrimaryKeysRequest request)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  ForeignKeysResponse get_foreign_keys(1: ForeignKeysRequest request)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)
  // Since Hive 3.
  UniqueConstraintsResponse get_unique_constraints(1: UniqueConstraintsRequest request)
    throws (1: MetaException meta, 2: NoSuchObjectException missing)

  void create_database(1: Database database)
    throws (1: AlreadyExistsException taken, 2: InvalidObjectException invalid, 3: MetaException meta)
  void create_table(1: Table tbl)
    throws (1: AlreadyExistsException taken, 2: InvalidObjectException invalid, 3: MetaException meta, 4: NoSuchObjectException missing)
  void alter_table_with_environment_context(1: string dbname, 2: string tbl_name, 3: Table new_tbl, 4: EnvironmentContext environment_context)
    throws (1: InvalidOperationException invalid, 2: MetaException meta)
  void drop_table(1: string dbname, 2: string name, 3: bool deleteData) throws (1: NoSuchObjectException missing, 2: MetaException meta)
  Partition add_partition(1: Partition new_part)
    throws (1: InvalidObjectException invalid, 2: AlreadyExistsException taken, 3: MetaException meta)
  bool drop_partition(1: string db_name, 2: string tbl_name, 3: list<string> part_vals, 4: bool deleteData)
    throws (1: NoSuchObjectException missing, 2: MetaException meta)

  CurrentNotificationEventId get_current_notificationEventId()
  NotificationEventResponse get_next_notification(1: NotificationEventRequest rqst)
}
