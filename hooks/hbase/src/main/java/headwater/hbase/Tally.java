package headwater.hbase;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hbase.ServerName;

/**
 * Counts accesses in bounded memory. Any thread may count, and one may drain. Each count is either drained exactly once,
 * or noted as lost. Only the first count of an access after a drain takes a lock, that of one bin of the map.
 */
final class Tally {
  private static final int CAPACITY = 50_000;
  /** Put into a counter that has been drained. It stays negative whatever is added. */
  private static final long DRAINED = Long.MIN_VALUE;
  /** HBase gives the coprocessors of a server and of its regions nothing to share. */
  private static final Map<String, Tally> OF_SERVER = new ConcurrentHashMap<>();

  private final ConcurrentHashMap<Access, AtomicLong> counters = new ConcurrentHashMap<>();
  private final AtomicLong lostAt = new AtomicLong();
  private final int capacity;

  Tally(int capacity) {
    this.capacity = capacity;
  }

  static Tally of(ServerName server) {
    // The host is left out, as the master may rename a server after that server's own coprocessors have started.
    return OF_SERVER.computeIfAbsent(server.getPort() + "," + server.getStartcode(), name -> new Tally(CAPACITY));
  }

  void count(Access access) {
    while (true) {
      AtomicLong counter = counters.get(access);
      if (counter == null) {
        if (counters.size() >= capacity) {
          noteLoss();
          return;
        }
        counter = counters.computeIfAbsent(access, first -> new AtomicLong());
      }
      if (counter.getAndIncrement() >= 0) {
        return;
      }
    }
  }

  /** Takes out all that was counted before the call, and perhaps more. */
  Map<Access, Long> drain() {
    Map<Access, Long> counts = new HashMap<>();
    for (Access access : counters.keySet().toArray(new Access[0])) {
      long count = counters.remove(access).getAndSet(DRAINED);
      if (count > 0) {
        counts.put(access, count);
      }
    }
    return counts;
  }

  /** Says that some access up to now will never reach Headwater. */
  void noteLoss() {
    lostAt.accumulateAndGet(System.currentTimeMillis(), Math::max);
  }

  /** Returns the time of the last loss in milliseconds, or 0. */
  long lostAt() {
    return lostAt.get();
  }
}
