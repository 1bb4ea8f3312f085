package dev.redoubt.server.persistence;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.KeyLoader;
import dev.redoubt.server.storage.Keyspace;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads an RDB file into an empty keyspace as its bytes arrive. It holds no more of them than the
 * longest string needs, and the work of a call is in proportion to the bytes that it completes.
 *
 * <p>The data can be trusted only once {@link #finish} has returned. The owner must {@link
 * #release} the reader.
 */
public final class RdbReader {
  private static final Logger LOG = LoggerFactory.getLogger(RdbReader.class);

  /** Auxiliary fields past these bounds are of no use to anyone, and are not kept. */
  private static final int MAX_NOTES = 64;

  private static final int MAX_NOTE_BYTES = 256;

  private static final int MAX_SHOWN_KEY_BYTES = 128;

  private enum Next {
    HEADER,
    ITEM,
    VALUE,
    MODULE_DATA,
    CHECKSUM,
    NOTHING
  }

  private final Keyspace keyspace;
  private final KeyLoader loader;
  private final RdbInput input = new RdbInput();
  private final ValueReader values = new ValueReader(input);
  private final Word first = new Word();
  private final Word second = new Word();
  private final NativeBuffer keyBytes = new NativeBuffer();
  private final Slice key = new Slice();
  private final Map<String, String> notes = new HashMap<>();
  private Next next = Next.HEADER;
  private int type;
  private boolean mayBeFollowed;
  private long deadline = Entry.NEVER;

  public RdbReader(Keyspace keyspace) {
    this.keyspace = keyspace;
    loader = new KeyLoader(keyspace, RdbReader::refuseDuplicate);
  }

  /**
   * Loads all that these bytes complete. Keys that have expired are loaded too.
   *
   * @throws RdbException if the file is damaged or holds what cannot be loaded
   */
  public void read(long address, int length) {
    input.append(address, length);
    try {
      while (input.hasUnreadBytes() && !(mayBeFollowed && hasEnded())) {
        step();
        input.commit();
      }
    } catch (Starved _) {
      // The item is read again when there is more of it.
    } finally {
      loader.flush(); // Also at damage, so that the keys before it can be rescued.
    }
  }

  /**
   * There are no more bytes.
   *
   * @throws RdbException if the file was cut short
   */
  public void finish() {
    if (next != Next.NOTHING) {
      throw new RdbException("the data ends too soon");
    }
  }

  /** As {@link #read}, but leaves unread what follows the data, as commands do in a log. */
  public void readUpToEnd(long address, int length) {
    mayBeFollowed = true;
    read(address, length);
  }

  public boolean hasEnded() {
    return next == Next.NOTHING;
  }

  /** How many of the bytes so far come after the last whole item. */
  public long unreadBytes() {
    return input.uncommittedBytes();
  }

  /** The value of an auxiliary field. */
  public Optional<String> note(String name) {
    return Optional.ofNullable(notes.get(name));
  }

  public void release() {
    loader.release();
    input.release();
    values.release();
    first.release();
    second.release();
    keyBytes.release();
  }

  private void step() throws Starved {
    switch (next) {
      case HEADER -> readHeader();
      case ITEM -> readItem();
      case VALUE -> readValue();
      case MODULE_DATA -> next = ModuleData.skipField(input, first) ? next : Next.ITEM;
      case CHECKSUM -> readChecksum();
      case NOTHING -> throw new RdbException("there are bytes after the end of the data");
    }
  }

  private void readHeader() throws Starved {
    String header = input.readBare(Rdb.MAGIC.length() + Rdb.VERSION_DIGITS, first).toLatin1();
    String magic = header.startsWith(Rdb.VALKEY_MAGIC) ? Rdb.VALKEY_MAGIC : Rdb.MAGIC;
    if (!header.matches(magic + "\\d+")) {
      throw new RdbException("the data is not in Redis's RDB format");
    }
    int version = Integer.parseInt(header.substring(magic.length()));
    if (!Rdb.isReadable(version)) {
      throw new RdbException("RDB version " + version + " is not supported");
    }
    values.setVersion(version);
    next = Next.ITEM;
  }

  private void readItem() throws Starved {
    int code = input.readByte();
    switch (code) {
      case Rdb.AUX -> keepNote(input.readString(first), input.readString(second));
      case Rdb.FUNCTION -> addLibrary(input.readString(first));
      case Rdb.SELECT -> select(input.readLength());
      case Rdb.EXPIRE_MILLIS -> deadline = Math.max(0, input.readLong());
      case Rdb.EXPIRE_SECONDS -> deadline = Math.max(0, 1000L * input.readInt());
      case Rdb.IDLE_SECONDS -> input.readLength();
      case Rdb.FREQUENCY -> input.readByte();
      case Rdb.TABLE_SIZES -> {
        loader.expect(input.readLength());
        input.readLength();
      }
      case Rdb.SLOT_SIZES -> {
        input.readLength();
        input.readLength();
        input.readLength();
      }
      case Rdb.MODULE_DATA -> leaveOutModuleData(input.readUnsigned());
      case Rdb.KEY_METADATA -> refuseKeyMetadata();
      case Rdb.END -> next = Next.CHECKSUM;
      default -> readKey(code);
    }
  }

  private void keepNote(Slice name, Slice value) {
    if (notes.size() < MAX_NOTES && name.length() + value.length() <= MAX_NOTE_BYTES) {
      notes.put(name.toString(), value.toString());
    }
  }

  private void addLibrary(Slice source) {
    try {
      keyspace.libraries().orElseThrow(() -> new RdbException("it has functions")).add(source);
    } catch (IllegalArgumentException e) {
      throw new RdbException("a library of functions cannot be loaded: " + e.getMessage());
    }
  }

  /** Builds of Redis with modules save some even when no key uses them. */
  private void leaveOutModuleData(long id) {
    LOG.warn("Leaving out what the module {} saved beside the keys", ModuleData.name(id));
    next = Next.MODULE_DATA;
  }

  private void refuseKeyMetadata() throws Starved {
    if (values.isValkeys()) {
      throw new RdbException("it was saved while a cluster was moving slots to its node");
    }
    ModuleData.skipKeyMetadata(input, first);
    readKey(input.readByte());
    throw aboutKey(new RdbException("the metadata that a module gave it is not supported"));
  }

  private void select(long number) {
    int count = keyspace.databases().size();
    if (number >= count) {
      throw new RdbException("it uses database " + number + ", but databases is set to " + count);
    }
    loader.select(keyspace.databases().get((int) number));
  }

  private void readKey(int code) throws Starved {
    if (code >= Rdb.FIRST_OPCODE) {
      throw new RdbException("RDB opcode " + code + " is not supported");
    }
    Slice name = input.readString(first);
    keyBytes.truncate(0);
    keyBytes.append(name);
    loader.begin(keyBytes.view(key));
    type = code;
    next = Next.VALUE;
  }

  private void readValue() throws Starved {
    try {
      values.read(type, loader.entry(), deadline);
    } catch (RdbException e) {
      throw aboutKey(e);
    }
    loader.add();
    deadline = Entry.NEVER;
    next = Next.ITEM;
  }

  private RdbException aboutKey(RdbException cause) {
    return new RdbException(
        "key '%s' (%s): %s".formatted(shown(key), Rdb.describeType(type), cause.getMessage()),
        cause);
  }

  private static void refuseDuplicate(Slice key) {
    throw new RdbException("key '%s' comes twice".formatted(shown(key)));
  }

  private static Slice shown(Slice key) {
    return new Slice().set(key.address(), Math.min(key.length(), MAX_SHOWN_KEY_BYTES));
  }

  private void readChecksum() throws Starved {
    long stored = input.readLong();
    // Zero is what a writer with checksums turned off leaves.
    if (stored != 0 && stored != input.checksum()) {
      throw new RdbException("the checksum is wrong");
    }
    next = Next.NOTHING;
  }
}
