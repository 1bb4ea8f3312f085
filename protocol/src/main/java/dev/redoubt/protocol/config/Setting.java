package dev.redoubt.protocol.config;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The one declaration of a setting. Config files, options, {@code CONFIG} and the manual all read
 * it; {@link Settings} holds the value.
 *
 * <pre>{@code
 * public static final Setting<Integer> REPLICA_PRIORITY =
 *     Setting.of("replica-priority", Types.atLeast(0), 100)
 *         .alias("slave-priority")
 *         .mutable()
 *         .describe("Sentinels promote the replica with the lowest number.");
 * }</pre>
 */
public final class Setting<T> {
  private final List<String> names;
  private final Type<T> type;
  private final T defaultValue;
  private final String description;
  private final Access access;
  private final boolean secret;
  private final boolean settledAtStart;
  private final List<String> equivalents;
  private final @Nullable String fixedBecause;

  /** Whether {@code CONFIG SET} may change a setting. */
  public enum Access {
    IMMUTABLE,
    /** Withheld from clients because it names files. */
    PROTECTED,
    MUTABLE
  }

  private Setting(Builder<T> builder, String description) {
    this.names = List.copyOf(builder.names);
    this.type = builder.type;
    this.defaultValue = builder.defaultValue;
    this.description = description;
    this.access = builder.access;
    this.secret = builder.secret;
    this.settledAtStart = builder.settledAtStart;
    this.equivalents = builder.equivalents;
    this.fixedBecause = builder.fixedBecause;
  }

  public static <T> Builder<T> of(String name, Type<T> type, T defaultValue) {
    return new Builder<>(name, type, defaultValue);
  }

  public String name() {
    return names.getFirst();
  }

  /** Returns the name followed by its aliases. */
  public List<String> names() {
    return names;
  }

  public Type<T> type() {
    return type;
  }

  public T defaultValue() {
    return defaultValue;
  }

  public String description() {
    return description;
  }

  public Access access() {
    return access;
  }

  public boolean isSecret() {
    return secret;
  }

  boolean isSettledAtStart() {
    return settledAtStart;
  }

  /** Says why a well-formed value cannot be honoured, if so. */
  Optional<String> objectionTo(T value) {
    String accepted = type.render(defaultValue);
    String given = type.render(value);
    if (fixedBecause == null || given.equalsIgnoreCase(accepted) || equivalents.contains(given)) {
      return Optional.empty();
    }
    return Optional.of(fixedBecause + ", so the value must be \"" + accepted + "\"");
  }

  @Override
  public String toString() {
    return name();
  }

  /** A declaration under way, which {@link #describe} ends. */
  public static final class Builder<T> {
    private final List<String> names = new ArrayList<>();
    private final Type<T> type;
    private final T defaultValue;
    private Access access = Access.IMMUTABLE;
    private boolean secret;
    private boolean settledAtStart;
    private List<String> equivalents = List.of();
    private @Nullable String fixedBecause;

    private Builder(String name, Type<T> type, T defaultValue) {
      names.add(name);
      this.type = type;
      this.defaultValue = defaultValue;
    }

    /** Adds an older name. */
    public Builder<T> alias(String alias) {
      names.add(alias);
      return this;
    }

    /** Lets {@code CONFIG SET} change it. */
    public Builder<T> mutable() {
      access = Access.MUTABLE;
      return this;
    }

    /** Makes {@code CONFIG SET} refuse it as a protected setting. */
    public Builder<T> protect() {
      access = Access.PROTECTED;
      return this;
    }

    /** Keeps its value out of messages. */
    public Builder<T> secret() {
      secret = true;
      return this;
    }

    /**
     * The process replaces its value by what came of it, as with a free port. {@code CONFIG
     * REWRITE} still saves what was asked for.
     */
    public Builder<T> settledAtStart() {
      settledAtStart = true;
      return this;
    }

    /** Refuses, for this reason, every value but the default and those that mean the same. */
    public Builder<T> fixed(String reason, String... sameAsDefault) {
      fixedBecause = reason;
      equivalents = List.of(sameAsDefault);
      return this;
    }

    public Setting<T> describe(String description) {
      return new Setting<>(this, description);
    }
  }
}
