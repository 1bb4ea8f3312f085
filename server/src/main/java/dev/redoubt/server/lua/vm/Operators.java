package dev.redoubt.server.lua.vm;

import static java.util.Objects.requireNonNull;

import dev.redoubt.server.lua.value.Heap;
import dev.redoubt.server.lua.value.LuaString;
import dev.redoubt.server.lua.value.LuaTable;
import dev.redoubt.server.lua.value.Values;
import org.jspecify.annotations.Nullable;

/** The operators in full, with conversions, metamethods and errors. Nodes do the easy cases. */
public final class Operators {
  public static final LuaString INDEX = LuaString.name("__index");

  private static final LuaString NEW_INDEX = LuaString.name("__newindex");
  private static final LuaString CALL = LuaString.name("__call");
  private static final LuaString NEGATE = LuaString.name("__unm");
  private static final LuaString CONCAT = LuaString.name("__concat");
  private static final LuaString EQUAL = LuaString.name("__eq");
  private static final LuaString LESS = LuaString.name("__lt");
  private static final LuaString AT_MOST = LuaString.name("__le");
  private static final int MAX_DELEGATIONS = 100;

  private final Machine machine;
  private @Nullable LuaTable stringMetatable;

  Operators(Machine machine) {
    this.machine = machine;
  }

  public void setStringMetatable(LuaTable metatable) {
    stringMetatable = metatable;
  }

  public @Nullable LuaTable metatable(@Nullable Object value) {
    if (value instanceof LuaTable table) {
      return table.metatable();
    }
    return value instanceof LuaString ? stringMetatable : null;
  }

  public @Nullable Object metamethod(@Nullable Object value, LuaString event) {
    LuaTable metatable = metatable(value);
    return metatable == null ? null : metatable.field(event);
  }

  public @Nullable Double toNumber(@Nullable Object value) {
    machine.meter.spendOn(value);
    return Values.toNumber(value);
  }

  public @Nullable Object index(Site site, @Nullable Object target, @Nullable Object key) {
    Object current = target;
    for (int i = 0; i < MAX_DELEGATIONS; i++) {
      Object value = current instanceof LuaTable table ? table.get(key) : null;
      if (value != null) {
        return value;
      }
      Object handler = delegate(site, i, current, INDEX);
      if (handler == null) {
        return null;
      }
      if (handler instanceof LuaFunction) {
        return invoke(site, handler, current, key);
      }
      current = handler;
    }
    throw machine.failure(site, "loop in gettable");
  }

  void assign(Site site, @Nullable Object target, @Nullable Object key, @Nullable Object value) {
    Object current = target;
    for (int i = 0; i < MAX_DELEGATIONS; i++) {
      Object handler = delegate(site, i, current, NEW_INDEX);
      if (current instanceof LuaTable table) {
        requireStorable(site, table, key);
        if (handler == null || table.get(key) != null) {
          table.set(key, value);
          return;
        }
      }
      if (handler instanceof LuaFunction) {
        invoke(site, handler, current, key, value);
        return;
      }
      current = handler;
    }
    throw machine.failure(site, "loop in settable");
  }

  void requireStorable(Site site, LuaTable table, @Nullable Object key) {
    String refusal = table.refusal(key);
    if (refusal != null) {
      throw machine.failure(site, refusal);
    }
  }

  /** The function that stands in when {@code value}, which is none, is called. */
  LuaFunction caller(Site site, @Nullable Object value) {
    if (metamethod(value, CALL) instanceof LuaFunction function) {
      return function;
    }
    throw machine.failure(site, site.misuse("call", 0, value));
  }

  @Nullable Object arithmetic(
      Site site, Arithmetic operation, @Nullable Object left, @Nullable Object right) {
    Double first = toNumber(left);
    Double second = toNumber(right);
    if (first != null && second != null) {
      return operation.apply(first, second);
    }
    return delegatePair(site, operation.event(), left, right, first == null ? 0 : 1);
  }

  @Nullable Object negate(Site site, @Nullable Object operand) {
    Double number = toNumber(operand);
    return number != null ? (Object) (-number) : delegatePair(site, NEGATE, operand, operand, 0);
  }

  double length(Site site, @Nullable Object operand) {
    if (operand instanceof LuaTable table) {
      return table.length();
    }
    if (operand instanceof LuaString string) {
      return string.length();
    }
    throw machine.failure(site, site.misuse("get length of", 0, operand));
  }

  /** Joins from the right, each run of strings and numbers at once. Overwrites {@code parts}. */
  @Nullable Object concatenate(Site site, @Nullable Object[] parts) {
    int last = parts.length - 1;
    while (last > 0) {
      int first = last + 1;
      while (first > 0 && isText(parts[first - 1])) {
        first--;
      }
      if (first < last) {
        parts[first] = join(parts, first, last + 1);
        last = first;
      } else {
        last--;
        parts[last] = concatenatePair(site, parts, last);
      }
    }
    return parts[0];
  }

  boolean equal(Site site, @Nullable Object left, @Nullable Object right) {
    if (left instanceof LuaTable && right instanceof LuaTable && !left.equals(right)) {
      Object handler = sharedMetamethod(left, right, EQUAL);
      return handler != null && Values.isTrue(invoke(site, handler, left, right));
    }
    machine.meter.spendOn(right);
    return Values.same(left, right);
  }

  public boolean less(Site site, @Nullable Object left, @Nullable Object right, boolean orEqual) {
    if (left instanceof Double first && right instanceof Double second) {
      return orEqual ? first <= second : first < second;
    }
    if (left instanceof LuaString first && right instanceof LuaString second) {
      machine.meter.spendOn(second);
      return first.compareTo(second) < (orEqual ? 1 : 0);
    }
    return lessByMetamethod(site, left, right, orEqual);
  }

  private boolean lessByMetamethod(
      Site site, @Nullable Object left, @Nullable Object right, boolean orEqual) {
    Object handler = sharedMetamethod(left, right, orEqual ? AT_MOST : LESS);
    if (handler != null) {
      return Values.isTrue(invoke(site, handler, left, right));
    }
    if (orEqual && sharedMetamethod(left, right, LESS) != null) {
      return !lessByMetamethod(site, right, left, false);
    }
    String first = Values.typeName(left);
    String second = Values.typeName(right);
    String types = first.equals(second) ? "two " + first + " values" : first + " with " + second;
    throw machine.failure(site, "attempt to compare " + types);
  }

  private static boolean isText(@Nullable Object value) {
    return value instanceof LuaString || value instanceof Double;
  }

  private LuaString join(@Nullable Object[] parts, int from, int to) {
    long length = 0;
    for (int i = from; i < to; i++) {
      LuaString text = requireNonNull(Values.toText(parts[i]));
      parts[i] = text;
      length += text.length();
    }
    machine.meter.spendBytes(length);
    byte[] joined = Heap.bytes(length);
    for (int i = from, at = 0; i < to; i++) {
      byte[] bytes = ((LuaString) requireNonNull(parts[i])).bytes();
      System.arraycopy(bytes, 0, joined, at, bytes.length);
      at += bytes.length;
    }
    return LuaString.wrap(joined);
  }

  private @Nullable Object concatenatePair(Site site, @Nullable Object[] parts, int left) {
    Object handler = eitherMetamethod(parts[left], parts[left + 1], CONCAT);
    if (handler == null) {
      int culprit = isText(parts[left]) ? left + 1 : left;
      throw machine.failure(site, site.misuse("concatenate", culprit, parts[culprit]));
    }
    return invoke(site, handler, parts[left], parts[left + 1]);
  }

  /** What takes over an access that {@code value} cannot serve. Only a table may have nothing. */
  private @Nullable Object delegate(Site site, int hops, @Nullable Object value, LuaString event) {
    Object handler = metamethod(value, event);
    if (handler == null && !(value instanceof LuaTable)) {
      throw machine.failure(
          site, (hops == 0 ? site : site.withoutNames()).misuse("index", 0, value));
    }
    return handler;
  }

  private @Nullable Object delegatePair(
      Site site, LuaString event, @Nullable Object left, @Nullable Object right, int culprit) {
    Object handler = eitherMetamethod(left, right, event);
    if (handler == null) {
      throw machine.failure(
          site, site.misuse("perform arithmetic on", culprit, culprit == 0 ? left : right));
    }
    return invoke(site, handler, left, right);
  }

  private @Nullable Object eitherMetamethod(
      @Nullable Object left, @Nullable Object right, LuaString event) {
    Object handler = metamethod(left, event);
    return handler != null ? handler : metamethod(right, event);
  }

  private @Nullable Object sharedMetamethod(
      @Nullable Object left, @Nullable Object right, LuaString event) {
    Object handler = metamethod(left, event);
    return Values.same(handler, metamethod(right, event)) ? handler : null;
  }

  private @Nullable Object invoke(Site site, Object handler, @Nullable Object... arguments) {
    return Values.first(machine.call(site.withoutNames(), handler, arguments));
  }
}
