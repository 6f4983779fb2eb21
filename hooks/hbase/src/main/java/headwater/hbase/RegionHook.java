package headwater.hbase;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hbase.Cell;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.Append;
import org.apache.hadoop.hbase.client.CheckAndMutate;
import org.apache.hadoop.hbase.client.CheckAndMutateResult;
import org.apache.hadoop.hbase.client.Delete;
import org.apache.hadoop.hbase.client.Durability;
import org.apache.hadoop.hbase.client.Get;
import org.apache.hadoop.hbase.client.Increment;
import org.apache.hadoop.hbase.client.Put;
import org.apache.hadoop.hbase.client.Result;
import org.apache.hadoop.hbase.client.Scan;
import org.apache.hadoop.hbase.coprocessor.EndpointObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionObserver;
import org.apache.hadoop.hbase.regionserver.RegionScanner;
import org.apache.hadoop.hbase.security.User;
import org.apache.hadoop.hbase.util.Bytes;
import org.apache.hadoop.hbase.util.Pair;
import org.apache.hadoop.hbase.wal.WALEdit;

/**
 * For hbase.coprocessor.region.classes. It counts a region's reads and writes once they have passed HBase's access checks,
 * and changes none of them. What it fails to count is noted as lost.
 */
public final class RegionHook implements RegionCoprocessor, RegionObserver, EndpointObserver {
  private Tally tally;
  /** Null for HBase's own tables, and if the hook could not start. */
  private String table;

  @Override
  @SuppressWarnings("rawtypes")
  public void start(CoprocessorEnvironment environment) {
    try {
      RegionCoprocessorEnvironment region = (RegionCoprocessorEnvironment) environment;
      TableName name = region.getRegionInfo().getTable();
      tally = Tally.of(region.getServerName());
      table = name.isSystemTable() ? null : name.getNameAsString();
    } catch (Throwable t) {
      // So it is outside a region server, as when a snapshot is scanned. Inside one, isCounting gives it away.
      table = null;
    }
  }

  boolean isCounting() {
    return table != null;
  }

  @Override
  public Optional<RegionObserver> getRegionObserver() {
    return isCounting() ? Optional.of(this) : Optional.empty();
  }

  @Override
  public Optional<EndpointObserver> getEndpointObserver() {
    return isCounting() ? Optional.of(this) : Optional.empty();
  }

  @Override
  public void postGetOp(ObserverContext<RegionCoprocessorEnvironment> context, Get get, List<Cell> result) {
    read(context, get.getFamilyMap());
  }

  @Override
  public RegionScanner postScannerOpen(ObserverContext<RegionCoprocessorEnvironment> context, Scan scan,
      RegionScanner scanner) {
    read(context, scan.getFamilyMap());
    return scanner;
  }

  /** An endpoint, such as an aggregation, reads past the other hooks. */
  @Override
  public void postEndpointInvocation(ObserverContext<RegionCoprocessorEnvironment> context,
      com.google.protobuf.Service service, String method, com.google.protobuf.Message request,
      com.google.protobuf.Message.Builder response) {
    read(context, null);
  }

  /** This is the check. Its mutation, if it is made, comes to that one's own hook. */
  @Override
  public CheckAndMutateResult postCheckAndMutate(ObserverContext<RegionCoprocessorEnvironment> context,
      CheckAndMutate check, CheckAndMutateResult result) {
    read(context, null);
    return result;
  }

  @Override
  public void postPut(ObserverContext<RegionCoprocessorEnvironment> context, Put put, WALEdit edit, Durability durability) {
    write(context);
  }

  @Override
  public void postDelete(ObserverContext<RegionCoprocessorEnvironment> context, Delete delete, WALEdit edit,
      Durability durability) {
    write(context);
  }

  @Override
  public Result postIncrement(ObserverContext<RegionCoprocessorEnvironment> context, Increment increment, Result result) {
    read(context, increment.getFamilyCellMap());
    write(context);
    return result;
  }

  @Override
  public Result postAppend(ObserverContext<RegionCoprocessorEnvironment> context, Append append, Result result) {
    read(context, append.getFamilyCellMap());
    write(context);
    return result;
  }

  @Override
  public void postBulkLoadHFile(ObserverContext<RegionCoprocessorEnvironment> context, List<Pair<byte[], String>> staged,
      Map<byte[], List<Path>> loaded) {
    if (loaded != null) {
      write(context);
    }
  }

  /** By now HBase has filled in all families for a read that named none. */
  private void read(ObserverContext<?> context, Map<byte[], ?> families) {
    try {
      tally.count(Access.read(System.currentTimeMillis(), table, user(context), names(families)));
    } catch (Throwable t) {
      tally.noteLoss();
    }
  }

  private void write(ObserverContext<?> context) {
    try {
      tally.count(Access.write(System.currentTimeMillis(), table, user(context)));
    } catch (Throwable t) {
      tally.noteLoss();
    }
  }

  private static String user(ObserverContext<?> context) {
    return context.getCaller().map(User::getShortName).orElse(null);
  }

  private static List<String> names(Map<byte[], ?> families) {
    if (families == null || families.isEmpty()) {
      return null;
    }
    List<String> names = new ArrayList<>(families.size());
    for (byte[] family : families.keySet()) {
      names.add(Bytes.toString(family));
    }
    return names;
  }
}
