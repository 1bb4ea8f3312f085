package dev.redoubt.server.engine;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;

/** A command being spelled out for the log. While nobody reads the log, it ignores its words. */
public final class Effect {
  private final Reply commands = new Reply();
  private boolean recording;
  private long start;
  private int words;
  private int finished;

  Effect() {}

  public Effect add(Slice word) {
    if (recording) {
      commands.bulk(word);
      words++;
    }
    return this;
  }

  public Effect add(long number) {
    if (recording) {
      commands.bulk(number);
      words++;
    }
    return this;
  }

  public Effect addScore(double score) {
    if (recording) {
      commands.real(score);
      words++;
    }
    return this;
  }

  public Effect addDashed(long first, long second) {
    if (recording) {
      commands.dashed(first, second);
      words++;
    }
    return this;
  }

  void begin(boolean recording) {
    this.recording = recording;
    end();
  }

  int count() {
    return finished;
  }

  void reset(long keptBytes) {
    commands.buffer().reset(keptBytes);
    finished = 0;
  }

  /** All the commands since the last {@link #reset}. */
  NativeBuffer end() {
    if (words > 0) {
      commands.arrayAt(start, words);
      words = 0;
      finished++;
    }
    start = commands.mark();
    return commands.buffer();
  }
}
