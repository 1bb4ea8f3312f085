package dev.redoubt.protocol.config;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.Optional;

/**
 * The values that have been given to settings. Once others can see them they stay as they are, and
 * changes go to a {@link #copy}, which nobody sees until all of them have proved valid.
 */
final class GivenValues implements Values {
  private final IdentityHashMap<Setting<?>, Object> values;

  GivenValues() {
    this(new IdentityHashMap<>());
  }

  private GivenValues(IdentityHashMap<Setting<?>, Object> values) {
    this.values = values;
  }

  @SuppressWarnings("unchecked") // A clone is one copy of an array, with no hashing.
  GivenValues copy() {
    return new GivenValues((IdentityHashMap<Setting<?>, Object>) values.clone());
  }

  @Override
  @SuppressWarnings("unchecked") // A value is only ever stored under a setting of its type.
  public <T> T get(Setting<T> setting) {
    Object value = values.get(setting);
    return value == null ? setting.defaultValue() : (T) value;
  }

  boolean has(Setting<?> setting) {
    return values.containsKey(setting);
  }

  <T> void put(Setting<T> setting, T value) {
    values.put(setting, value);
  }

  /** Throws {@link IllegalArgumentException} with the reason if the words are no valid value. */
  <T> void parse(Setting<T> setting, List<String> words) {
    put(setting, setting.type().parse(words, get(setting)));
  }

  /** A value of many words may also come as one, as in {@code --replicaof "host 6379"}. */
  static List<String> wordsFor(Setting<?> setting, List<String> given) {
    return setting.type().hasManyWords() && given.size() == 1
        ? Text.words(given.getFirst())
        : given;
  }

  <T> Optional<String> objectionTo(Setting<T> setting) {
    return setting.objectionTo(get(setting));
  }
}
