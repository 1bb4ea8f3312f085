package dev.redoubt.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** What cannot be compared with Redis: the clock, and what is left out. */
class StreamCommandsTest {
  @AutoClose private final TestNode node = new TestNode();

  @Test
  void aGeneratedIdIsTheTimeUnlessTheStreamIsAhead() {
    long before = System.currentTimeMillis();
    String id = node.ask("XADD s * f v");
    assertThat(Long.parseLong(id.replace("-0", ""))).isBetween(before, System.currentTimeMillis());
    node.ask("XADD s 99999999999999-18446744073709551615 f v");
    assertThat(node.ask("XADD s * f v")).isEqualTo("100000000000000-0");
  }

  @Test
  void idempotentProducersAreRefusedByName() {
    for (String command :
        List.of("XADD s IDMP p i * f v", "XADD s IDMPAUTO p * f v", "XCFGSET s")) {
      assertThat(node.ask(command)).endsWith("does not support idempotent stream producers");
    }
    assertThat(node.ask("EXISTS s")).isEqualTo("0");
  }

  @Test
  void theKeysOfAReadAreHalfOfWhatFollowsTheKeyword() {
    assertThat(node.ask("COMMAND GETKEYS XREAD COUNT 1 STREAMS a streams 0 0"))
        .isEqualTo("[a, streams]");
    assertThat(node.ask("COMMAND GETKEYS XREADGROUP GROUP streams streams STREAMS a >"))
        .isEqualTo("[a]");
  }
}
