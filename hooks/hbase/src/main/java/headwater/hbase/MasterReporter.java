package headwater.hbase;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.ClusterMetrics;
import org.apache.hadoop.hbase.ClusterMetrics.Option;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Admin;
import org.apache.hadoop.hbase.client.Connection;

/** What the active master tells Headwater: the tables, their truncations, and when the whole cluster was counted. */
final class MasterReporter {
  private static final int MAX_TRUNCATIONS = 10_000;

  final Worker worker;
  private final Connection hbase;
  private final Feed feed;
  private final Tables tables;
  private final Tally truncations = new Tally(MAX_TRUNCATIONS);
  private final Coverage coverage = new Coverage();
  private final AtomicLong clearings = new AtomicLong();

  MasterReporter(Settings settings, Connection hbase) {
    Api api = new Api(settings);
    this.hbase = hbase;
    feed = new Feed(api);
    tables = new Tables(api);
    worker = new Worker("headwater-master", settings.interval)
        .step("report tables to Headwater", this::reportTables)
        .step("report truncations to Headwater", new Outbox(truncations, feed)::flush)
        .step("report coverage to Headwater", this::reportCoverage);
  }

  void truncating(TableName table) {
    tables.truncating.add(table);
  }

  void truncated(TableName table, String user) {
    if (!table.isSystemTable()) {
      truncations.count(Access.write(System.currentTimeMillis(), table.getNameAsString(), user));
    }
    settled(table);
  }

  /** A table is no longer being truncated, if it was. */
  void settled(TableName table) {
    tables.truncating.remove(table);
    worker.wake();
  }

  void clearingDeadServers() {
    clearings.incrementAndGet();
  }

  private void reportTables() throws IOException {
    try (Admin admin = hbase.getAdmin()) {
      tables.report(admin, admin.getClusterMetrics(EnumSet.of(Option.CLUSTER_ID)).getClusterId());
    }
  }

  private void reportCoverage() throws IOException {
    long before = System.currentTimeMillis();
    ClusterMetrics cluster;
    try (Admin admin = hbase.getAdmin()) {
      cluster = admin.getClusterMetrics(EnumSet.of(Option.SERVERS_NAME, Option.DEAD_SERVERS));
    }
    Set<ServerName> live = new HashSet<>(cluster.getServersName());
    // A server that came and went between two looks shows among the dead, unless that list was cleared.
    Object membership = Arrays.asList(live, new HashSet<>(cluster.getDeadServerNames()), clearings.get());
    coverage.observe(new Period(before, System.currentTimeMillis()),
        live.stream().map(ServerReporter::key).collect(toSet()), membership);
    coverage.claim(feed.vouched(coverage.awaited()), feed::cover);
  }
}
