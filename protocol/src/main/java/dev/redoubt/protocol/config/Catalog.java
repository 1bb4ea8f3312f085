package dev.redoubt.protocol.config;

import com.google.common.base.Ascii;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The settings that one kind of process knows, by name. */
public final class Catalog {
  private final Map<String, Setting<?>> byName = new LinkedHashMap<>();

  /**
   * Takes the public {@link Setting} constants of each class, then those of Redis's other settings
   * that can be accepted.
   */
  public Catalog(Class<?>... declarations) {
    for (Class<?> declaration : declarations) {
      declaredIn(declaration).forEach(this::add);
    }
    RedisSettings.fixed().stream().filter(s -> !byName.containsKey(s.name())).forEach(this::add);
  }

  /** Returns the public {@link Setting} constants of a class. */
  public static List<Setting<?>> declaredIn(Class<?> declaration) {
    var settings = new ArrayList<Setting<?>>();
    for (Field field : declaration.getFields()) {
      try {
        if (field.get(null) instanceof Setting<?> setting) {
          settings.add(setting);
        }
      } catch (IllegalAccessException e) {
        throw new IllegalArgumentException(declaration + " must be public", e);
      }
    }
    return settings;
  }

  /** Finds a setting by its name or an alias, in any letter case. */
  public Optional<Setting<?>> find(String name) {
    return Optional.ofNullable(byName.get(Ascii.toLowerCase(name)));
  }

  /** Returns every name and alias. */
  public Set<String> names() {
    return Collections.unmodifiableSet(byName.keySet());
  }

  /** Returns each setting once, in the order of declaration. */
  public List<Setting<?>> settings() {
    return byName.values().stream().distinct().toList();
  }

  private void add(Setting<?> setting) {
    for (String name : setting.names()) {
      if (byName.put(name, setting) != null) {
        throw new IllegalArgumentException(name + " is declared twice");
      }
    }
  }
}
