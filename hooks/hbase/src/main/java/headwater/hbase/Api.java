package headwater.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.hbase.thirdparty.com.google.common.io.ByteStreams;
import org.apache.hbase.thirdparty.com.google.gson.Gson;
import org.apache.hbase.thirdparty.com.google.gson.JsonElement;
import org.apache.hbase.thirdparty.com.google.gson.JsonObject;
import org.apache.hbase.thirdparty.com.google.gson.JsonParseException;

/** Headwater's GraphQL API, for one source. */
final class Api {
  static final String PLATFORM = "hbase";
  static final Gson JSON = new Gson();

  private static final int MAX_ANSWER_BYTES = 8 << 20;
  private static final List<String> LASTING_CODES = Arrays.asList("INVALID", "LIMIT_EXCEEDED");

  /** Headwater stored nothing of a request, and would refuse it again. */
  static final class Refusal extends IOException {
    private static final long serialVersionUID = 1;

    Refusal(String message) {
      super(message);
    }
  }

  final String source;
  private final Settings settings;

  Api(Settings settings) {
    this.settings = settings;
    this.source = settings.source;
  }

  /** Returns a JSON object of alternating names and values. Null values are not sent. */
  static Map<String, Object> object(Object... pairs) {
    Map<String, Object> object = new LinkedHashMap<>();
    for (int i = 0; i < pairs.length; i += 2) {
      object.put((String) pairs[i], pairs[i + 1]);
    }
    return object;
  }

  /**
   * Runs an operation, and returns its one root field or null. After an exception other than a {@link Refusal}, it may
   * or may not have run.
   */
  JsonObject call(String operation, Map<String, Object> variables) throws IOException {
    HttpURLConnection connection = post(JSON.toJson(object("query", operation, "variables", variables)));
    int status = connection.getResponseCode();
    JsonObject answer = read(status < 400 ? connection.getInputStream() : connection.getErrorStream());
    if (answer.has("errors")) {
      JsonObject error = answer.getAsJsonArray("errors").get(0).getAsJsonObject();
      String code = error.getAsJsonObject("extensions").get("code").getAsString();
      String message = "Headwater answered " + code + ": " + error.get("message").getAsString();
      throw LASTING_CODES.contains(code) ? new Refusal(message) : new IOException(message);
    }
    if (!answer.has("data")) {
      throw new IOException("headwater.url answered with status " + status + ", and not as Headwater does");
    }
    JsonElement root = answer.getAsJsonObject("data").entrySet().iterator().next().getValue();
    return root.isJsonNull() ? null : root.getAsJsonObject();
  }

  private HttpURLConnection post(String body) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) settings.endpoint.openConnection();
    connection.setConnectTimeout((int) settings.timeout.toMillis());
    connection.setReadTimeout((int) settings.timeout.toMillis());
    connection.setInstanceFollowRedirects(false); // The token is for this address alone.
    connection.setRequestProperty("Authorization", "Bearer " + settings.token());
    connection.setRequestProperty("Content-Type", "application/json");
    connection.setRequestProperty("Accept", "application/json");
    connection.setDoOutput(true);
    try (OutputStream out = connection.getOutputStream()) {
      out.write(body.getBytes(UTF_8));
    }
    return connection;
  }

  /** Returns an empty object for a body that is not JSON, such as a proxy's error page. */
  private static JsonObject read(InputStream body) throws IOException {
    if (body == null) {
      return new JsonObject();
    }
    try (InputStreamReader text = new InputStreamReader(ByteStreams.limit(body, MAX_ANSWER_BYTES), UTF_8)) {
      JsonObject answer = JSON.fromJson(text, JsonObject.class);
      return answer == null ? new JsonObject() : answer;
    } catch (JsonParseException e) {
      return new JsonObject();
    }
  }
}
