package headwater.hbase;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CoverageTest {
  private final Coverage coverage = new Coverage();
  private final Map<String, Period> vouched = new HashMap<>();

  private void look(long at, String dead, String... live) {
    coverage.observe(new Period(at, at), new HashSet<>(Arrays.asList(live)), dead + Arrays.asList(live));
  }

  private void vouch(String server, String period) {
    vouched.put(server, Period.parse(period));
  }

  private String claim() throws IOException {
    List<Period> covered = new ArrayList<>();
    coverage.claim(vouched, covered::add);
    return covered.toString();
  }

  @Test
  void waitsForTheSlowestServer() throws IOException {
    look(10, "", "a", "b");
    look(50, "", "a", "b");
    vouch("a", "0-60");
    assertEquals("[]", claim());
    vouch("b", "0-30");
    assertEquals("[10-30]", claim());
    assertEquals("[]", claim());
    vouch("b", "0-70");
    assertEquals("[30-50]", claim());
  }

  @Test
  void leavesOutWhatCameBeforeALoss() throws IOException {
    look(10, "", "a");
    look(50, "", "a");
    vouch("a", "40-60");
    assertEquals("[40-50]", claim());
  }

  @Test
  void leavesOutTheTimeInWhichAServerCameAndWent() throws IOException {
    look(10, "", "a");
    look(20, "", "a");
    look(30, "b", "a");
    look(40, "b", "a");
    vouch("a", "0-60");
    assertEquals("[10-20, 30-40]", claim());
  }

  @Test
  void endsAtTheLastWordOfAServerThatDied() throws IOException {
    look(10, "", "a", "b");
    look(30, "", "a", "b");
    look(40, "b", "a");
    look(50, "b", "a");
    vouch("a", "0-60");
    vouch("b", "0-15");
    assertEquals("[10-15, 40-50]", claim());
  }

  @Test
  void claimsNothingWithoutServers() throws IOException {
    look(10, "");
    look(20, "");
    assertEquals("[]", claim());
  }

  @Test
  void offersAgainWhatWasNotDelivered() throws IOException {
    look(10, "", "a");
    look(20, "", "a");
    vouch("a", "0-60");
    assertThrows(IOException.class, () -> coverage.claim(vouched, period -> {
      throw new IOException("down");
    }));
    assertEquals("[10-20]", claim());
  }

  @Test
  void forgetsTheOldestStretches() {
    for (int i = 0; i < 1000; i++) {
      look(2 * i, "", "server" + i);
      look(2 * i + 1, "", "server" + i);
    }
    assertEquals(32, coverage.awaited().size());
  }
}
