package dev.redoubt.server.storage.stream;

import static dev.redoubt.server.storage.list.PageLimit.weight;
import static dev.redoubt.server.storage.list.PageLimit.weightOfInteger;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.storage.EncodingLimits;
import dev.redoubt.server.storage.list.Element;
import dev.redoubt.server.storage.memory.Allocator;
import dev.redoubt.server.storage.memory.Blob;
import java.util.List;

/** Adds an entry to a {@link Page}. Its words are fields and values in turn. */
final class PageWriter {
  private static final int MAX_WORD_OVERHEAD = 10;

  /** A listpack's own bytes, and the zero that ends the shared fields. */
  private static final int EMPTY_WEIGHT = 7 + 2;

  private static final int FLAGS_WEIGHT = 2;

  /** The numbers in a listpack's entry beside its words: flags and the two parts of the ID. */
  private static final int HEAD_ELEMENTS = 3;

  private PageWriter() {}

  static boolean hasRoom(long page, List<Slice> words, EncodingLimits limits) {
    long weight =
        (long) Page.weight(page)
            + weightOfInteger(Page.live(page))
            + weightOfInteger(Page.deleted(page));
    for (int i = 0; i < words.size(); i++) {
      weight += words.get(i).length();
    }
    return isBelow(weight, limits.streamNodeMaxBytes)
        && isBelow((long) Page.live(page) + Page.deleted(page), limits.streamNodeMaxEntries)
        && weight + (long) MAX_WORD_OVERHEAD * words.size() < StreamValue.MAX_ENTRY_BYTES;
  }

  private static boolean isBelow(long amount, long limit) {
    return limit == 0 || amount < limit;
  }

  /** Returns the address of the entry. */
  static long append(Allocator allocator, long page, StreamId id, List<Slice> words) {
    StreamId first = Page.firstId(page);
    long millis = id.millis() - first.millis();
    long sequence = millis == 0 ? id.sequence() - first.sequence() : id.sequence();
    int fields = words.size() / 2;
    boolean isFirst = Page.length(page) == 0;
    boolean shares = !isFirst && hasSharedFields(page, words);

    int bytes = 1 + Varint.size(millis) + Varint.size(sequence) + sizeOf(words, 1);
    int weight =
        FLAGS_WEIGHT
            + weightOfInteger(millis)
            + weightOfInteger(id.sequence() - first.sequence())
            + weightOf(words, 1)
            + weightOfInteger(HEAD_ELEMENTS + (shares || isFirst ? fields : 2L * fields + 1));
    if (!shares) {
      bytes += Varint.size(fields) + sizeOf(words, 0);
      weight += weightOfInteger(fields) + weightOf(words, 0) + (isFirst ? EMPTY_WEIGHT : 0);
    }

    long entry = Page.extend(allocator, page, id, Element.size(bytes), weight);
    long at = Element.frame(entry, bytes);
    Memory.putByte(at, shares ? Page.SHARES_FIELDS_FLAG : 0);
    at = Varint.write(Varint.write(at + 1, millis), sequence);
    if (!shares) {
      at = write(Varint.write(at, fields), words, 0);
    }
    write(at, words, 1);
    return entry;
  }

  private static boolean hasSharedFields(long page, List<Slice> words) {
    long at = Page.sharedFields(page);
    long fields = Varint.read(at);
    if (2 * fields != words.size()) {
      return false;
    }
    at += Varint.size(fields);
    for (int i = 0; i < words.size(); i += 2, at = Blob.end(at)) {
      if (!Blob.holds(at, words.get(i))) {
        return false;
      }
    }
    return true;
  }

  // Each of these takes every other word: from 0 the fields, from 1 the values.

  private static int sizeOf(List<Slice> words, int first) {
    int size = 0;
    for (int i = first; i < words.size(); i += 2) {
      size += Blob.size(words.get(i).length());
    }
    return size;
  }

  private static int weightOf(List<Slice> words, int first) {
    int weight = 0;
    for (int i = first; i < words.size(); i += 2) {
      weight += weight(words.get(i));
    }
    return weight;
  }

  private static long write(long start, List<Slice> words, int first) {
    long at = start;
    for (int i = first; i < words.size(); i += 2) {
      at = Blob.write(at, words.get(i));
    }
    return at;
  }
}
