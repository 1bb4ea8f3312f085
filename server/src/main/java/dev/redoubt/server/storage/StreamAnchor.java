package dev.redoubt.server.storage;

import dev.redoubt.server.storage.memory.Relocation;
import dev.redoubt.server.storage.stream.Anchor;
import dev.redoubt.server.storage.stream.StreamId;
import dev.redoubt.server.storage.stream.StreamValue;

/** Ties a {@link StreamValue} to the key that holds it. */
record StreamAnchor(Entry entry) implements Anchor {
  static final Structure STRUCTURE =
      new Structure() {
        @Override
        public boolean releaseSome(Heap heap, long header) {
          return keyless(heap, header).releaseSome();
        }

        @Override
        public void duplicate(Heap heap, long header) {
          long original = heap.allocator().duplicate(header, StreamValue.HEADER_BYTES);
          keyless(heap, header).copy(keyless(heap, original));
          heap.allocator().free(original, StreamValue.HEADER_BYTES);
        }

        @Override
        public boolean relocate(Heap heap, long header, Relocation relocation) {
          return keyless(heap, header).relocate(relocation);
        }

        @Override
        public long footprintBytes(long header, long samples) {
          return StreamValue.footprintBytes(header, samples);
        }

        @Override
        public boolean beginsWithTable() {
          return false;
        }
      };

  /** The header of a stream that is being freed, copied or moved, whose changes concern nobody. */
  private record Keyless(long header) implements Anchor {
    @Override
    public boolean exists() {
      return true;
    }

    @Override
    public long create() {
      return header;
    }

    @Override
    public void beforeAppend() {}

    @Override
    public void beforeDeleting(StreamId id) {}

    @Override
    public void beforeBookkeeping() {}
  }

  static StreamValue view(Entry entry) {
    return new StreamValue(new StreamAnchor(entry), entry.heap.indexes(), entry.heap.limits());
  }

  private static StreamValue keyless(Heap heap, long header) {
    return new StreamValue(new Keyless(header), heap.indexes(), heap.limits());
  }

  @Override
  public boolean exists() {
    return entry.exists();
  }

  @Override
  public long header() {
    return entry.value();
  }

  @Override
  public long create() {
    return entry.recode(Encoding.STREAM, StreamValue.HEADER_BYTES);
  }

  @Override
  public void beforeAppend() {
    entry.noteChange(false);
  }

  @Override
  public void beforeDeleting(StreamId id) {
    entry.noteChange(false);
    if (entry.beforePartialChange() instanceof StreamSave save) {
      save.beforeDeleting(id);
    }
  }

  @Override
  public void beforeBookkeeping() {
    entry.noteChange(true);
  }
}
