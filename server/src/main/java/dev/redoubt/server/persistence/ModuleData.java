package dev.redoubt.server.persistence;

import com.google.common.io.BaseEncoding;
import com.google.common.primitives.Longs;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;

/**
 * What a module of Redis or Valkey saves. Each field follows a code for its kind, so the whole can
 * be stepped over without knowing the module.
 *
 * <pre>
 * value    | ID | field... | 0 |                   the ID is a name (54 bits) and a version (10)
 * own data | MODULE_DATA | ID | field... | 0 |     such as the definitions of search indexes
 * metadata | KEY_METADATA | count | each: class (4), field..., 0 |      before the type of a key
 * </pre>
 */
final class ModuleData {
  static final int END = 0;
  static final int UNSIGNED = 2;
  static final int DOUBLE = 4;
  static final int STRING = 5;
  private static final int SIGNED = 1;
  private static final int FLOAT = 3;

  private static final int NAME_LETTERS = 9;

  private ModuleData() {}

  static String name(long id) {
    return BaseEncoding.base64Url().encode(Longs.toByteArray(id)).substring(0, NAME_LETTERS);
  }

  /** Says whether there was a field, and not the end. */
  static boolean skipField(RdbInput input, Word scratch) throws Starved {
    int kind = input.readByte();
    switch (kind) {
      case END -> {}
      case SIGNED, UNSIGNED -> input.readUnsigned();
      case FLOAT -> input.readInt();
      case DOUBLE -> input.readLong();
      case STRING -> input.readString(scratch);
      default -> throw new RdbException("the data of a module is malformed");
    }
    return kind != END;
  }

  static void skipKeyMetadata(RdbInput input, Word scratch) throws Starved {
    for (long classes = input.readLength(); classes > 0; classes--) {
      input.readInt();
      while (skipField(input, scratch)) {
        // Only the key that follows is of interest.
      }
    }
  }
}
