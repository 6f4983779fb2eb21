package headwater.hbase;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * Works out, on the master, when the whole cluster was counted. Headwater takes a covered period to hold for every table,
 * so no region server can claim one alone. A period is covered if no server joined or left in it, and each vouches for it.
 */
final class Coverage {
  /** A stretch with a server that died is never finished, and gives way to later ones. */
  private static final int MAX_STRETCHES = 32;

  /** Where covered periods go. */
  interface Sink {
    void cover(Period period) throws IOException;
  }

  /** A time between two looks that found the same cluster, less its start as far as that is settled. */
  private static final class Stretch {
    final Set<String> servers;
    final Object membership;
    Period open;

    Stretch(Set<String> servers, Object membership, long at) {
      this.servers = servers;
      this.membership = membership;
      this.open = new Period(at, at);
    }
  }

  private final Deque<Stretch> stretches = new ArrayDeque<>();

  /**
   * Notes one look at the cluster.
   *
   * @param look from before it was taken until after
   * @param servers the live region servers
   * @param membership differs from that of the last look if any server has joined or left since
   */
  void observe(Period look, Set<String> servers, Object membership) {
    Stretch last = stretches.peekLast();
    if (last != null && last.membership.equals(membership)) {
      last.open = new Period(last.open.from, look.from);
      return;
    }
    stretches.removeIf(stretch -> stretch.open.isEmpty());
    if (stretches.size() == MAX_STRETCHES) {
      stretches.removeFirst();
    }
    stretches.add(new Stretch(servers, membership, look.to));
  }

  /** Returns the servers whose word is still needed. */
  Set<String> awaited() {
    Set<String> servers = new HashSet<>();
    stretches.stream().filter(stretch -> !stretch.open.isEmpty()).forEach(stretch -> servers.addAll(stretch.servers));
    return servers;
  }

  /** Hands the sink what is newly covered. If that throws, the next call offers it again. */
  void claim(Map<String, Period> vouched, Sink sink) throws IOException {
    for (Stretch stretch : stretches) {
      Period covered = stretch.servers.isEmpty() ? Period.NONE : stretch.open;
      for (String server : stretch.servers) {
        covered = covered.intersect(vouched.getOrDefault(server, Period.NONE));
      }
      if (!covered.isEmpty()) {
        sink.cover(covered);
        stretch.open = new Period(covered.to, stretch.open.to);
      }
    }
  }
}
