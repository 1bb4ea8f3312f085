package dev.redoubt.server.disk;

import static dev.redoubt.server.disk.Folders.resp;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LogReaderTest {
  private static final List<String> UNITS =
      List.of(
          resp("SELECT 0"),
          "#TS:1700000000\r\n",
          resp("SET key " + "v".repeat(120)),
          resp("MULTI", "INCR a", "SET zeros \0\0", "exec"),
          resp("SET empty "),
          resp("DEL a"));
  private static final String LOG = String.join("", UNITS);

  @TempDir Path dir;

  @Test
  void cutAtAnyByteItReadsAsAPrefixEvenIfZerosFollow() throws IOException {
    for (int cut = 0; cut <= LOG.length(); cut++) {
      int whole = 0;
      for (int i = 0; i < UNITS.size() && whole + UNITS.get(i).length() <= cut; i++) {
        whole += UNITS.get(i).length();
      }
      assertThat(end(LOG.substring(0, cut)))
          .isEqualTo(
              cut == whole ? new LogReader.End(cut) : new LogReader.TornTail(whole, cut - whole));
      assertThat(end(LOG.substring(0, cut) + "\0".repeat(300)))
          .isEqualTo(new LogReader.TornTail(whole, cut + 300 - whole));
    }
  }

  @Test
  void damageBeforeGoodCommandsIsNeverTakenForATail() throws IOException {
    int offset = UNITS.get(0).length() + UNITS.get(1).length();
    for (String wrong : List.of("$920", "$121", "$119", "$-20", "\0\0\0\0", "$99999999999")) {
      assertThat(end(LOG.replace("$120", wrong)))
          .as(wrong)
          .isInstanceOfSatisfying(
              LogReader.Damage.class, damage -> assertThat(damage.offset()).isEqualTo(offset));
    }
    assertThat(end(resp("EXEC", "DEL a"))).isInstanceOf(LogReader.Damage.class);
    assertThat(end(resp("MULTI", "MULTI", "EXEC"))).isInstanceOf(LogReader.Damage.class);
  }

  @Test
  void aManifestSurvivesOddNamesAndRefusesPathsAndNewerVersions() throws IOException {
    var parts = List.of(new Manifest.Part("my \"log\" é.1.base.rdb", 1, Manifest.Kind.BASE));
    Manifest manifest = new Manifest(parts, Set.of("9-1f"));
    assertThat(read("\uFEFF" + manifest.render().replace("\n", "\r\n\r\n"))).isEqualTo(manifest);
    assertThat(read("file a seq 2 type i startoffset 1\n").seen()).isNull();
    assertThatThrownBy(() -> read("file ../a seq 1 type b")).hasMessageStartingWith("line 1");
    assertThatThrownBy(() -> read("# redoubt 2\nfile a seq 1 type b"))
        .hasMessageContaining("version");
  }

  private Manifest read(String text) throws IOException {
    return Manifest.read(Files.writeString(dir.resolve("manifest"), text));
  }

  private LogReader.Piece end(String log) throws IOException {
    try (var reader = new LogReader(Files.writeString(dir.resolve("log"), log), 0)) {
      LogReader.Piece piece;
      do {
        piece = reader.next(100);
      } while (piece instanceof LogReader.Units || piece instanceof LogReader.Annotation);
      return piece;
    }
  }
}
