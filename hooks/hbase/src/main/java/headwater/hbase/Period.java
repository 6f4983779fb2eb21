package headwater.hbase;

import java.time.Instant;
import java.util.Map;

/** A span of time, in milliseconds. */
final class Period {
  static final Period NONE = new Period(0, 0);

  final long from;
  final long to;

  Period(long from, long to) {
    this.from = from;
    this.to = to;
  }

  /** The inverse of {@link #toString}. Any other text is no time at all. */
  static Period parse(String text) {
    if (!text.matches("\\d{1,18}-\\d{1,18}")) {
      return NONE;
    }
    String[] ends = text.split("-");
    return new Period(Long.parseLong(ends[0]), Long.parseLong(ends[1]));
  }

  boolean isEmpty() {
    return to <= from;
  }

  Period intersect(Period other) {
    return new Period(Math.max(from, other.from), Math.min(to, other.to));
  }

  /** Returns it as the API's PeriodInput. */
  Map<String, Object> input() {
    return Api.object("from", Instant.ofEpochMilli(from).toString(), "to", Instant.ofEpochMilli(to).toString());
  }

  @Override
  public String toString() {
    return from + "-" + to;
  }
}
