package headwater.hbase;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.hbase.CoprocessorEnvironment;
import org.apache.hadoop.hbase.coprocessor.RegionServerCoprocessor;
import org.apache.hadoop.hbase.coprocessor.RegionServerCoprocessorEnvironment;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** For hbase.coprocessor.regionserver.classes. It sends what each {@link RegionHook} of its server counts. */
public final class RegionServerHook implements RegionServerCoprocessor {
  private static final Logger LOG = LoggerFactory.getLogger(RegionServerHook.class);
  /** When HBase reloads its configuration, it may start a second hook without stopping the first. */
  private static final Map<Tally, Worker> RUNNING = new ConcurrentHashMap<>();

  @Override
  @SuppressWarnings("rawtypes")
  public void start(CoprocessorEnvironment environment) {
    try {
      RegionServerCoprocessorEnvironment server = (RegionServerCoprocessorEnvironment) environment;
      Settings settings = new Settings(server.getConfiguration());
      RUNNING.computeIfAbsent(Tally.of(server.getServerName()), tally -> new Worker("headwater-usage", settings.interval)
          .step("report usage to Headwater", new ServerReporter(settings, tally, server))
          .start());
    } catch (Throwable t) {
      LOG.error("This region server will report nothing to Headwater", t);
    }
  }

  @Override
  @SuppressWarnings("rawtypes")
  public void stop(CoprocessorEnvironment environment) {
    try {
      Worker worker = RUNNING.remove(Tally.of(((RegionServerCoprocessorEnvironment) environment).getServerName()));
      if (worker != null) {
        worker.stop();
      }
    } catch (Throwable t) {
      LOG.warn("The last counts may not reach Headwater", t);
    }
  }
}
