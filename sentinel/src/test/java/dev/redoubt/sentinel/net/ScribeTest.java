package dev.redoubt.sentinel.net;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import org.junit.jupiter.api.Test;

final class ScribeTest {
  private final List<String> history = new ArrayList<>();
  private final Queue<Runnable> writes = new ArrayDeque<>();
  private final Scribe<String> scribe = new Scribe<>(history::add, writes::add, Runnable::run);

  @Test
  void nothingIsSaidBeforeTheStateThatLedToItIsOnDisk() {
    say("hello");
    scribe.save("term 1");
    say("vote 1");
    scribe.save("term 2");
    say("vote 2");
    scribe.save("term 3");
    say("vote 3");
    assertThat(history).containsExactly("hello");

    writes.remove().run();
    assertThat(history).containsExactly("hello", "term 1", "vote 1");

    writes.remove().run();
    say("bye");
    assertThat(history)
        .containsExactly("hello", "term 1", "vote 1", "term 3", "vote 2", "vote 3", "bye");
    assertThat(writes).isEmpty();
  }

  @Test
  void aStalledDiskKeepsOnlyTheLatestMessages() {
    scribe.save("state");
    for (int i = 1; i <= 1_000; i++) {
      say("message " + i);
    }
    writes.remove().run();
    assertThat(history).hasSize(1 + Scribe.MAX_HELD_MESSAGES).endsWith("message 1000");
  }

  private void say(String message) {
    scribe.sendOnceSaved(() -> history.add(message));
  }
}
