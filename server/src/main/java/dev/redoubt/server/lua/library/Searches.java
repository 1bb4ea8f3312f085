package dev.redoubt.server.lua.library;

import dev.redoubt.server.lua.value.Buffer;
import dev.redoubt.server.lua.value.Characters;
import dev.redoubt.server.lua.value.LuaError;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import dev.redoubt.server.lua.vm.Arguments;
import dev.redoubt.server.lua.vm.Builtin;
import dev.redoubt.server.lua.vm.LuaFunction;
import dev.redoubt.server.lua.vm.Site;
import org.jspecify.annotations.Nullable;

/** The string functions that take a pattern. In Lua 5.1 a zero byte ends a pattern. */
final class Searches {
  private static final String SPECIALS = "^$*+?.([%-";

  private final Arguments args;
  private final LuaString subject;
  private final LuaString pattern;
  private final PatternMatcher matcher;
  private int position;

  private Searches(Arguments args) {
    this.args = args;
    this.subject = StringLibrary.subject(args);
    this.pattern = args.string(2).beforeZero();
    this.matcher = new PatternMatcher(subject, pattern, args.meter());
  }

  static @Nullable Object find(Arguments args) {
    LuaString subject = StringLibrary.subject(args);
    LuaString text = args.string(2);
    if (!Values.isTrue(args.get(4)) && !isPlain(text)) {
      return new Searches(args).fromThirdArgument().findPattern();
    }
    int at = TextSearch.indexOf(subject, text, start(args, subject), args.meter());
    return at < 0 ? null : Values.results(at + 1.0, (double) (at + text.length()));
  }

  static @Nullable Object match(Arguments args) {
    Searches search = new Searches(args).fromThirdArgument();
    return search.seek(search.isAnchored()) == PatternMatcher.NO_MATCH
        ? null
        : search.matcher.allCaptures();
  }

  static Object matchAll(Arguments args) {
    Searches search = new Searches(args);
    return new Builtin(_ -> search.nextMatch());
  }

  static Object substitute(Arguments args) {
    return new Searches(args).replaceMatches();
  }

  private Searches fromThirdArgument() {
    position = start(args, subject);
    return this;
  }

  private static int start(Arguments args, LuaString subject) {
    return Math.max(StringLibrary.fromStart(args.longInteger(3, 1), subject) - 1, 0);
  }

  private boolean isAnchored() {
    return pattern.peek(0) == '^';
  }

  private static boolean isPlain(LuaString pattern) {
    for (byte c : pattern.beforeZero().bytes()) {
      if (SPECIALS.indexOf(c) >= 0) {
        return false;
      }
    }
    return true;
  }

  /** Moves the position to the start of the next match, and returns its end. */
  private int seek(boolean anchored) {
    for (; position <= subject.length(); position++) {
      position = anchored ? position : matcher.firstCandidate(position);
      int end = matcher.matchAt(position, anchored ? 1 : 0);
      if (end != PatternMatcher.NO_MATCH || anchored) {
        return end;
      }
    }
    return PatternMatcher.NO_MATCH;
  }

  private @Nullable Object findPattern() {
    int end = seek(isAnchored());
    if (end == PatternMatcher.NO_MATCH) {
      return null;
    }
    Object captures = matcher.captureCount() == 0 ? Values.NONE : matcher.allCaptures();
    return Values.prepend(position + 1.0, Values.prepend((double) end, captures));
  }

  private Object nextMatch() {
    int end = seek(false);
    if (end == PatternMatcher.NO_MATCH) {
      return Values.NONE;
    }
    position = Math.max(end, position + 1);
    return matcher.allCaptures();
  }

  private Object replaceMatches() {
    int limit = args.integer(4, Integer.MAX_VALUE);
    LuaString template = Values.toText(args.get(3));
    args.require(
        template != null || args.get(3) instanceof LuaTable || args.get(3) instanceof LuaFunction,
        3,
        "string/function/table expected");
    Buffer out = new Buffer(args.meter());
    int copied = 0;
    int count = 0;
    for (; count < (isAnchored() ? Math.min(limit, 1) : limit); count++) {
      int end = seek(isAnchored());
      if (end == PatternMatcher.NO_MATCH) {
        break;
      }
      out.put(subject, copied, position);
      if (template != null) {
        expand(template, out);
      } else {
        out.put(lookUp(args.get(3)));
      }
      copied = end;
      position = Math.max(end, position + 1);
    }
    return Values.results(out.put(subject, copied, subject.length()).build(), (double) count);
  }

  private void expand(LuaString template, Buffer out) {
    args.meter().spend(1L + template.length());
    for (int at = 0; at < template.length(); ) {
      int c = template.byteAt(at++);
      if (c != '%') {
        out.put(c);
        continue;
      }
      int escaped = Math.max(template.peek(at++), 0);
      if (escaped == '0') {
        out.put(matcher.wholeMatch());
      } else if (Characters.isDigit(escaped)) {
        out.put(BaseLibrary.describe(matcher.capture(escaped - '1')));
      } else {
        out.put(escaped);
      }
    }
  }

  private LuaString lookUp(@Nullable Object source) {
    Object value =
        source instanceof LuaTable
            ? args.machine().operators().index(Site.BUILTIN, source, matcher.capture(0))
            : Values.first(args.machine().call(source, matcher.allCaptures()));
    LuaString text = Values.isTrue(value) ? Values.toText(value) : matcher.wholeMatch();
    if (text == null) {
      throw LuaError.inCaller("invalid replacement value (a " + Values.typeName(value) + ")");
    }
    return text;
  }
}
