package dev.redoubt.it.compat;

import dev.redoubt.it.compat.Vocabulary.Slot;
import java.util.List;
import java.util.Optional;

/** Draws the words of stream commands. IDs lie near a top that rises as entries are added. */
final class StreamWords {
  private static final List<String> ODD_IDS =
      List.of(
          "-",
          "+",
          "$",
          ">",
          "0-0",
          "1-",
          "1--1",
          " 1",
          "1-2-3",
          "(-",
          "18446744073709551615-18446744073709551615");

  private final Values values;
  private final int reach;
  private int top = 1;

  StreamWords(Values values) {
    this.values = values;
    reach = values.pick(List.of(4, 20, 100));
  }

  /** Empty for a placeholder that means the same in every family. */
  Optional<String> wordFor(String placeholder, Slot slot) {
    return Optional.ofNullable(
        switch (placeholder) {
          case "id" -> id(slot.command().name());
          case "last-id", "max-deleted-id" -> id();
          case "start" -> bound("-");
          case "end" -> bound("+");
          case "threshold" -> slot.has("MINID") ? id() : values.integer(0, reach);
          case "group" -> "g" + values.below(1 + values.below(2));
          case "consumer" -> "c" + values.below(3);
          case "field" -> values.chance(80) ? "f" : values.member();
          case "entries-read", "entries-added" -> values.integer(-1, top);
          case "min-idle-time" -> values.chance(70) ? "0" : "1000000000";
          case "ms" -> values.chance(50) ? "0" : "5000000000";
          case "unix-time-milliseconds" -> values.integer(-1, 9);
          default -> null;
        });
  }

  private String id(String command) {
    if (command.equals("XADD") && values.chance(90)) {
      top += values.below(2);
      return top + "-*";
    }
    if (command.startsWith("XREAD") && values.chance(60)) {
      return command.equals("XREAD") ? values.pick(List.of("$", "+")) : ">";
    }
    return id();
  }

  private String id() {
    if (values.chance(2)) {
      return values.pick(ODD_IDS);
    }
    return Math.max(0, top + 1 - values.below(reach)) + values.pick(List.of("", "-0", "-0", "-1"));
  }

  private String bound(String extreme) {
    return values.chance(50) ? extreme : (values.chance(30) ? "(" : "") + id();
  }
}
