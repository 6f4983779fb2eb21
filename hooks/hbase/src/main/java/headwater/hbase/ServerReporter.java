package headwater.hbase;

import static org.apache.hadoop.hbase.coprocessor.CoprocessorHost.REGION_COPROCESSOR_CONF_KEY;

import java.io.IOException;
import org.apache.hadoop.hbase.ServerName;
import org.apache.hadoop.hbase.coprocessor.RegionServerCoprocessorEnvironment;
import org.apache.hadoop.hbase.regionserver.HRegion;
import org.apache.hadoop.hbase.regionserver.Region;

/** What a region server tells Headwater: its counts, and then the period for which they are complete. */
final class ServerReporter implements Worker.Step {
  private static final String HOOK = RegionHook.class.getName();
  private static final long NEVER = Long.MAX_VALUE;

  private final RegionServerCoprocessorEnvironment server;
  private final Tally tally;
  private final Feed feed;
  private final Outbox outbox;
  /** The first of the latest unbroken run of rounds that found every region counting. */
  private long countingSince = NEVER;

  ServerReporter(Settings settings, Tally tally, RegionServerCoprocessorEnvironment server) {
    this.server = server;
    this.tally = tally;
    feed = new Feed(new Api(settings));
    outbox = new Outbox(tally, feed);
  }

  /**
   * Leaves out the start code, so that restarts add no positions. Two servers never have one address at once, so whoever
   * vouches for a period under it had the address throughout.
   */
  static String key(ServerName server) {
    return server.getAddress().toString();
  }

  @Override
  public void run() throws IOException {
    long now = System.currentTimeMillis();
    countingSince = allRegionsCount() ? Math.min(countingSince, now) : NEVER;
    outbox.flush();
    if (countingSince == NEVER) {
      throw new IOException("not every region here has " + HOOK + ", so no period is covered");
    }
    feed.vouch(key(server.getServerName()), new Period(Math.max(countingSince, tally.lostAt() + 1), now));
  }

  /** A table's own configuration can override the server's, so the regions are asked as well. */
  private boolean allRegionsCount() {
    return server.getConfiguration().getTrimmedStringCollection(REGION_COPROCESSOR_CONF_KEY).contains(HOOK)
        && server.getOnlineRegions().getRegions().stream()
            .allMatch(region -> region.getRegionInfo().getTable().isSystemTable() || counts(region));
  }

  private static boolean counts(Region region) {
    RegionHook hook = ((HRegion) region).getCoprocessorHost().findCoprocessor(RegionHook.class);
    return hook != null && hook.isCounting();
  }
}
