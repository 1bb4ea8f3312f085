package dev.redoubt.server.engine;

/** Ends a command with an error reply, in place of whatever it has replied so far. */
public final class CommandException extends RuntimeException {
  public static final String SYNTAX = "ERR syntax error";

  /** {@code reply} begins with its code, such as {@code ERR}. */
  public CommandException(String reply) {
    super(reply, null, false, false);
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

  public static CommandException wrongArity(Command command) {
    return new CommandException(
        "ERR wrong number of arguments for '" + command.name() + "' command");
  }
}
