package dev.redoubt.sentinel.config;

import com.google.common.base.Splitter;
import dev.redoubt.protocol.Endpoint;
import java.util.List;

/** What follows the name in {@code sentinel monitor NAME HOST PORT QUORUM}. */
public record MonitorLine(Endpoint entry, int quorum) {
  /**
   * Reads the host, the port and the quorum.
   *
   * @throws IllegalArgumentException saying what is wrong with them
   */
  public static MonitorLine parse(List<String> words) {
    return new MonitorLine(Values.endpoint(words.get(0), words.get(1)), 1).withQuorum(words.get(2));
  }

  static MonitorLine parse(String value) {
    return parse(Splitter.on(' ').splitToList(value));
  }

  /**
   * Returns the line with another quorum.
   *
   * @throws IllegalArgumentException if the word is none
   */
  public MonitorLine withQuorum(String word) {
    return new MonitorLine(entry, Values.number("quorum", word, 1, Integer.MAX_VALUE));
  }

  /** Returns the value of {@link Option#MONITOR}. */
  @Override
  public String toString() {
    return Values.words(entry) + " " + quorum;
  }
}
