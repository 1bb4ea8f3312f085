package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** "Cannot fail over" calls an operator, so it is said only when it is true. */
final class WarningsTest extends Scenario {
  private static final int SEEDS = 15;

  private final Logger announcer =
      (Logger) LoggerFactory.getLogger("dev.redoubt.sentinel.group.Announcer");
  private final ListAppender<ILoggingEvent> said = new ListAppender<>();

  @BeforeEach
  void listen() {
    said.start();
    announcer.addAppender(said);
    announcer.setAdditive(false);
    announcer.setLevel(Level.WARN);
  }

  @AfterEach
  void stopListening() {
    announcer.setLevel(null);
    announcer.setAdditive(true);
    announcer.detachAppender(said);
  }

  @Test
  void noneComesFromASentinelThatIsLastToLearnOfTheNewEpoch() {
    assertFailsOverQuietly(() -> first.pause());
  }

  @Test
  void noneComesFromASentinelThatHasJustStarted() {
    assertFailsOverQuietly(
        () -> {
          sentinel.crash();
          sentinel.start();
          first.crash();
        });
  }

  @Test
  void oneComesOnceTheReplicasHaveHadTimeToAnswer() {
    group.nodes.forEach(Machine::pause);
    group.sentinels.forEach(Machine::crash);
    group.sentinels.forEach(Machine::start);
    first.crash();
    world.runFor(6_000);
    assertThat(warnings()).anyMatch(line -> line.contains("was in sync and does not answer"));
  }

  private void assertFailsOverQuietly(Runnable fault) {
    for (int seed = 1; seed <= SEEDS; seed++) {
      deploy(seed, 3, 3);
      long before = epoch();
      fault.run();
      assertThat(
              world.runUntil(
                  () -> group.sentinels.stream().allMatch(one -> one.view().epoch() > before),
                  5_000))
          .isTrue();
      assertThat(warnings()).as("seed %d", seed).isEmpty();
    }
  }

  private List<String> warnings() {
    return said.list.stream().map(ILoggingEvent::getFormattedMessage).toList();
  }
}
