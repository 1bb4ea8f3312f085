package dev.redoubt.server.replication;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.replication.log.Backlog;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class RetentionTest {
  private static final int MB = 1 << 20;

  private final ByteBuf megabyte = ByteBufAllocator.DEFAULT.directBuffer(MB);
  private final Backlog backlog = new Backlog();
  private final Retention retention = new Retention(backlog);
  private long second;

  @AfterEach
  void free() {
    backlog.restartAt(0);
    megabyte.release();
  }

  @Test
  void whatIsKeptDependsOnWhoMayAskAndGoesAfterAMinute() {
    retention.choose(0);
    assertThat(megabytesKeptAfter(2, 0, 20)).as("with no replica").isEqualTo(1);
    assertThat(megabytesKeptAfter(2, 2, 20)).as("with all present").isEqualTo(32);
    assertThat(megabytesKeptAfter(2, 1, 20)).as("with one away").isEqualTo(72);
    assertThat(megabytesKeptAfter(50, 1, 0)).isEqualTo(72);
    assertThat(megabytesKeptAfter(11, 1, 0)).as("when idle").isEqualTo(1);
  }

  @Test
  void aSmallNodeKeepsLess() {
    retention.fitInto(80 * MB);
    assertThat(megabytesKeptAfter(1, 2, 20)).isEqualTo(10);
  }

  @Test
  void aChosenSizeIsKeptWhateverHappens() {
    retention.choose(8 * MB);
    assertThat(megabytesKeptAfter(1, 2, 20)).isEqualTo(8);
    assertThat(megabytesKeptAfter(1, 1, 20)).isEqualTo(8);
    assertThat(megabytesKeptAfter(100, 1, 0)).isEqualTo(8);
  }

  private long megabytesKeptAfter(int seconds, int links, int megabytesASecond) {
    for (int i = 0; i < seconds; i++) {
      retention.update(SECONDS.toNanos(second++), links);
      for (int j = 0; j < megabytesASecond; j++) {
        backlog.append(megabyte.memoryAddress(), MB);
      }
    }
    return (backlog.end() - backlog.start()) / MB;
  }
}
