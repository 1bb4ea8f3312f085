package dev.redoubt.server.engine;

import java.util.Set;
import java.util.function.LongSupplier;

/**
 * Keeps one request from exhausting the Java heap or the system's memory, which would end the
 * process. What a primary sends has passed its own limits, and is never refused.
 */
public final class RequestLimits {
  /** An item takes at most about 64 bytes, with its place in the lists that order it. */
  private static final long MAX_ITEMS = Runtime.getRuntime().maxMemory() / 128;

  /** Of a command that copies its words to the heap, as those that steer the node do. */
  private static final int MAX_TEXT_BYTES = 1024 * 1024;

  /** The system's reserve covers this much. */
  private static final int UNCHECKED_BYTES = 1024 * 1024;

  private static final Set<String> TEXT_GROUPS = Set.of("server", "connection", "cluster");
  private static final Set<String> TEXT_COMMANDS = Set.of("function|delete", "function|list");

  /** These are in such a group, but leave their words where they are. */
  private static final Set<String> DATA_COMMANDS =
      Set.of("ping", "echo", "memory|usage", "command|getkeys", "command|getkeysandflags");

  private RequestLimits() {}

  /** For a command that is about to hold {@code count} elements on the heap, to order them. */
  public static void checkItems(Call call, long count) {
    if (count > MAX_ITEMS && isLimited(call)) {
      throw new CommandException("ERR cannot order more than " + MAX_ITEMS + " elements at once");
    }
  }

  /** For a command that is about to take far more memory than its request has bytes. */
  public static void checkGrowth(Call call, long bytes) {
    checkGrowth(call, bytes, 0);
  }

  /** The same, part of the way: the data has grown by {@code storedBytes} of them already. */
  public static void checkGrowth(Call call, long bytes, long storedBytes) {
    if (bytes > UNCHECKED_BYTES
        && !call.engine().room().systemHas(bytes - storedBytes)
        && isLimited(call)) {
      throw new CommandException("OOM the system lacks the " + bytes + " bytes that this needs");
    }
  }

  /**
   * For a command that is about to copy some of the data. Weighing that takes a walk, which is left
   * out while even all the data would fit.
   */
  public static void checkCopy(Call call, LongSupplier bytes) {
    if (!call.engine().room().systemCouldHoldDataTwice()) {
      checkGrowth(call, bytes.getAsLong());
    }
  }

  /** What it takes to log a result of this size: it is spelled out, and then queued. */
  public static long bytesToLog(Call call, long resultBytes) {
    return call.engine().journal().hasReader() ? 2 * resultBytes : 0;
  }

  /**
   * Holds the reply to the client's output limit, as a read's always is. The command must change
   * nothing from here on.
   */
  public static void boundReply(Call call) {
    call.reply().buffer().limitGrowth(call.engine().outbox().maxReplyBytes(call.client));
  }

  static void checkText(Call call) {
    if (call.args.encoded().length() > MAX_TEXT_BYTES
        && takesText(call.command)
        && isLimited(call)) {
      throw new CommandException("ERR a request for '" + call.command.name() + "' is at most 1 MB");
    }
  }

  private static boolean isLimited(Call call) {
    return call.client.kind() != Client.Kind.PRIMARY;
  }

  private static boolean takesText(Command command) {
    return TEXT_GROUPS.contains(command.group())
        ? !DATA_COMMANDS.contains(command.name())
        : TEXT_COMMANDS.contains(command.name());
  }
}
