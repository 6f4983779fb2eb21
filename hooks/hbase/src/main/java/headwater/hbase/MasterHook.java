package headwater.hbase;

import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.NamespaceDescriptor;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.TableName;
import org.apache.hadoop.hbase.client.RegionInfo;
import org.apache.hadoop.hbase.client.TableDescriptor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessor;
import org.apache.hadoop.hbase.coprocessor.MasterCoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.MasterObserver;
import org.apache.hadoop.hbase.coprocessor.ObserverContext;
import org.apache.hadoop.hbase.security.User;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For hbase.coprocessor.master.classes. It listens for completed actions, as HBase calls the plain "post" hooks of tables
 * when a procedure has only been submitted. A change that has no such hook, as a cloned snapshot, shows within an interval.
 */
public final class MasterHook implements MasterCoprocessor, MasterObserver {
  private static final Logger LOG = LoggerFactory.getLogger(MasterHook.class);
  /** When HBase reloads its configuration, it may start a second hook without stopping the first. */
  private static final Map<ServerName, MasterReporter> RUNNING = new ConcurrentHashMap<>();

  private volatile MasterReporter reporter;

  @Override
  public Optional<MasterObserver> getMasterObserver() {
    return Optional.of(this);
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void start(CoprocessorEnvironment environment) {
    try {
      MasterCoprocessorEnvironment master = (MasterCoprocessorEnvironment) environment;
      MasterReporter fresh = new MasterReporter(new Settings(master.getConfiguration()), master.getConnection());
      reporter = RUNNING.computeIfAbsent(master.getServerName(), name -> {
        fresh.worker.start();
        return fresh;
      });
    } catch (Throwable t) {
      LOG.error("This master will report nothing to Headwater", t);
    }
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void stop(CoprocessorEnvironment environment) {
    tell(running -> {
      RUNNING.values().remove(running);
      running.worker.stop();
    });
  }

  @Override
  public void postStartMaster(ObserverContext<MasterCoprocessorEnvironment> context) {
    wake();
  }

  @Override
  public void postCompletedCreateTableAction(ObserverContext<MasterCoprocessorEnvironment> context,
      TableDescriptor table, RegionInfo[] regions) {
    wake();
  }

  /** Adding, changing and deleting a column family all end here. */
  @Override
  public void postCompletedModifyTableAction(ObserverContext<MasterCoprocessorEnvironment> context,
      TableName table, TableDescriptor before, TableDescriptor after) {
    wake();
  }

  @Override
  public void postCompletedDeleteTableAction(ObserverContext<MasterCoprocessorEnvironment> context, TableName table) {
    tell(running -> running.settled(table));
  }

  @Override
  public void preTruncateTableAction(ObserverContext<MasterCoprocessorEnvironment> context, TableName table) {
    tell(running -> running.truncating(table));
  }

  @Override
  public void postCompletedTruncateTableAction(ObserverContext<MasterCoprocessorEnvironment> context, TableName table) {
    tell(running -> running.truncated(table, context.getCaller().map(User::getShortName).orElse(null)));
  }

  /**
   * Namespaces have no hook for a completed action, and this one may come before the change. Only an empty namespace is
   * created or deleted, which changes no table.
   */
  @Override
  public void postModifyNamespace(ObserverContext<MasterCoprocessorEnvironment> context,
      NamespaceDescriptor before, NamespaceDescriptor after) {
    tell(running -> running.worker.wakeRepeatedly());
  }

  @Override
  public void preClearDeadServers(ObserverContext<MasterCoprocessorEnvironment> context) {
    tell(MasterReporter::clearingDeadServers);
  }

  private void wake() {
    tell(running -> running.worker.wake());
  }

  private void tell(Consumer<MasterReporter> news) {
    try {
      if (reporter != null) {
        news.accept(reporter);
      }
    } catch (Throwable t) {
      LOG.warn("A change may reach Headwater late", t);
    }
  }
}
