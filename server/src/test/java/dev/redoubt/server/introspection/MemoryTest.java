package dev.redoubt.server.introspection;

import static dev.redoubt.server.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MemoryTest {
  private final TestNode node = new TestNode();

  @AfterEach
  void stop() throws IOException {
    node.close();
  }

  private long figure(String name) {
    List<String> stats = node.call("MEMORY", "STATS").texts();
    return Long.parseLong(stats.get(stats.indexOf(name) + 1));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "APPEND k m#",
        "RPUSH k m#",
        "SADD k #",
        "HSET k f# v#",
        "ZADD k # m#",
        "BF.ADD k m#",
        "XADD k 1-# f v#"
      })
  void usageIsWhatTheAllocatorGaveOut(String write) throws IOException {
    RespClient client = node.connect();
    long empty = figure("total.allocated");
    int written = 0;
    for (int size : List.of(1, 100, 5000)) {
      for (int i = written; i < size; i++) {
        // Numbers of one length, so that whichever elements are sampled stand for all.
        client.send(write.replace("#", "" + (1000 + i)).split(" ", -1));
      }
      for (; written < size; written++) {
        assertThat(client.receive().isError()).isFalse();
      }
      // What a growing value has left behind is freed in the background.
      eventually(
          () -> {
            long taken = figure("total.allocated") - empty;
            assertThat(node.ask("MEMORY USAGE k SAMPLES 0")).isEqualTo("" + taken);
            assertThat(node.call("MEMORY", "USAGE", "k").number())
                .isCloseTo(taken, withinPercentage(15));
          });
    }
  }

  @Test
  void aFewLongElementsDoNotStandForAWholeList() {
    node.ask("RPUSH k" + " m".repeat(10_000));
    for (int i = 0; i < 5; i++) {
      node.ask("LPUSH k " + "x".repeat(20_000));
    }
    assertThat(node.call("MEMORY", "USAGE", "k").number()).isBetween(110_000L, 200_000L);
  }

  @Test
  void purgingGivesSparePagesBack() {
    // Enough pages that the shrinking key table, whose sizes vary by chance, cannot take most.
    for (int i = 0; i < 400; i++) {
      node.ask("SET k" + i + " " + "x".repeat(8000));
    }
    for (int i = 0; i < 400; i++) {
      node.ask("DEL k" + i);
    }
    long held = figure("allocator.active");
    assertThat(node.ask("MEMORY PURGE")).isEqualTo("OK");
    assertThat(figure("allocator.active"))
        .isLessThan(held - 500_000)
        .isGreaterThan(figure("total.allocated"));
  }
}
