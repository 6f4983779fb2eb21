package headwater.hbase;

import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.time.Duration;
import org.apache.hadoop.conf.Configuration;

/** The properties of hbase-site.xml that start with "headwater.". */
final class Settings {
  final URL endpoint;
  final String source;
  final Duration interval;
  final Duration timeout;
  private final String tokenFile;

  Settings(Configuration conf) throws IOException {
    String url = required(conf, "headwater.url");
    if (!url.matches("https?://[^@\\s]+")) {
      throw new IOException("headwater.url must look like http://headwater:8080");
    }
    endpoint = URI.create(url.replaceAll("/+$", "") + "/graphql").toURL();
    source = required(conf, "headwater.source");
    interval = seconds(conf, "headwater.interval.seconds", 60);
    timeout = seconds(conf, "headwater.timeout.seconds", 30);
    tokenFile = conf.getTrimmed("headwater.token.file", "");
  }

  /** Reads the token anew, so that it can be replaced without a restart. No error quotes it. */
  String token() throws IOException {
    String token = tokenFile.isEmpty()
        ? System.getenv().getOrDefault("HEADWATER_TOKEN", "")
        : new String(Files.readAllBytes(Paths.get(tokenFile)), StandardCharsets.UTF_8);
    // Java's own error for a bad header would show the header.
    if (!token.trim().matches("\\p{Print}+")) {
      throw new IOException("headwater.token.file, or else HEADWATER_TOKEN, must give a token on one line");
    }
    return token.trim();
  }

  private static String required(Configuration conf, String name) throws IOException {
    String value = conf.getTrimmed(name, "");
    if (value.isEmpty()) {
      throw new IOException(name + " is not set");
    }
    return value;
  }

  private static Duration seconds(Configuration conf, String name, int usual) throws IOException {
    String value = conf.getTrimmed(name, String.valueOf(usual));
    if (!value.matches("[1-9]\\d{0,3}")) {
      throw new IOException(name + " must be a number from 1 to 9999");
    }
    return Duration.ofSeconds(Integer.parseInt(value));
  }
}
