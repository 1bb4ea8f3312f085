package dev.redoubt.sentinel.config;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.config.Types;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** What can follow {@code sentinel} in a config file, or be changed by a command. */
public enum Option {
  /** Holds a {@link MonitorLine}. A group exists for as long as it has one. */
  MONITOR(Scope.MEMBERS, "", Values::text),
  /** Holds the host and port of each replica that may be a real Redis. */
  KNOWN_REPLICA(Scope.MEMBERS, "", Values::text),

  DOWN_AFTER_MILLISECONDS(Scope.GROUP, "500", Values.number("time", 1, Integer.MAX_VALUE)),
  FAILOVER_TIMEOUT(Scope.GROUP, "180000", Values.number("time", 1, Integer.MAX_VALUE)),
  PARALLEL_SYNCS(Scope.GROUP, "1", Values.number("count", 1, Integer.MAX_VALUE)),
  MASTER_REBOOT_DOWN_AFTER_PERIOD(Scope.GROUP, "0", Values.number("time", 0, Integer.MAX_VALUE)),
  AUTH_PASS(Scope.GROUP, "", Values::text),
  AUTH_USER(Scope.GROUP, "", Values::text),
  NOTIFICATION_SCRIPT(Scope.GROUP, "", Values::text),
  CLIENT_RECONFIG_SCRIPT(Scope.GROUP, "", Values::text),

  RESOLVE_HOSTNAMES(Scope.SENTINEL, "no", Values.oneOf("yes", "no")),
  ANNOUNCE_HOSTNAMES(Scope.SENTINEL, "no", Values.oneOf("yes", "no")),
  ANNOUNCE_IP(Scope.SENTINEL, "", host -> host.isEmpty() ? host : Values.oneWord("host", host)),
  ANNOUNCE_PORT(Scope.SENTINEL, "0", Values.number("port", 0, Types.MAX_PORT)),
  SENTINEL_USER(Scope.SENTINEL, "", Values::text),
  SENTINEL_PASS(Scope.SENTINEL, "", Values::text),
  LOGLEVEL(
      Scope.SENTINEL, "notice", Values.oneOf("debug", "verbose", "notice", "warning", "nothing")),

  DENY_SCRIPTS_RECONFIG(Scope.STARTUP, "yes", Values.oneOf("yes", "no")),
  MYID(Scope.STARTUP, "", id -> Values.oneWord("id", id));

  /** What an option belongs to, and so which command changes it. */
  public enum Scope {
    /** A group's nodes, which {@code SENTINEL MONITOR} names and the sentinel finds. */
    MEMBERS,
    /** One group, by {@code SENTINEL SET}. */
    GROUP,
    /** The whole sentinel, by {@code SENTINEL CONFIG SET}. */
    SENTINEL,
    /** The whole sentinel, by no command. */
    STARTUP
  }

  private final Scope scope;
  private final String defaultValue;

  @SuppressWarnings("ImmutableEnumChecker") // A pure function.
  private final UnaryOperator<String> check;

  Option(Scope scope, String defaultValue, UnaryOperator<String> check) {
    this.scope = scope;
    this.defaultValue = defaultValue;
    this.check = check;
  }

  /** Finds an option by its name, in any letter case. */
  public static Optional<Option> named(String name) {
    return Arrays.stream(values())
        .filter(option -> Ascii.equalsIgnoreCase(option.toString(), name))
        .findAny();
  }

  public Scope scope() {
    return scope;
  }

  public boolean isSecret() {
    return this == AUTH_PASS || this == SENTINEL_PASS;
  }

  public boolean isScript() {
    return this == NOTIFICATION_SCRIPT || this == CLIENT_RECONFIG_SCRIPT;
  }

  /**
   * Returns the value in its usual spelling.
   *
   * @throws IllegalArgumentException saying what is wrong with it
   */
  public String check(String value) {
    return check.apply(value);
  }

  String defaultValue() {
    return defaultValue;
  }

  /** Returns the name that users write. */
  @Override
  public String toString() {
    return Ascii.toLowerCase(name()).replace('_', '-');
  }
}
