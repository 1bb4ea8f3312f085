package dev.redoubt.server.config;

import dev.redoubt.protocol.config.Type;
import dev.redoubt.protocol.config.Types;
import dev.redoubt.server.declaration.EventClass;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The letters of {@code notify-keyspace-events}. */
final class EventClasses implements Type<Set<EventClass>> {
  private static final char ALL_LETTER = 'A';
  private static final Set<EventClass> ALL = EnumSet.range(EventClass.GENERIC, EventClass.ARRAY);

  @Override
  public Set<EventClass> parse(List<String> words, Set<EventClass> previous) {
    Set<EventClass> chosen = EnumSet.noneOf(EventClass.class);
    Types.text().parse(words, "").chars().forEach(letter -> chosen.addAll(meaning(letter)));
    return chosen;
  }

  private static Set<EventClass> meaning(int letter) {
    for (EventClass kind : EventClass.values()) {
      if (kind.letter == letter) {
        return Set.of(kind);
      }
    }
    if (letter != ALL_LETTER) {
      throw new IllegalArgumentException(
          "Invalid event class character. Use 'Ag$lshzxeKEtmdnocaSTIV'.");
    }
    return ALL;
  }

  /** Unlike Redis it shows n, o and c beside A, so that what is shown can be set again. */
  @Override
  public String render(Set<EventClass> chosen) {
    boolean all = chosen.containsAll(ALL);
    StringBuilder letters = new StringBuilder(all ? String.valueOf(ALL_LETTER) : "");
    chosen.stream()
        .filter(kind -> !(all && ALL.contains(kind)))
        .forEach(kind -> letters.append(kind.letter));
    return letters.toString();
  }

  @Override
  public String syntax() {
    return "letters";
  }
}
