package headwater.hbase;

import static headwater.hbase.Api.object;
import static java.util.Collections.emptyList;
import static java.util.Collections.singletonList;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.ColumnFamilyDescriptor;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.common.hash.Hashing;
import org.apache.hbase.thirdparty.com.google.gson.JsonElement;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps Headwater's tables equal to HBase's, as a collector does: by comparing fingerprints. There is no queue of events
 * to overflow, reorder or lose in a crash.
 */
final class Tables {
  private static final Logger LOG = LoggerFactory.getLogger(Tables.class);
  private static final String DESCRIPTION = "DESCRIPTION";
  private static final String OWNER = "OWNER";
  private static final int BATCH_SIZE = 100;
  /** After this, Headwater is asked again what it holds, as someone else may have changed that. */
  private static final long TRUST_NANOS = TimeUnit.HOURS.toNanos(1);
  private static final String COLLECT =
      "mutation ($input: CollectInput!) { collect(input: $input) { failures { name reason } } }";
  private static final String FINGERPRINTS =
      "query ($source: String!, $name: String!, $after: String) { collector(source: $source, name: $name) {"
      + " fingerprints(first: 1000, after: $after) { nodes { name description } pageInfo { hasNextPage endCursor } } } }";

  /** HBase does not list a table for a part of its truncation. */
  final Set<TableName> truncating = ConcurrentHashMap.newKeySet();

  private final Api api;
  /** The fingerprints that Headwater has, by table. Null if they are in doubt. */
  private Map<String, String> held;
  private long heldSince;

  Tables(Api api) {
    this.api = api;
  }

  void report(Admin admin, String clusterId) throws IOException {
    // Named after the cluster, so that an empty one which is given the same source by mistake removes nothing.
    String collector = "hbase:" + clusterId;
    Map<String, String> known = held;
    held = null;
    if (known == null || System.nanoTime() - heldSince > TRUST_NANOS) {
      known = fingerprints(collector);
      heldSince = System.nanoTime();
    }

    Map<String, String> current = new HashMap<>();
    List<Object> changes = new ArrayList<>();
    for (Map.Entry<String, Object> table : list(admin).entrySet()) {
      String fingerprint = Hashing.sha256().hashString(Api.JSON.toJson(table.getValue()), StandardCharsets.UTF_8).toString();
      current.put(table.getKey(), fingerprint);
      if (!fingerprint.equals(known.get(table.getKey()))) {
        changes.add(object("dataset", table.getValue(),
            "fingerprint", object("description", fingerprint, "partitions", "", "volume", "")));
      }
    }
    List<Object> removed = new ArrayList<>();
    for (Map.Entry<String, String> table : known.entrySet()) {
      if (!current.containsKey(table.getKey())) {
        if (isGone(admin, TableName.valueOf(table.getKey()))) {
          removed.add(table.getKey());
        } else {
          current.put(table.getKey(), table.getValue());
        }
      }
    }
    collect(collector, "changes", changes);
    collect(collector, "removed", removed);
    held = current;
  }

  /** A listing also leaves out a table whose descriptor cannot be read. */
  private boolean isGone(Admin admin, TableName table) throws IOException {
    return !truncating.contains(table) && !admin.tableExists(table) && !truncating.contains(table);
  }

  /** Returns the API's CollectedDatasetInput for each table but HBase's own. */
  private static Map<String, Object> list(Admin admin) throws IOException {
    Map<String, String> owners = new HashMap<>();
    for (NamespaceDescriptor namespace : admin.listNamespaceDescriptors()) {
      owners.put(namespace.getName(), namespace.getConfigurationValue(OWNER));
    }
    Map<String, Object> tables = new TreeMap<>();
    for (TableDescriptor table : admin.listTableDescriptors()) {
      TableName name = table.getTableName();
      tables.put(name.getNameAsString(), describe(table, owners.get(name.getNamespaceAsString())));
    }
    return tables;
  }

  private static Object describe(TableDescriptor table, String namespaceOwner) {
    List<Object> columns = new ArrayList<>();
    for (ColumnFamilyDescriptor family : table.getColumnFamilies()) {
      columns.add(object("name", family.getNameAsString(),
          "description", Bytes.toString(family.getValue(Bytes.toBytes(DESCRIPTION)))));
    }
    String owner = isBlank(table.getValue(OWNER)) ? namespaceOwner : table.getValue(OWNER);
    return object("name", table.getTableName().getNameAsString(), "platform", Api.PLATFORM, "columns", columns,
        "description", table.getValue(DESCRIPTION), "owners", isBlank(owner) ? emptyList() : singletonList(owner(owner)));
  }

  /** HBase writes a group as "@name". */
  private static Object owner(String name) {
    return name.startsWith("@") ? object("name", name.substring(1), "team", true) : object("name", name);
  }

  private static boolean isBlank(String text) {
    return text == null || text.trim().isEmpty();
  }

  private Map<String, String> fingerprints(String collector) throws IOException {
    Map<String, String> fingerprints = new HashMap<>();
    for (String after = null; ; ) {
      JsonObject found = api.call(FINGERPRINTS, object("source", api.source, "name", collector, "after", after));
      if (found == null) {
        return fingerprints;
      }
      JsonObject page = found.getAsJsonObject("fingerprints");
      for (JsonElement node : page.getAsJsonArray("nodes")) {
        JsonObject fingerprint = node.getAsJsonObject();
        fingerprints.put(fingerprint.get("name").getAsString(), fingerprint.get("description").getAsString());
      }
      if (!page.getAsJsonObject("pageInfo").get("hasNextPage").getAsBoolean()) {
        return fingerprints;
      }
      after = page.getAsJsonObject("pageInfo").get("endCursor").getAsString();
    }
  }

  /** A table that is refused counts as held, so it is tried again only when it changes or the trust runs out. */
  private void collect(String collector, String field, List<Object> items) throws IOException {
    for (List<Object> some : Iterables.partition(items, BATCH_SIZE)) {
      JsonObject answer = api.call(COLLECT, object("input", object("source", api.source, "collector", collector, field, some)));
      answer.getAsJsonArray("failures").forEach(failure -> LOG.warn("Headwater refused a table: {}", failure));
    }
  }
}
