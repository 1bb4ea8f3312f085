package dev.redoubt.server.disk;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.Slice;
import dev.redoubt.replication.group.LoadedLog;
import dev.redoubt.replication.log.Backlog;
import dev.redoubt.replication.log.ReplicationLog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlaceFinderTest {
  private static final Slice TEN_BYTES = Slice.constant("0123456789");

  private final ReplicationLog log = new ReplicationLog(new Backlog());
  private final PlaceFinder places = new PlaceFinder(log);

  @ParameterizedTest
  @CsvSource({
    "stopped, CLEANLY_STOPPED",
    "always, ALL_WRITTEN",
    "boot-earlier, DOUBTFUL",
    "no, DOUBTFUL"
  })
  void theLastMarkSaysWhetherTheLogIsComplete(String complete, LoadedLog expected) {
    places.see(mark(Mark.THIS_BOOT, 5));
    places.see(TEN_BYTES);
    assertThat(places.loadedLog()).isEqualTo(LoadedLog.ALL_WRITTEN);
    places.see(mark(complete, 15));
    assertThat(places.loadedLog()).isEqualTo(expected);
    assertThat(log.backlog().end()).isEqualTo(15);
  }

  @Test
  void aLogThatWasAddedToAfterItsStopHasNoPlace() {
    places.see(mark(Mark.STOPPED, 5));
    places.see(TEN_BYTES);
    assertThat(log.isActive()).isFalse();
    assertThat(places.loadedLog()).isEqualTo(LoadedLog.DOUBTFUL);
  }

  @Test
  void aLogThatACommandWasCutOutOfHasNoPlace() {
    places.see(mark(Mark.ALWAYS, 5));
    places.see(mark(Mark.ALWAYS, 15));
    places.see(mark(Mark.STOPPED, 15));
    assertThat(log.isActive()).isFalse();
  }

  @Test
  void aGapBetweenFilesIsDamage() {
    places.see(mark(Mark.ALWAYS, 5));
    places.beginFile();
    assertThat(places.gapBefore(mark(Mark.ALWAYS, 15))).contains("last 10 bytes");
  }

  private static Mark mark(String complete, long offset) {
    return Mark.parse(
        "redoubt 1 complete=%s repl-stream-db=0 repl-id=%s repl-offset=%d"
            .formatted(complete, "a".repeat(40), offset));
  }
}
