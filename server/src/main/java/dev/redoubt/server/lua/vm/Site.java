package dev.redoubt.server.lua.vm;

import dev.redoubt.server.lua.value.Values;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where an operation stands in the source, and what errors call its operands. */
public record Site(int line, List<Origin> operands) {
  /** For what a built-in function does on its own behalf. */
  public static final Site BUILTIN = new Site(0);

  /** For example, a {@code local} named {@code x}. */
  public record Origin(String kind, String name) {
    public static final Origin UNKNOWN = new Origin("", "?");
    public static final String METHOD = "method";
  }

  public Site(int line, Origin... operands) {
    this(line, List.of(operands));
  }

  boolean isInScript() {
    return line > 0;
  }

  Site withoutNames() {
    return new Site(line);
  }

  String misuse(String action, int operand, @Nullable Object value) {
    Origin origin = origin(operand);
    String what = "a " + Values.typeName(value) + " value";
    return origin.equals(Origin.UNKNOWN)
        ? "attempt to " + action + " " + what
        : "attempt to %s %s '%s' (%s)".formatted(action, origin.kind(), origin.name(), what);
  }

  /** The complaint of the function called here about one of its arguments. */
  String blame(int argument, String complaint) {
    Origin function = origin(0);
    int written = function.kind().equals(Origin.METHOD) ? argument - 1 : argument;
    return written == 0
        ? "calling '%s' on bad self (%s)".formatted(function.name(), complaint)
        : "bad argument #%s to '%s' (%s)".formatted(written, function.name(), complaint);
  }

  private Origin origin(int operand) {
    return operand < operands.size() ? operands.get(operand) : Origin.UNKNOWN;
  }
}
