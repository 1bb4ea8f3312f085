package dev.redoubt.server.storage.hyperloglog;

import dev.redoubt.bytes.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The highest of each register of some HyperLogLogs, which counts all that they have seen. */
public final class Union {
  private final MemorySegment registers = Arena.ofAuto().allocate(DenseRegisters.BYTES);
  private final long[] scratch = new long[DenseRegisters.WORDS];

  /** Kept up to date while all parts are sparse, which spares reading the empty registers. */
  private final Histogram histogram = new Histogram();

  private boolean empty = true;
  private boolean hasDensePart;

  public Union clear() {
    registers.fill((byte) 0);
    histogram.clear();
    empty = true;
    hasDensePart = false;
    return this;
  }

  public long count() {
    return hasDensePart ? histogram.estimateDense(address()) : histogram.estimate();
  }

  long address() {
    return registers.address();
  }

  boolean hasDensePart() {
    return hasDensePart;
  }

  void addDense(long source) {
    if (empty) {
      Memory.copy(source, address(), DenseRegisters.BYTES);
    } else {
      DenseRegisters.raiseAll(address(), source, scratch);
    }
    empty = false;
    hasDensePart = true;
  }

  void addSparse(Runs runs) {
    empty = false;
    while (runs.next()) {
      for (int i = 0; runs.value() > 0 && i < runs.length(); i++) {
        int old = DenseRegisters.raise(address(), runs.first() + i, runs.value());
        histogram.move(old, Math.max(old, runs.value()));
      }
    }
  }
}
