package dev.redoubt.server.command.transfer;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.config.RdbDialect;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Effect;
import dev.redoubt.server.persistence.Payload;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.ValueType;

/** Logs a {@code RESTORE} for Redis and Valkey alike, though each refuses the other's payloads. */
final class RestoreEffect {
  private static final Slice ABSTTL = Slice.constant("ABSTTL");
  private static final Slice HSETEX = Slice.constant("HSETEX");
  private static final Slice PXAT = Slice.constant("PXAT");
  private static final Slice FIELDS = Slice.constant("FIELDS");
  private static final Slice PEXPIREAT = Slice.constant("PEXPIREAT");

  private RestoreEffect() {}

  /** {@code value} is the draft that the request's payload gave. A deadline of 0 is none. */
  static void log(Call call, Entry value, long deadline) {
    if (value.type() == ValueType.HASH && value.asHash().earliestDeadline() != Entry.NEVER) {
      logFields(call, value, deadline);
    } else if (!Payload.isPortable(call.arg(3))) {
      logDumpedAgain(call, value, deadline);
    } else if (deadline != call.integer(2)) {
      logRestore(call, call.arg(3), deadline);
    }
  }

  /** The two have no payload in common for deadlines of fields. */
  private static void logFields(Call call, Entry hash, long deadline) {
    Slice key = call.arg(1);
    call.logAs(DumpCommands.DEL).add(key);
    hash.asHash()
        .forEachStored(
            (field, value, fieldDeadline) -> {
              Effect effect = call.logAs(HSETEX).add(key);
              if (fieldDeadline != Entry.NEVER) {
                effect.add(PXAT).add(fieldDeadline);
              }
              effect.add(FIELDS).add(1).add(field).add(value);
            });
    if (deadline != 0) {
      call.logAs(PEXPIREAT).add(key).add(deadline);
    }
  }

  private static void logDumpedAgain(Call call, Entry value, long deadline) {
    NativeBuffer payload = new NativeBuffer();
    try {
      Payload.write(value, RdbDialect.REDIS, payload);
      boolean fits = payload.size() <= call.maxStringBytes();
      logRestore(call, fits ? payload.view(new Slice()) : call.arg(3), deadline);
    } finally {
      payload.release();
    }
  }

  private static void logRestore(Call call, Slice payload, long deadline) {
    Effect effect = call.logAs(DumpCommands.RESTORE).add(call.arg(1)).add(deadline).add(payload);
    for (int i = 4; i < call.count(); i++) {
      effect.add(call.arg(i));
    }
    effect.add(ABSTTL);
  }
}
