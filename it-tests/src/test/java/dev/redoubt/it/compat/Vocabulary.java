package dev.redoubt.it.compat;

import dev.redoubt.server.declaration.Syntax;
import java.util.List;
import java.util.Locale;

/** Chooses a word for each placeholder in a command's syntax, by the placeholder's name. */
final class Vocabulary {
  /** Sorted sets under these keys have one score, as lexical ranges require. */
  static final String LEX_FAMILY = "lex";

  private static final String DIGEST_OF_1 = "65cd25028f98f158";
  private static final List<String> LOOKUPS =
      List.of("#", "none", "string:*", "string:*", "hash:*->1", "hash:*->m0", "hash:*->", "*:0");

  /** A placeholder, at {@code index} among the terms that a command's syntax expanded to. */
  record Slot(Usage command, List<Syntax> terms, int index) {
    boolean has(String keyword) {
      for (Syntax term : terms) {
        if (term instanceof Syntax.Keyword(String word) && word.equals(keyword)) {
          return true;
        }
      }
      return false;
    }

    boolean ranges(String kind) {
      return command.name().contains(kind) || has("BY" + kind);
    }

    boolean isOfBits() {
      return command.family().equals("bitmap");
    }

    /** How often the term after this one occurs. */
    long following() {
      return terms.stream().skip(index).filter(terms.get(index + 1)::equals).count();
    }
  }

  private final Values values;
  private final Places places;
  private final StreamWords streamWords;
  private final List<String> families;

  Vocabulary(Values values, List<String> families) {
    this.values = values;
    this.places = new Places(values);
    this.streamWords = new StreamWords(values);
    this.families = families;
  }

  String wordFor(String placeholder, Slot slot) {
    return slot.command().family().equals("stream")
        ? streamWords.wordFor(placeholder, slot).orElseGet(() -> usualWordFor(placeholder, slot))
        : usualWordFor(placeholder, slot);
  }

  private String usualWordFor(String placeholder, Slot slot) {
    return switch (placeholder) {
      case "key", "source" -> slot.ranges("LEX") ? lexKey() : key(familyOfSource(slot));
      case "destination", "newkey" -> key(slot.command().family());
      case "numkeys", "numids", "numfields" ->
          values.chance(92) ? "" + slot.following() : values.count();
      case "member", "field", "pivot" -> values.member();
      case "value", "element" -> slot.isOfBits() ? fieldValue() : values.value();
      case "score", "weight" -> values.decimal();
      case "increment", "decrement" -> slot.isOfBits() ? fieldValue() : amount(slot);
      case "start", "stop", "end", "min", "max" -> bound(slot);
      case "index", "rank" -> values.index();
      case "offset" -> slot.isOfBits() ? bitOffset() : values.index();
      case "bit" -> values.integer(0, 1);
      case "encoding" -> values.pick(List.of("i", "u")) + values.pick(fieldWidths());
      case "longitude" -> places.longitude();
      case "latitude" -> places.latitude();
      case "radius", "width", "height" -> places.distance();
      case "count", "limit", "length" -> values.count();
      case "seconds", "milliseconds" -> values.timeToLive();
      case "unix-time-seconds" -> values.deadline(1);
      case "unix-time-milliseconds" -> values.deadline(1000);
      case "db", "index1", "index2" -> database();
      case "cursor" -> values.chance(80) ? "0" : values.integer(0, 20);
      case "timeout" -> values.decimal();
      case "pattern" -> values.pattern();
      case "digest" ->
          values.pick(
              List.of(DIGEST_OF_1, DIGEST_OF_1.toUpperCase(Locale.ROOT), "0".repeat(16), "1"));
      case "bound" -> amount(slot);
      case "by-pattern", "get-pattern" -> values.pick(LOOKUPS);
      case "type" ->
          values.pick(List.of("string", "hash", "LIST", "set", "zset", "stream", "none"));
      default ->
          throw new IllegalArgumentException(
              "Vocabulary has no words for '%s' in %s"
                  .formatted(placeholder, slot.command().name()));
    };
  }

  /** Mostly a key that the family's own commands use, so that its type is mostly right. */
  String key(String family) {
    if (values.chance(1)) {
      return values.odd();
    }
    boolean own = families.contains(family) && values.chance(96);
    return (own ? family : values.pick(families)) + ":" + values.below(1 + values.below(5));
  }

  private String familyOfSource(Slot slot) {
    return slot.command().name().startsWith("SORT")
        ? values.pick(List.of("list", "list", "set", "sorted-set"))
        : slot.command().family();
  }

  String lexKey() {
    return LEX_FAMILY + ":" + values.below(2);
  }

  String database() {
    return values.chance(90) ? "" + values.below(2) : values.integer(-1, 16);
  }

  private String bitOffset() {
    return values.chance(10)
        ? "#" + values.below(9)
        : values.integer(0, values.chance(80) ? 70 : 900);
  }

  private List<Integer> fieldWidths() {
    return List.of(1, 8, 63, 64, values.below(66), values.below(66));
  }

  /** Near a power of two, where a field of some width overflows. */
  private String fieldValue() {
    long power = (values.chance(50) ? 1L : -1L) << values.below(64);
    return values.chance(50) ? values.integer(-9, 9) : "" + (power + values.below(3) - 1);
  }

  private String amount(Slot slot) {
    boolean fractional =
        slot.command().name().endsWith("FLOAT")
            || slot.has("BYFLOAT")
            || slot.command().family().equals("sorted-set");
    return fractional ? values.decimal() : values.integer(-20, 20);
  }

  private String bound(Slot slot) {
    if (slot.ranges("LEX")) {
      return values.lexBound();
    }
    boolean byScore = slot.ranges("SCORE") || slot.command().name().equals("ZCOUNT");
    return byScore ? values.scoreBound() : values.index();
  }
}
