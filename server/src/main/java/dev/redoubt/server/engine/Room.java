package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.storage.memory.SlabAllocator;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Whether memory has room for more data. Below a line, that costs a request one comparison. */
public final class Room {
  public static final String FULL = "OOM command not allowed when used memory > 'maxmemory'.";

  private final SlabAllocator allocator;
  private BooleanSupplier maker = () -> true;
  private long lineBytes = Long.MAX_VALUE;
  private long systemLineBytes = Long.MAX_VALUE;
  private boolean full;

  Room(SlabAllocator allocator) {
    this.allocator = allocator;
  }

  /**
   * While the allocator holds more than {@code lineBytes}, {@code maker} runs before each request,
   * with no entry open. It may delete keys, and says whether there is room.
   */
  public void keepBelow(long lineBytes, BooleanSupplier maker) {
    this.lineBytes = lineBytes;
    this.maker = maker;
  }

  /** What the allocator can hold before the system runs short, whatever {@code maxmemory} is. */
  public void setSystemLine(long bytes) {
    systemLineBytes = bytes;
  }

  /** Free blocks that are kept for reuse are given back before the answer is no. */
  boolean systemHas(long bytes) {
    if (!fitsSystem(bytes)) {
      allocator.purge();
    }
    return fitsSystem(bytes);
  }

  private boolean fitsSystem(long bytes) {
    return allocator.heldBytes() + bytes <= systemLineBytes;
  }

  boolean systemCouldHoldDataTwice() {
    return fitsSystem(allocator.usedBytes());
  }

  /** As it was when the running request was admitted. */
  public boolean isFull() {
    return full;
  }

  @Nullable String admission(Command command, Args args, @Nullable Transaction committed) {
    full = allocator.heldBytes() > lineBytes && !maker.getAsBoolean();
    return full && (command.grows(args) || (committed != null && committed.grows)) ? FULL : null;
  }
}
