package headwater.hbase;

import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.hadoop.hbase.ServerName;
import org.junit.jupiter.api.Test;

class TallyTest {
  private static Access by(String user) {
    return Access.write(1, "orders", user);
  }

  private static long drain(Tally tally) {
    return tally.drain().values().stream().mapToLong(Long::longValue).sum();
  }

  @Test
  void drainsEachCountOnceWhileOthersCount() {
    Tally tally = new Tally(100);
    Runnable count = () -> {
      for (int i = 0; i < 250_000; i++) {
        tally.count(by(i % 2 == 0 ? "etl" : "bi"));
      }
    };
    CompletableFuture<Void> counted = CompletableFuture.allOf(Stream.generate(
        () -> CompletableFuture.runAsync(count, task -> new Thread(task).start())).limit(4).toArray(CompletableFuture[]::new));
    long total = 0;
    while (!counted.isDone()) {
      total += drain(tally);
    }
    assertEquals(1_000_000, total + drain(tally));
    assertEquals(0, tally.lostAt());
  }

  @Test
  void notesWhatItHasNoRoomFor() {
    Tally tally = new Tally(1);
    tally.count(by("etl"));
    tally.count(by("etl"));
    assertEquals(0, tally.lostAt());

    tally.count(by("bi"));
    assertTrue(tally.lostAt() > 0);
    assertEquals(singletonMap(by("etl"), 2L), tally.drain());

    tally.count(by("bi"));
    assertEquals(singletonMap(by("bi"), 1L), tally.drain());
  }

  @Test
  void holds50000CountersOfAServer() {
    Tally tally = Tally.of(ServerName.valueOf("full", 1, 1));
    for (int i = 0; i < 50_000; i++) {
      tally.count(by("user" + i));
    }
    assertEquals(0, tally.lostAt());

    tally.count(by("late"));
    assertTrue(tally.lostAt() > 0);
    assertEquals(50_000, drain(tally));
  }

  @Test
  void keepsDaysApart() {
    Tally tally = new Tally(100);
    for (long millis : new long[] {0, 86_399_999, 86_400_000}) {
      tally.count(Access.write(millis, "orders", "etl"));
    }
    assertEquals(2, tally.drain().get(by("etl")));
  }

  @Test
  void countsAnUnstorableUserAsUnnamed() {
    for (String user : new String[] {" ", "a\0b", new String(new char[2000]).replace('\0', 'x')}) {
      assertNull(by(user).input(1).get("user"));
    }
  }
}
