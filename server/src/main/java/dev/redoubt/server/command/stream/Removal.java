package dev.redoubt.server.command.stream;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.storage.stream.Group;
import dev.redoubt.server.storage.stream.References;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import dev.redoubt.server.storage.stream.Trim;
import org.jspecify.annotations.Nullable;

/**
 * Takes entries out of the stream that a command names first. Valkey knows no options about
 * references, so their outcome is logged in the older commands.
 */
final class Removal {
  private static final Slice XACK = Slice.constant("XACK");
  private static final Slice XDEL = Slice.constant("XDEL");
  private static final Slice XTRIM = Slice.constant("XTRIM");
  private static final Slice MAXLEN = Slice.constant("MAXLEN");
  private static final Slice MINID = Slice.constant("MINID");
  private static final Slice ACKED = Slice.constant("ACKED");

  private Removal() {}

  static boolean acknowledge(Call call, Group group, StreamId id) {
    boolean wasPending = group.acknowledge(id);
    if (wasPending) {
      logAcknowledged(call, group, id);
    }
    return wasPending;
  }

  /** Does what {@code references} asks before an entry is removed, and says whether it may be. */
  static boolean letGo(Call call, StreamValue stream, StreamId id, References references) {
    return stream.groups().letGo(id, references, (group, _) -> logAcknowledged(call, group, id));
  }

  static boolean delete(Call call, StreamValue stream, StreamId id) {
    boolean existed = stream.delete(id);
    if (existed) {
      call.logAs(XDEL).add(call.arg(1)).addDashed(id.millis(), id.sequence());
    }
    return existed;
  }

  /** As {@link StreamValue#trim}. It logs only what happens to the groups. */
  static @Nullable StreamId trim(Call call, StreamValue stream, Trim trim) {
    return stream.trim(trim, (group, id) -> logAcknowledged(call, group, id));
  }

  /**
   * Whether a trim left no entry before the last that it removed, so that a length describes it.
   */
  static boolean isClean(StreamValue stream, Trim trim, StreamId reached) {
    return trim.references() != References.ACKED
        || stream.length() == 0
        || reached.isBefore(stream.firstId());
  }

  /** Unlike the request, it does not depend on where the reader's pages end. */
  static Effect addLength(StreamValue stream, Effect effect) {
    return effect.add(MAXLEN).add(stream.length());
  }

  /** {@code XDEL} cannot stand for a trim with gaps, since it raises the greatest deleted ID. */
  static void logTrim(Call call, StreamValue stream, Trim trim, StreamId reached) {
    Effect effect = call.logAs(XTRIM).add(call.arg(1));
    if (isClean(stream, trim, reached)) {
      addLength(stream, effect);
    } else if (reached.isMax()) {
      effect.add(MAXLEN).add(0).add(ACKED);
    } else {
      effect.add(MINID).addDashed(reached.next().millis(), reached.next().sequence()).add(ACKED);
    }
  }

  private static void logAcknowledged(Call call, Group group, StreamId id) {
    call.logAs(XACK).add(call.arg(1)).add(group.name()).addDashed(id.millis(), id.sequence());
  }
}
