package dev.redoubt.server.storage;

import java.util.concurrent.ThreadLocalRandom;

/**
 * What a key's stamp of 24 bits says about its use.
 *
 * <pre>
 * | second, modulo 194 days |     or     | minute, modulo 45 days (16 bits) | frequency (8 bits) |
 * </pre>
 *
 * <p>A frequency is the logarithmic counter that Redis's {@code lfu-} settings describe. Changing
 * what is tracked leaves the stamps as they are, to be corrected as their keys are used.
 */
public final class Usage {
  public enum Tracked {
    LAST_ACCESS,
    LAST_WRITE,
    FREQUENCY
  }

  private static final int MAX_FREQUENCY = 0xFF;

  /** Above the keys that have fallen out of use, so that a new one has time to prove itself. */
  private static final int FIRST_FREQUENCY = 5;

  private static final int STAMP_MASK = -1 >>> KeyRecord.STAMP_SHIFT;
  private static final int MINUTE_MASK = STAMP_MASK >>> Byte.SIZE;

  /** A clock that is set back this far does not make the newest keys look the oldest. */
  private static final int CLOCK_STEP_MINUTES = 120;

  public Tracked tracked = Tracked.LAST_ACCESS;

  /** The greater it is, the more accesses each further step of a frequency takes. */
  public int logFactor;

  /** A frequency loses a step for each such time without an access; 0 for never. */
  public int decayMinutes;

  private int second;
  private int minute;

  Usage() {}

  void setNow(long unixMillis) {
    second = (int) (unixMillis / 1000) & STAMP_MASK;
    minute = (int) (unixMillis / 60_000) & MINUTE_MASK;
  }

  boolean tracksFrequency() {
    return tracked == Tracked.FREQUENCY;
  }

  int ofNewKey() {
    return tracksFrequency() ? withFrequency(FIRST_FREQUENCY) : second;
  }

  int afterAccess(int stamp) {
    if (tracked == Tracked.LAST_ACCESS) {
      return second;
    }
    return tracked == Tracked.LAST_WRITE ? stamp : withFrequency(raised(frequency(stamp)));
  }

  int idleSeconds(int stamp) {
    int idle = (second - stamp) & STAMP_MASK;
    return idle > STAMP_MASK - 60 * CLOCK_STEP_MINUTES ? 0 : idle;
  }

  /** It is capped well short of where the stamp would wrap around. */
  int withIdleSeconds(long seconds) {
    return (second - (int) Math.min(seconds, STAMP_MASK / 2)) & STAMP_MASK;
  }

  int frequency(int stamp) {
    int idle = idleMinutes(stamp);
    int decay = decayMinutes == 0 || idle < decayMinutes ? 0 : idle / decayMinutes;
    return Math.max(0, (stamp & MAX_FREQUENCY) - decay);
  }

  int withFrequency(int frequency) {
    return minute << Byte.SIZE | frequency;
  }

  /** The lower it is, the less the key would be missed. It is not negative. */
  int worth(int stamp) {
    if (tracksFrequency()) {
      return frequency(stamp) * (MINUTE_MASK + 1) + MINUTE_MASK - idleMinutes(stamp);
    }
    return STAMP_MASK - idleSeconds(stamp);
  }

  private int idleMinutes(int stamp) {
    int idle = (minute - (stamp >>> Byte.SIZE)) & MINUTE_MASK;
    return idle > MINUTE_MASK - CLOCK_STEP_MINUTES ? 0 : idle;
  }

  private int raised(int frequency) {
    long odds = (long) Math.max(0, frequency - FIRST_FREQUENCY) * logFactor + 1;
    long draw = Integer.toUnsignedLong(ThreadLocalRandom.current().nextInt());
    boolean rises = Math.unsignedMultiplyHigh(draw << Integer.SIZE, odds) == 0;
    return rises ? Math.min(frequency + 1, MAX_FREQUENCY) : frequency;
  }
}
