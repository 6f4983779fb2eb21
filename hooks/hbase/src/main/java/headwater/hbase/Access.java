package headwater.hbase;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;

/** What is counted: one user's reads of some column families of a table on one day, or their writes to it. */
final class Access {
  private static final long DAY_MILLIS = TimeUnit.DAYS.toMillis(1);
  /** In characters, of which Headwater's limit on a name holds at least this many. */
  private static final int MAX_USER = 256;

  private final long day;
  private final String table;
  private final String user;
  private final List<String> families;
  private final boolean write;

  private Access(long millis, String table, String user, List<String> families, boolean write) {
    this.day = millis / DAY_MILLIS;
    this.table = table;
    // Without Kerberos a client names itself. A name that Headwater would refuse must not cost the count.
    this.user = user == null || user.length() > MAX_USER || user.trim().isEmpty() || user.indexOf(0) >= 0 ? null : user;
    this.families = families;
    this.write = write;
  }

  /** The user and the families are null if they are unknown. */
  static Access read(long millis, String table, String user, List<String> families) {
    return new Access(millis, table, user, families, false);
  }

  static Access write(long millis, String table, String user) {
    return new Access(millis, table, user, null, true);
  }

  /** Returns it as the API's AccessInput. */
  Map<String, Object> input(long count) {
    return Api.object("at", Instant.ofEpochMilli(day * DAY_MILLIS).toString(), "dataset", table, "user", user,
        "columns", families, write ? "writes" : "reads", count);
  }

  @Override
  public boolean equals(Object other) {
    if (!(other instanceof Access)) {
      return false;
    }
    Access that = (Access) other;
    return day == that.day && write == that.write && table.equals(that.table) && Objects.equals(user, that.user)
        && Objects.equals(families, that.families);
  }

  @Override
  public int hashCode() {
    return Objects.hash(day, table, user, families, write);
  }
}
