package dev.redoubt.server.disk;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReplacedDataTest {
  @TempDir Path dir;

  @Test
  void onlyAFillingDiskLosesAnyAndNeverTheNewestOrLargest() throws IOException {
    Path largest = aside("1-replaced-dump.rdb", 300_000);
    Path old = aside("2-replaced-dump.rdb", 100_000);
    Path later = aside("3-replaced-dump.rdb", 100_000);
    Path used = aside("4-replaced-dump.rdb", 1);
    Files.createFile(used.resolve("dump.rdb.lock"));
    Path anothers = aside("5-replaced-other.rdb", 1);
    Path restored = aside("6", 1);
    Path newest = aside("7-replaced-dump.rdb", 1);

    thinOutWithFree(1_000_000);
    assertThat(old).exists();
    thinOutWithFree(480_000);
    assertThat(old).doesNotExist();
    assertThat(later).exists();
    thinOutWithFree(0);
    assertThat(dir.toFile().listFiles())
        .extracting(File::toPath)
        .containsExactlyInAnyOrder(largest, used, anothers, restored, newest);
  }

  private Path aside(String ending, int bytes) throws IOException {
    Path folder = Files.createDirectory(dir.resolve("aside-20300101-000000.00" + ending));
    Files.write(folder.resolve("dump.rdb"), new byte[bytes]);
    return folder;
  }

  private void thinOutWithFree(long bytes) throws IOException {
    Drive drive =
        new Drive() {
          @Override
          public long freeBytes(Path folder) {
            return bytes;
          }
        };
    new ReplacedData(drive, dir.resolve("dump.rdb")).thinOut();
  }
}
