package dev.redoubt.replication.link;

import dev.redoubt.replication.log.Backlog;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps on disk the writes that pile up for a replica from the start of its full sync until it has
 * caught up. They pile up through no fault of the replica, so dropping it for them would only begin
 * the same sync again.
 *
 * <pre>
 * socket &lt;- piece &lt;- piece &lt;- piece &lt;- the cursor's place in the backlog
 * </pre>
 *
 * <p>The link thread never touches the disk: it lends a piece to the spool's own thread, and gets
 * it back. When no more can be spilled, the rest stays in the backlog and meets the usual limit.
 */
final class Spool {
  private static final Logger log = LoggerFactory.getLogger(Spool.class);

  private static final long PIECE_BYTES = 8 * 1024 * 1024;

  /** How much may wait for a slow disk. */
  private static final long MAX_UNWRITTEN_BYTES = 8 * PIECE_BYTES;

  /** So many pieces are in memory while they are being sent, so that the socket never waits. */
  private static final int READ_AHEAD_PIECES = 2;

  private final ExecutorService disk =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("spool").daemon().factory());
  private final Deque<SpoolPiece> pieces = new ArrayDeque<>();
  private final LinkThread thread;
  private final LinkSettings settings;
  private final Backlog.Cursor cursor;
  private final Runnable onProgress;
  private long heldBytes;
  private long unwrittenBytes;
  private boolean diskRefused;
  private @Nullable IOException readFailure;

  /** {@code onProgress} runs on the link thread. */
  Spool(LinkThread thread, LinkSettings settings, Backlog.Cursor cursor, Runnable onProgress) {
    this.thread = thread;
    this.settings = settings;
    this.cursor = cursor;
    this.onProgress = onProgress;
  }

  /** Moves what is piling up at the cursor to disk. */
  void spill() {
    long pieceBytes = Math.clamp(settings.lagLimit().tightestBytes() / 4, 1, PIECE_BYTES);
    while (cursor.unreadBytes() >= pieceBytes && hasRoomFor(pieceBytes)) {
      var piece = new SpoolPiece(cursor, pieceBytes);
      pieces.add(piece);
      heldBytes += piece.length();
      store(piece);
    }
  }

  /** If so, the next bytes are at the cursor. */
  boolean isEmpty() {
    return pieces.isEmpty();
  }

  /** Returns the oldest bytes, for the caller to release, or null while the disk has them. */
  @Nullable ByteBuf read() {
    if (readFailure != null) {
      throw new LinkException("its spilled writes cannot be read: " + readFailure);
    }
    pieces.stream().limit(READ_AHEAD_PIECES).filter(SpoolPiece::isStored).forEach(this::load);
    SpoolPiece oldest = pieces.getFirst();
    ByteBuf bytes = oldest.poll();
    if (bytes != null && oldest.isDrained()) {
      heldBytes -= pieces.removeFirst().length();
    }
    return bytes;
  }

  void close() {
    pieces.forEach(piece -> disk.execute(piece::release));
    pieces.clear();
    disk.shutdown();
  }

  private boolean hasRoomFor(long bytes) {
    return !diskRefused
        && unwrittenBytes < MAX_UNWRITTEN_BYTES
        && heldBytes + bytes <= settings.spillLimitBytes();
  }

  private void store(SpoolPiece piece) {
    long leftFreeBytes = heldBytes;
    unwrittenBytes += piece.length();
    lend(
        piece,
        () -> piece.store(settings.spillFolder(), leftFreeBytes),
        failure -> {
          unwrittenBytes -= piece.length();
          if (failure != null && !diskRefused) {
            diskRefused = true;
            log.warn("Writes for a syncing replica stay in memory: {}", failure.toString());
          }
        });
  }

  private void load(SpoolPiece piece) {
    lend(piece, piece::load, failure -> readFailure = failure == null ? readFailure : failure);
  }

  private void lend(SpoolPiece piece, DiskWork work, Outcome outcome) {
    piece.lent = true;
    disk.execute(
        () -> {
          IOException failure = work.attempt();
          thread.execute(
              () -> {
                piece.lent = false;
                outcome.accept(failure);
                onProgress.run();
              });
        });
  }

  private interface DiskWork {
    void run() throws IOException;

    default @Nullable IOException attempt() {
      try {
        run();
        return null;
      } catch (IOException e) {
        return e;
      }
    }
  }

  private interface Outcome {
    void accept(@Nullable IOException failure);
  }
}
