package dev.redoubt.server.command.string;

import com.dynatrace.hash4j.hashing.ByteAccess;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import com.google.common.base.Ascii;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.CommandException;
import java.util.HexFormat;

/** The short stand-in for a string that {@code DIGEST} gives: its XXH3 hash in hexadecimal. */
final class Digest {
  private static final int DIGITS = 16;
  private static final Hasher64 XXH3 = Hashing.xxh3_64();
  private static final ByteAccess<Slice> IN_PLACE =
      new ByteAccess<>() {
        @Override
        public byte getByte(Slice bytes, long offset) {
          return (byte) Memory.getByte(bytes.address() + offset);
        }

        @Override
        public int getInt(Slice bytes, long offset) {
          return Memory.getInt(bytes.address() + offset);
        }

        @Override
        public long getLong(Slice bytes, long offset) {
          return Memory.getLong(bytes.address() + offset);
        }
      };

  private Digest() {}

  static String of(Slice value) {
    return HexFormat.of().toHexDigits(XXH3.hashBytesToLong(value, 0, value.length(), IN_PLACE));
  }

  static boolean matches(Slice value, Slice digest) {
    if (digest.length() != DIGITS) {
      throw new CommandException("ERR must be exactly 16 hexadecimal characters");
    }
    return Ascii.equalsIgnoreCase(of(value), digest.toLatin1());
  }
}
