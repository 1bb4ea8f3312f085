package dev.redoubt.server.persistence;

import static java.util.Objects.requireNonNull;

import dev.redoubt.replication.link.SpillFile;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries a snapshot's chunks from the engine to their taker.
 *
 * <p>Chunks go into lanes, which are taken whole, in the order of their making. So a large value
 * can go on being written while later keys queue behind it. Writes cannot wait for the taker, so
 * what queues past a limit is moved to a file, by a thread of its own.
 */
final class ChunkQueue {
  private static final Logger LOG = LoggerFactory.getLogger(ChunkQueue.class);
  private static final int SWAMPED_FACTOR = 2;

  /** A lane takes chunks until it is ended. */
  final class Lane implements RdbOutput.Sink {
    private final Deque<Place> places = new ArrayDeque<>(1);
    private boolean ended;

    @Override
    public void accept(Chunk chunk) {
      add(this, chunk);
      onProgress.run();
    }

    @Override
    public void end() {
      synchronized (ChunkQueue.this) {
        ended = true;
      }
      onProgress.run();
    }
  }

  /**
   * Where a chunk is: in memory, or else at a position in the file, its bytes and then its numbers.
   */
  private static final class Place {
    final int length;
    final int numbers;
    @Nullable Chunk chunk;
    long position;

    Place(Chunk chunk) {
      this.chunk = chunk;
      length = chunk.bytes().readableBytes();
      numbers = chunk.longStrings().length;
    }
  }

  private final long memoryLimitBytes;
  private final SpillFile file;
  private final Runnable onProgress;
  private final Deque<Lane> lanes = new ArrayDeque<>();
  private final SequencedSet<Place> inMemory = new LinkedHashSet<>();
  private long memoryBytes;
  private boolean spilling;
  private boolean cannotSpill;
  private boolean closed;

  /** {@code onProgress} runs whenever {@link #poll} may have more to give. */
  ChunkQueue(Path folder, long memoryLimitBytes, Runnable onProgress) {
    this.file = new SpillFile(folder);
    this.memoryLimitBytes = memoryLimitBytes;
    this.onProgress = onProgress;
  }

  synchronized Lane addLane() {
    lanes.add(new Lane());
    return lanes.getLast();
  }

  /** Whether the taker could have this many bytes without the engine doing more. */
  synchronized boolean hasReady(long bytes) {
    long ready = 0;
    for (Lane lane : lanes) {
      for (Place place : lane.places) {
        ready += place.length;
        if (ready >= bytes) {
          return true;
        }
      }
      if (!lane.ended) {
        break;
      }
    }
    return false;
  }

  /** Whether every lane has been ended and emptied, as the last {@link #poll} found. */
  synchronized boolean isDrained() {
    return lanes.isEmpty();
  }

  /** Returns null if nothing is ready. */
  @Nullable Chunk poll() throws IOException {
    Place place = next();
    if (place == null) {
      return null;
    }
    return place.chunk == null ? read(place) : place.chunk;
  }

  /** Whether the engine is adding chunks faster than they are moved to the file. */
  synchronized boolean isOverLimit() {
    return memoryBytes > memoryLimitBytes;
  }

  /** Whether it is so far over that writes should wait, and the file can still take the excess. */
  synchronized boolean isSwamped() {
    return memoryBytes > SWAMPED_FACTOR * memoryLimitBytes && !cannotSpill;
  }

  /** Drops what is here, and all that comes. */
  synchronized void close() {
    closed = true;
    for (Place place : inMemory) {
      release(place);
    }
    inMemory.clear();
    lanes.forEach(lane -> lane.places.clear());
    file.close();
  }

  private synchronized @Nullable Place next() {
    while (!lanes.isEmpty() && lanes.getFirst().ended && lanes.getFirst().places.isEmpty()) {
      lanes.removeFirst();
    }
    Place place = lanes.isEmpty() ? null : lanes.getFirst().places.poll();
    if (place != null && inMemory.remove(place)) {
      memoryBytes -= place.length;
    }
    return place;
  }

  private synchronized void add(Lane lane, Chunk chunk) {
    if (closed) {
      chunk.bytes().release();
      return;
    }
    Place place = new Place(chunk);
    lane.places.add(place);
    inMemory.add(place);
    memoryBytes += place.length;
    if (memoryBytes > memoryLimitBytes && !spilling) {
      spilling = true;
      Thread.ofPlatform().name("snapshot-spill").daemon().start(this::spill);
    }
  }

  /** After a failure it does not start again. */
  private void spill() {
    try {
      while (spillNewest()) {}
    } catch (IOException e) {
      synchronized (this) {
        cannotSpill = true;
        if (!closed) {
          LOG.warn("A snapshot queues in memory, since it cannot on disk: {}", e.toString());
        }
      }
    }
  }

  private boolean spillNewest() throws IOException {
    Place place;
    Chunk chunk;
    synchronized (this) {
      spilling = memoryBytes > memoryLimitBytes / 2;
      if (!spilling) {
        return false;
      }
      place = inMemory.getLast();
      Chunk held = requireNonNull(place.chunk);
      chunk = new Chunk(held.bytes().retainedSlice(), held.longStrings());
    }
    long position = file.append(chunk.bytes());
    file.append(Unpooled.copyInt(chunk.longStrings()));
    synchronized (this) {
      if (inMemory.remove(place)) {
        release(place);
        place.position = position;
      }
    }
    return true;
  }

  private Chunk read(Place place) throws IOException {
    ByteBuf stored = file.read(place.position, place.length + place.numbers * Integer.BYTES);
    int[] longStrings = new int[place.numbers];
    Arrays.setAll(longStrings, i -> stored.getInt(place.length + i * Integer.BYTES));
    return new Chunk(stored.writerIndex(place.length), longStrings);
  }

  private void release(Place place) {
    requireNonNull(place.chunk).bytes().release();
    place.chunk = null;
    memoryBytes -= place.length;
  }
}
