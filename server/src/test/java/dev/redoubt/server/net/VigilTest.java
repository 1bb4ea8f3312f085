package dev.redoubt.server.net;

import static java.util.concurrent.TimeUnit.HOURS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class VigilTest {
  private int polls;

  @Test
  void itIsKeptOnceForEachPromptReturn() {
    var vigil = new Vigil(HOURS.toNanos(1));
    for (int i = 0; i < 100; i++) {
      vigil.noteReturnAfter(1);
      assertThat(vigil.keep(() -> ++polls % 5 == 0)).isTrue();
      assertThat(vigil.keep(() -> true)).isFalse();
    }
  }

  @Test
  void itIsNotKeptForSlowClientsOrWithoutTime() {
    var vigil = new Vigil(1000);
    vigil.noteReturnAfter(5000);
    var off = new Vigil(0);
    off.noteReturnAfter(0);

    assertThat(vigil.keep(() -> true)).isFalse();
    assertThat(off.keep(() -> true)).isFalse();
  }

  @Test
  void itIsHardlyEverKeptWhileNoWorkComes() {
    var vigil = new Vigil(1000);
    int kept = 0;
    for (int i = 0; i < 10_000; i++) {
      polls = 0;
      vigil.noteReturnAfter(1);
      vigil.keep(() -> ++polls < 0);
      kept += Integer.signum(polls);
    }

    assertThat(kept).isBetween(10, 25);
  }
}
