package headwater.hbase;

import static headwater.hbase.Api.object;
import static java.util.Collections.singletonList;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.hbase.thirdparty.com.google.common.collect.Iterables;
import org.apache.hbase.thirdparty.com.google.gson.JsonArray;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;

/**
 * The cluster's feed of usage in Headwater. Its positions are how region servers tell the master what they vouch for:
 * under each one's host and port is a period of which it has delivered every access.
 */
final class Feed {
  private static final String NAME = "hbase";
  private static final int MAX_KEYS = 1000;
  private static final String RECORD =
      "mutation ($input: RecordUsageInput!) { recordUsage(input: $input) { rejectedAccesses { reason } } }";
  private static final String POSITIONS =
      "query ($source: String!, $name: String!, $keys: [String!]!) {"
      + " feed(source: $source, name: $name) { positions(keys: $keys) } }";

  private final Api api;

  Feed(Api api) {
    this.api = api;
  }

  /** Records counts, once for each id, and returns those that were rejected. */
  JsonArray count(UUID id, List<Map<String, Object>> accesses) throws IOException {
    return record(object("id", id.toString(), "accesses", accesses)).getAsJsonArray("rejectedAccesses");
  }

  /** Says that every access to the cluster in a period has been recorded. Saying so twice changes nothing. */
  void cover(Period period) throws IOException {
    record(object("id", UUID.randomUUID().toString(), "covers", singletonList(period.input())));
  }

  /** Replaces what a region server vouches for. An earlier call that arrives late cannot undo this. */
  void vouch(String server, Period period) throws IOException {
    String before = positions(singletonList(server)).get(server);
    record(object("moves", singletonList(object("key", server, "from", before, "to", period.toString()))));
  }

  /** Returns what each region server vouches for. */
  Map<String, Period> vouched(Collection<String> servers) throws IOException {
    Map<String, Period> periods = new HashMap<>();
    for (List<String> some : Iterables.partition(servers, MAX_KEYS)) {
      positions(some).forEach((server, position) -> periods.put(server, Period.parse(position)));
    }
    return periods;
  }

  private Map<String, String> positions(List<String> keys) throws IOException {
    JsonObject feed = api.call(POSITIONS, object("source", api.source, "name", NAME, "keys", new ArrayList<>(keys)));
    Map<String, String> positions = new HashMap<>();
    for (int i = 0; i < keys.size(); i++) {
      positions.put(keys.get(i), feed == null ? "" : feed.getAsJsonArray("positions").get(i).getAsString());
    }
    return positions;
  }

  private JsonObject record(Map<String, Object> input) throws IOException {
    input.putAll(object("source", api.source, "feed", NAME, "platform", Api.PLATFORM));
    return api.call(RECORD, object("input", input));
  }
}
