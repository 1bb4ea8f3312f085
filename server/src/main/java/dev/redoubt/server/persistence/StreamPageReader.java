package dev.redoubt.server.persistence;

import static dev.redoubt.server.persistence.StreamFormat.require;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.persistence.RdbInput.Word;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Adds the listpacks of one stream to it, each as a page. */
final class StreamPageReader {
  private final Word word = new Word();

  /** Room for each field and value of an entry that was packed as a number. */
  private final NativeBuffer sharedDigits = new NativeBuffer();

  private final NativeBuffer digits = new NativeBuffer();
  private StreamId lastLive = StreamId.MIN;

  /** Null until the page in hand has an entry. */
  private @Nullable StreamId firstOfPage;

  void read(StreamId base, Slice packed, StreamValue stream) {
    ListpackReader listpack = new ListpackReader(packed);
    long live = listpack.nextInteger(word);
    long deleted = listpack.nextInteger(word);
    List<Slice> shared = readWords(listpack, listpack.nextInteger(word), sharedDigits);
    require(listpack.nextInteger(word) == 0);
    long lengthBefore = stream.length();
    long entries = 0;
    try {
      for (; listpack.hasNext(); entries++) {
        readEntry(listpack, base, shared, stream);
      }
    } finally {
      if (firstOfPage != null) {
        stream.endRestoredPage();
        firstOfPage = null;
      }
    }
    require(stream.length() - lengthBefore == live && entries - live == deleted);
  }

  /** Ends a stream, and returns the ID of its last entry. */
  StreamId finish() {
    StreamId last = lastLive;
    lastLive = StreamId.MIN;
    return last;
  }

  void release() {
    word.release();
    sharedDigits.release();
    digits.release();
  }

  private void readEntry(
      ListpackReader listpack, StreamId base, List<Slice> shared, StreamValue stream) {
    long flags = listpack.nextInteger(word);
    StreamId id =
        new StreamId(
            base.millis() + listpack.nextInteger(word),
            base.sequence() + listpack.nextInteger(word));
    boolean sameFields = (flags & StreamFormat.SAME_FIELDS_FLAG) != 0;
    List<Slice> words =
        sameFields
            ? interleave(shared, readWords(listpack, shared.size(), digits))
            : readWords(listpack, 2 * listpack.nextInteger(word), digits);
    require(
        listpack.nextInteger(word) == StreamFormat.elementsOfEntry(words.size() / 2, sameFields));
    require(lastLive.isBefore(id) && (firstOfPage == null ? sameFields : firstOfPage.isBefore(id)));
    boolean deleted = (flags & StreamFormat.DELETED_FLAG) != 0;
    stream.restore(id, words, firstOfPage == null, deleted);
    firstOfPage = firstOfPage == null ? id : firstOfPage;
    lastLive = deleted ? lastLive : id;
  }

  private List<Slice> readWords(ListpackReader listpack, long count, NativeBuffer room) {
    require(count > 0 && count <= listpack.remaining() / 2);
    long next = room.reserve(count * Integers.MAX_LENGTH);
    List<Slice> words = new ArrayList<>();
    for (long i = 0; i < count; i++) {
      Slice text = listpack.next(word);
      long address = text.address();
      if (text.length() <= Integers.MAX_LENGTH) {
        text.copyTo(next);
        address = next;
        next += text.length();
      }
      words.add(new Slice().set(address, text.length()));
    }
    return words;
  }

  private static List<Slice> interleave(List<Slice> fields, List<Slice> values) {
    List<Slice> words = new ArrayList<>(2 * fields.size());
    for (int i = 0; i < fields.size(); i++) {
      words.add(fields.get(i));
      words.add(values.get(i));
    }
    return words;
  }
}
