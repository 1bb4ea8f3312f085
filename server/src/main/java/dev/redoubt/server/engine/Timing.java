package dev.redoubt.server.engine;

import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.config.NodeSettings;
import java.util.ArrayList;
import java.util.List;

/**
 * Measures commands. Two readings of the clock cost half as much as a whole {@code GET}, so brief
 * commands are sampled: after its first calls, one in every few hundred is timed and stands for
 * those since the last. Other commands, and long requests, are always timed.
 */
public final class Timing {
  /** Hears of each command that was timed. */
  public interface Listener {
    void took(Call call, long nanos);
  }

  static final long UNTIMED = Long.MIN_VALUE;

  private static final int CALLS_BEFORE_SAMPLING = 1000;

  /** A prime, so that samples fall on every place in a pipeline. */
  private static final int CALLS_PER_SAMPLE = 251;

  private static final int LONG_REQUEST_BYTES = 16 * 1024;
  private static final long AGING_NANOS = 100_000;

  private final List<Listener> listeners = new ArrayList<>();
  private boolean timesAll;
  private boolean keepsHistograms;
  private long nanosSinceAging;

  /** Next to nothing happens after a read, so its end can serve as the next command's start. */
  private long readEndNanos = UNTIMED;

  Timing(Settings settings) {
    settings.watch(NodeSettings.LATENCY_TRACKING, on -> keepsHistograms = on);
    settings.watch(
        NodeSettings.SLOWLOG_LOG_SLOWER_THAN, _ -> timesAll = isWatchedClosely(settings));
    settings.watch(
        NodeSettings.LATENCY_MONITOR_THRESHOLD, _ -> timesAll = isWatchedClosely(settings));
  }

  private static boolean isWatchedClosely(Settings settings) {
    long slowMicros = settings.get(NodeSettings.SLOWLOG_LOG_SLOWER_THAN);
    return (slowMicros >= 0 && slowMicros < NodeSettings.SLOWLOG_LOG_SLOWER_THAN.defaultValue())
        || settings.get(NodeSettings.LATENCY_MONITOR_THRESHOLD) > 0;
  }

  public void listen(Listener listener) {
    listeners.add(listener);
  }

  /** What to give to {@link #end}, or {@link #UNTIMED}. */
  long begin(Command command, Args args) {
    long adjoining = readEndNanos;
    readEndNanos = UNTIMED;
    if (isAlwaysTimed(command, args)) {
      return adjoining == UNTIMED ? System.nanoTime() : adjoining;
    }
    return ++command.callsSinceSample >= command.callsPerSample ? System.nanoTime() : UNTIMED;
  }

  void end(Call call, long startNanos) {
    long endNanos = System.nanoTime();
    long nanos = endNanos - startNanos;
    Command command = call.command;
    readEndNanos = command.onlyReads && !call.isNested() ? endNanos : UNTIMED;
    nanosSinceAging += nanos;
    int calls = 1;
    if (!isAlwaysTimed(command, call.args)) {
      calls = command.callsSinceSample;
      command.callsSinceSample = 0;
      command.callsPerSample = command.calls < CALLS_BEFORE_SAMPLING ? 1 : CALLS_PER_SAMPLE;
    }
    command.nanos += nanos * calls;
    if (keepsHistograms) {
      command.histogram().add(nanos, calls);
    }
    for (int i = 0; i < listeners.size(); i++) {
      listeners.get(i).took(call, nanos);
    }
  }

  /** Other work comes before the next command, and must not be counted as its own. */
  public void noteGap() {
    readEndNanos = UNTIMED;
  }

  /** Whether commands have taken long enough, since it last said so, to outdate the time of day. */
  boolean hasAged() {
    if (nanosSinceAging < AGING_NANOS) {
      return false;
    }
    nanosSinceAging = 0;
    return true;
  }

  private boolean isAlwaysTimed(Command command, Args args) {
    return !command.isBrief || timesAll || args.encoded().length() > LONG_REQUEST_BYTES;
  }
}
