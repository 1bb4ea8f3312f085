package dev.redoubt.server.engine;

import static dev.redoubt.server.Patience.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.BareEngine;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class HousekeepingTest {
  @AutoClose private final BareEngine bare = new BareEngine();
  private final Engine engine = bare.engine();

  @Test
  void aChoreThatFillsItsTurnsLeavesTheNextOneItsSteps() {
    var longSteps = new AtomicInteger();
    var shortSteps = new AtomicInteger();
    engine
        .housekeeping()
        .addChore(
            () -> {
              // In the end it asks for no more slices, which a closed engine would refuse.
              if (longSteps.incrementAndGet() >= 10) {
                return false;
              }
              engine.stats().commands++;
              return outlastATurn();
            });
    engine.housekeeping().addChore(() -> shortSteps.incrementAndGet() < 0);

    bare.allowBackgroundWork();
    engine.housekeeping().wake();

    eventually(() -> assertThat(longSteps).hasValueGreaterThanOrEqualTo(10));
    assertThat(shortSteps).hasValueGreaterThanOrEqualTo(9);
  }

  @Test
  void choresRestOnlyWhileClientsWork() {
    Courtesy courtesy = Courtesy.ofChores(engine);
    assertThat(courtesy.takeTurn(HousekeepingTest::outlastATurn)).isTrue();

    bare.connect().ask("SET k v");
    assertThat(courtesy.takeTurn(HousekeepingTest::outlastATurn)).isFalse();
  }

  private static boolean outlastATurn() {
    long end = System.nanoTime() + MILLISECONDS.toNanos(1);
    while (System.nanoTime() - end < 0) {
      Thread.onSpinWait();
    }
    return true;
  }
}
