package dev.redoubt.server.command;

import dev.redoubt.bytes.Glob;
import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the {@code SCAN} family has in common: the cursor, the options and the reply's shape. */
public record ScanOptions(
    @Nullable Glob pattern, long count, @Nullable Slice type, boolean noValues) {
  public static final String SYNTAX = "cursor [MATCH pattern] [COUNT count]";

  private static final int DEFAULT_COUNT = 10;
  private static final int MAX_CURSOR_BYTES = 64;
  private static final Pattern LOOSE_CURSOR = Pattern.compile("\\s*([+-]?\\d+)");
  private static final String INVALID_CURSOR = "ERR invalid cursor";

  /** Redis refuses a plain negative integer, and reads anything else as C's strtoull does. */
  public static long cursor(Call call, int index) {
    Slice text = call.arg(index);
    if (Integers.isValid(text)) {
      return call.integer(index, 0, Long.MAX_VALUE, INVALID_CURSOR);
    }
    if (text.length() <= MAX_CURSOR_BYTES) {
      Matcher loose = LOOSE_CURSOR.matcher(text.toCString());
      if (loose.matches() && new BigInteger(loose.group(1)).abs().bitLength() <= Long.SIZE) {
        return new BigInteger(loose.group(1)).longValue();
      }
    }
    throw new CommandException(INVALID_CURSOR);
  }

  public static ScanOptions parse(Call call, int first) {
    String command = call.command().name();
    Glob pattern = null;
    long count = DEFAULT_COUNT;
    Slice type = null;
    boolean noValues = false;
    for (int i = first; i < call.count(); i++) {
      Slice option = call.arg(i);
      if (option.is("MATCH")) {
        pattern = new Glob(call.arg(++i));
      } else if (option.is("COUNT")) {
        count = call.integer(++i);
      } else if (option.is("TYPE") && command.equals("scan")) {
        type = call.arg(++i);
      } else if (!option.is("NOVALUES")) {
        throw CommandException.syntax();
      } else if (command.equals("hscan")) {
        noValues = true;
      } else {
        throw new CommandException("ERR NOVALUES option can only be used in HSCAN");
      }
      if (count < 1) {
        throw CommandException.syntax();
      }
    }
    return new ScanOptions(pattern, count, type, noValues);
  }

  public boolean matches(Slice name) {
    return pattern == null || pattern.matches(name);
  }

  /** Makes a scan's reply of the {@code elements} that were written since {@code mark}. */
  public static void finish(Reply reply, long mark, long elements, long nextCursor) {
    long header = reply.mark();
    reply.array(2);
    reply.bulk(nextCursor);
    reply.array(elements);
    reply.moveBefore(mark, header);
  }
}
