package dev.redoubt.server.engine;

import com.google.common.base.Ascii;

/** Ends a command with an error reply, in place of whatever it has replied so far. */
public final class CommandException extends RuntimeException {
  public static final String SYNTAX = "ERR syntax error";

  private boolean counted;

  /** {@code reply} begins with its code, such as {@code ERR}. */
  public CommandException(String reply) {
    super(reply, null, false, false);
  }

  /** Marks it as passing on a nested command's error, which the statistics have. */
  public CommandException alreadyCounted() {
    counted = true;
    return this;
  }

  boolean isCounted() {
    return counted;
  }

  public static CommandException syntax() {
    return new CommandException(SYNTAX);
  }

  public static CommandException notAnInteger() {
    return new CommandException("ERR value is not an integer or out of range");
  }

  public static CommandException notAFloat() {
    return new CommandException("ERR value is not a valid float");
  }

  public static CommandException noSuchKey() {
    return new CommandException("ERR no such key");
  }

  /** For a subcommand that was given more words than it takes. */
  public static CommandException badSubcommand(Call call) {
    String parent = Ascii.toUpperCase(call.arg(0).toLatin1());
    return new CommandException(
        "ERR unknown subcommand or wrong number of arguments for '"
            + Ascii.truncate(call.arg(1).toCString(), 128, "")
            + "'. Try "
            + parent
            + " HELP.");
  }

  public static CommandException wrongArity(Command command) {
    return new CommandException(
        "ERR wrong number of arguments for '" + command.name() + "' command");
  }
}
