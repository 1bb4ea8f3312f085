package dev.redoubt.server.persistence;

import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Starved;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.list.End;
import java.util.function.IntConsumer;

/** Reads values into keys, a collection an element at a time. */
final class ValueReader {
  private static final int NODE_OF_ONE_ELEMENT = 1;
  private static final int NODE_OF_LISTPACK = 2;

  // Lengths of a score's text that stand for the score itself.
  private static final int SCORE_NAN = 253;
  private static final int SCORE_INFINITY = 254;
  private static final int SCORE_MINUS_INFINITY = 255;

  /** A count makes room for no more elements than this, since it may be untrue. */
  private static final int MOST_EXPECTED = 1 << 20;

  /** So that the choice of an encoding does not depend on where a chunk of input ends. */
  private static final int ALWAYS_CREDIBLE = 4096;

  private final RdbInput input;
  private final BloomCodec blooms;
  private final StreamReader streams;
  private final Word first = new Word();
  private final Word second = new Word();
  private final Word packed = new Word();
  private final TimedHashFormat timedHashes;
  private int version;

  /** Of the collection that is being read; 0 between values. */
  private long missingElements;

  private interface ElementReader {
    /** Says whether the element was new. */
    boolean readInto(Entry entry) throws Starved;
  }

  ValueReader(RdbInput input) {
    this.input = input;
    this.timedHashes = new TimedHashFormat(input, first, second, packed);
    streams = new StreamReader(input);
    this.blooms = new BloomCodec(input);
  }

  /** Of the file or payload, on which the meaning of a type can depend. */
  void setVersion(int version) {
    this.version = version;
  }

  boolean isValkeys() {
    return version == Rdb.VALKEY_VERSION;
  }

  /** After {@link Starved}, call it again for the same key when more bytes have come. */
  void read(int type, Entry entry, long deadline) throws Starved {
    // Release candidates of Redis 7.4 gave the same number to another form.
    if (type == Rdb.TYPE_VALKEY_TIMED_HASH && !isValkeys()) {
      throw unsupported();
    }
    switch (type) {
      case Rdb.TYPE_STRING -> entry.setString(input.readString(first), deadline);
      case Rdb.TYPE_LIST -> readCollection(entry, deadline, this::readListElement);
      case Rdb.TYPE_SET ->
          readCollection(entry, deadline, entry.asSet()::expectDistinct, this::readMember);
      case Rdb.TYPE_HASH -> readHash(entry, deadline, this::readField);
      case Rdb.TYPE_ZSET -> readSortedSet(entry, deadline, this::readScored);
      case Rdb.TYPE_TIMED_HASH -> {
        if (missingElements == 0) {
          timedHashes.readEarliest();
        }
        readHash(entry, deadline, timedHashes::readField);
      }
      case Rdb.TYPE_VALKEY_TIMED_HASH -> readHash(entry, deadline, timedHashes::readValkeyField);
      case Rdb.TYPE_ZSET_WITH_TEXT_SCORES -> readSortedSet(entry, deadline, this::readTextScored);
      case Rdb.TYPE_LIST_OF_ZIPLISTS -> readCollection(entry, deadline, this::readZiplistNode);
      case Rdb.TYPE_LIST_OF_LISTPACKS -> readCollection(entry, deadline, this::readListNode);
      case Rdb.TYPE_MODULE -> readBloom(entry, deadline);
      default -> {
        if (StreamFormat.isStream(type)) {
          streams.read(type, entry.asStream());
        } else {
          readPacked(type, entry);
        }
        applyDeadline(entry, deadline);
      }
    }
  }

  void release() {
    streams.release();
    first.release();
    second.release();
    packed.release();
  }

  private void readHash(Entry entry, long deadline, ElementReader field) throws Starved {
    readCollection(entry, deadline, entry.asHash()::expectDistinct, field);
  }

  private void readSortedSet(Entry entry, long deadline, ElementReader scored) throws Starved {
    readCollection(entry, deadline, entry.asSortedSet()::expect, scored);
  }

  private void readCollection(Entry entry, long deadline, ElementReader element) throws Starved {
    readCollection(entry, deadline, _ -> {}, element);
  }

  /** {@code expect} is first told how many elements will come at least, unless the data is bad. */
  private void readCollection(Entry entry, long deadline, IntConsumer expect, ElementReader element)
      throws Starved {
    if (missingElements == 0) {
      missingElements = input.readLength();
      int credible = Math.clamp(input.unreadBytes(), ALWAYS_CREDIBLE, MOST_EXPECTED);
      expect.accept((int) Math.min(missingElements, credible));
    }
    for (; missingElements > 0; missingElements--) {
      input.commit();
      requireNew(element.readInto(entry));
    }
    applyDeadline(entry, deadline);
  }

  private static void requireNew(boolean isNew) {
    if (!isNew) {
      throw new RdbException("an element comes twice");
    }
  }

  private static void applyDeadline(Entry entry, long deadline) {
    if (entry.exists() && deadline != Entry.NEVER) {
      entry.setDeadline(deadline);
    }
  }

  private void readBloom(Entry entry, long deadline) throws Starved {
    if (missingElements == 0) {
      missingElements = blooms.readHeader();
    }
    readCollection(entry, deadline, this::readBloomLayer);
  }

  private boolean readBloomLayer(Entry entry) throws Starved {
    blooms.readLayer(entry.asBloom(), missingElements == 1, first);
    return true;
  }

  private boolean readListElement(Entry entry) throws Starved {
    entry.asList().push(End.TAIL, input.readString(first));
    return true;
  }

  private boolean readMember(Entry entry) throws Starved {
    return entry.asSet().add(input.readString(first));
  }

  private boolean readField(Entry entry) throws Starved {
    return entry.asHash().put(input.readString(first), input.readString(second));
  }

  private boolean readScored(Entry entry) throws Starved {
    return putScored(entry, input.readString(first), input.readDouble());
  }

  private boolean readTextScored(Entry entry) throws Starved {
    Slice member = input.readString(first);
    int length = input.readByte();
    double score =
        switch (length) {
          case SCORE_NAN -> Double.NaN;
          case SCORE_INFINITY -> Double.POSITIVE_INFINITY;
          case SCORE_MINUS_INFINITY -> Double.NEGATIVE_INFINITY;
          default -> Doubles.parse(input.readBare(length, second));
        };
    return putScored(entry, member, score);
  }

  private boolean readZiplistNode(Entry entry) throws Starved {
    pushAll(new ZiplistReader(input.readString(packed)), entry);
    return true;
  }

  private boolean readListNode(Entry entry) throws Starved {
    long kind = input.readLength();
    if (kind == NODE_OF_ONE_ELEMENT) {
      return readListElement(entry);
    }
    PackedReader.require(kind == NODE_OF_LISTPACK);
    pushAll(new ListpackReader(input.readString(packed)), entry);
    return true;
  }

  private void readPacked(int type, Entry entry) throws Starved {
    switch (type) {
      case Rdb.TYPE_LIST_ZIPLIST -> readZiplistNode(entry);
      case Rdb.TYPE_SET_INTSET -> addIntegers(new IntsetReader(input.readString(packed)), entry);
      case Rdb.TYPE_SET_LISTPACK -> addAll(new ListpackReader(input.readString(packed)), entry);
      case Rdb.TYPE_HASH_ZIPMAP -> putFields(new ZipmapReader(input.readString(packed)), entry);
      case Rdb.TYPE_HASH_ZIPLIST -> putFields(new ZiplistReader(input.readString(packed)), entry);
      case Rdb.TYPE_HASH_LISTPACK -> putFields(new ListpackReader(input.readString(packed)), entry);
      case Rdb.TYPE_ZSET_ZIPLIST -> putScores(new ZiplistReader(input.readString(packed)), entry);
      case Rdb.TYPE_ZSET_LISTPACK -> putScores(new ListpackReader(input.readString(packed)), entry);
      case Rdb.TYPE_TIMED_HASH_LISTPACK -> requireNew(timedHashes.readPacked(entry));
      default -> throw unsupported();
    }
  }

  private static RdbException unsupported() {
    return new RdbException("this type or encoding is not supported");
  }

  private void pushAll(PackedReader elements, Entry entry) {
    while (elements.hasNext()) {
      entry.asList().push(End.TAIL, elements.next(first));
    }
  }

  private void addIntegers(IntsetReader numbers, Entry entry) {
    if (!entry.asSet().fillWithIntegers(numbers.size(), numbers::at)) {
      addAll(numbers, entry);
    }
  }

  private void addAll(PackedReader members, Entry entry) {
    entry.expectNames(members.guessCount());
    while (members.hasNext()) {
      requireNew(entry.asSet().add(members.next(first)));
    }
  }

  private void putFields(PackedReader pairs, Entry entry) {
    entry.expectNames(pairs.guessCount() / 2);
    while (pairs.hasNext()) {
      requireNew(entry.asHash().put(pairs.next(first), pairs.next(second)));
    }
  }

  private void putScores(PackedReader pairs, Entry entry) {
    entry.expectNames(pairs.guessCount() / 2);
    while (pairs.hasNext()) {
      requireNew(putScored(entry, pairs.next(first), Doubles.parse(pairs.next(second))));
    }
  }

  private static boolean putScored(Entry entry, Slice member, double score) {
    if (Double.isNaN(score)) {
      throw new RdbException("a score is not a number");
    }
    return Double.isNaN(entry.asSortedSet().put(member, score));
  }
}
