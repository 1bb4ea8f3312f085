package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.net.Unsent;
import java.util.concurrent.atomic.AtomicLong;

/** The memory that one client makes the node hold. Features add what they keep for it. */
public final class Footprint {
  /** What a name in a {@link KeyMap} takes of the heap, with the sets that tie clients to it. */
  public static final int HEAP_BYTES_PER_NAME = 400;

  static final long MAX_KEPT_HEAP_BYTES = Runtime.getRuntime().maxMemory() / 6;

  static final String TOO_MANY_NAMES =
      "ERR a client may watch, await and subscribe to at most "
          + MAX_KEPT_HEAP_BYTES / HEAP_BYTES_PER_NAME
          + " names";

  final FootprintTotal.Share share;

  private final Client client;
  private final ClientMemory memory;
  private final AtomicLong sentOnLoanBytes = new AtomicLong();
  private volatile long inputBytes;
  private long keptHeapBytes;
  private long keptNativeBytes;

  Footprint(Client client, ClientMemory memory) {
    this.client = client;
    this.memory = memory;
    share = memory.total.new Share(this);
  }

  /** For the connection's loop, without the engine. It may close any client, this one too. */
  public void weighInput() {
    long bytes = client.requests().heldBytes() + client.queuedBytes();
    long growth = bytes - inputBytes;
    if (growth != 0) {
      inputBytes = bytes;
      memory.total.addInput(growth);
    }
    if (growth > 0) {
      memory.noteInput(client, growth);
    }
  }

  /** Refuses a command that would have more names kept than one client may. */
  public void checkRoomForNames(long count) {
    if (!hasRoomForNames(count)) {
      throw new CommandException(TOO_MANY_NAMES);
    }
  }

  boolean hasRoomForNames(long count) {
    return keptHeapBytes + count * HEAP_BYTES_PER_NAME <= MAX_KEPT_HEAP_BYTES;
  }

  public void addName(Slice name) {
    add(HEAP_BYTES_PER_NAME, name.length());
  }

  public void removeName(Slice name) {
    add(-HEAP_BYTES_PER_NAME, -name.length());
  }

  /** Negative numbers give memory back. */
  public void add(long heapBytes, long nativeBytes) {
    keptHeapBytes += heapBytes;
    keptNativeBytes += nativeBytes;
    share.unsettle();
    memory.noteGrowth(Math.max(0, heapBytes + nativeBytes));
  }

  /** On any thread: bytes of a {@link LentString} that have left ahead of the rest. */
  void addSentOnLoan(long bytes) {
    sentOnLoanBytes.addAndGet(bytes);
  }

  /** The part of {@link #bytes} that is on the Java heap. */
  long heapBytes() {
    long buffers = (long) client.held.size() + client.connection().bufferCount();
    return keptHeapBytes + client.options().textBytes() + buffers * Unsent.HEAP_BYTES_PER_BUFFER;
  }

  /** The requests and replies alone, which last for as long as the socket does. */
  long trafficBytes() {
    return inputBytes + outputBytes();
  }

  long outputBytes() {
    return client.heldBytes + client.connection().bufferedBytes() + sentOnLoanBytes.get();
  }

  long keptBytes() {
    return keptNativeBytes + heapBytes();
  }

  long bytesBesideInput() {
    return outputBytes() + keptBytes();
  }

  long bytes() {
    return inputBytes + bytesBesideInput();
  }
}
