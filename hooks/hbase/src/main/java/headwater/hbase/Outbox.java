package headwater.hbase;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import org.apache.hbase.thirdparty.com.google.common.collect.Lists;
import org.apache.hbase.thirdparty.com.google.gson.JsonArray;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a tally's counts to the feed. A batch keeps its id until it is acknowledged, so it counts once. The tally is
 * drained only when no batch is waiting, so an outage adds to its counters and not to a queue.
 */
final class Outbox {
  private static final Logger LOG = LoggerFactory.getLogger(Outbox.class);
  private static final int BATCH_SIZE = 1000;

  private static final class Batch {
    final UUID id = UUID.randomUUID();
    final List<Map<String, Object>> accesses;

    Batch(List<Map<String, Object>> accesses) {
      this.accesses = accesses;
    }
  }

  private final Tally tally;
  private final Feed feed;
  private final Queue<Batch> waiting = new ArrayDeque<>();

  Outbox(Tally tally, Feed feed) {
    this.tally = tally;
    this.feed = feed;
  }

  /** If this returns, all that was counted before the call is in Headwater, or noted in the tally as lost. */
  void flush() throws IOException {
    send();
    try {
      List<Map<String, Object>> accesses = new ArrayList<>();
      tally.drain().forEach((access, count) -> accesses.add(access.input(count)));
      Lists.partition(accesses, BATCH_SIZE).forEach(some -> waiting.add(new Batch(some)));
    } catch (RuntimeException | Error e) {
      tally.noteLoss();
      throw e;
    }
    send();
  }

  private void send() throws IOException {
    for (Batch batch; (batch = waiting.peek()) != null; waiting.remove()) {
      try {
        JsonArray rejected = feed.count(batch.id, batch.accesses);
        if (rejected.size() > 0) {
          lose(rejected.get(0).toString());
        }
      } catch (Api.Refusal e) {
        lose(e.getMessage());
      }
    }
  }

  private void lose(String reason) {
    tally.noteLoss();
    LOG.warn("Headwater refused some counts: {}", reason);
  }
}
