package headwater.hbase;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.conf.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
  private static Settings with(String name, String value) throws IOException {
    Configuration conf = new Configuration(false);
    conf.set("headwater.url", "http://headwater:8080/");
    conf.set("headwater.source", "profiles");
    conf.set(name, value);
    return new Settings(conf);
  }

  @ParameterizedTest
  @CsvSource({
    "headwater.url, headwater:8080", "headwater.url, http://me:hunter2@headwater", "headwater.source, ''",
    "headwater.interval.seconds, 0", "headwater.timeout.seconds, 1m",
  })
  void namesABadSetting(String name, String value) {
    String message = assertThrows(IOException.class, () -> with(name, value)).getMessage();
    assertTrue(message.startsWith(name), message);
    assertFalse(message.contains("hunter2"));
  }

  @Test
  void readsTheTokenAnewAndNeverQuotesIt(@TempDir Path folder) throws IOException {
    Path file = Files.write(folder.resolve("token"), "first\n".getBytes(UTF_8));
    Settings settings = with("headwater.token.file", file.toString());
    assertEquals("first", settings.token());

    Files.write(file, "hunter2\nhunter2\n".getBytes(UTF_8));
    assertFalse(assertThrows(IOException.class, settings::token).toString().contains("hunter2"));
  }
}
