package dev.redoubt.server.storage.hyperloglog;

import dev.redoubt.bytes.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The highest of each register of some HyperLogLogs, which counts all that they have seen. */
public final class Union {
  private final MemorySegment registers = Arena.ofAuto().allocate(DenseRegisters.BYTES);

  /** Of the dense parts, which join the registers only when those are asked for. */
  private final DenseMaximum denseParts = new DenseMaximum();

  /** Kept up to date while all parts are sparse, which spares reading the empty registers. */
  private final Histogram histogram = new Histogram();

  private boolean hasSparsePart;
  private boolean hasDensePart;

  public Union clear() {
    registers.fill((byte) 0);
    histogram.clear();
    hasSparsePart = false;
    hasDensePart = false;
    return this;
  }

  public long count() {
    return hasDensePart ? histogram.estimateDense(address()) : histogram.estimate();
  }

  long address() {
    if (hasDensePart) {
      if (hasSparsePart) {
        denseParts.raise(registers.address());
      }
      denseParts.writeTo(registers.address());
    }
    return registers.address();
  }

  boolean hasDensePart() {
    return hasDensePart;
  }

  void addDense(long source) {
    if (hasDensePart) {
      denseParts.raise(source);
    } else {
      denseParts.set(source);
    }
    hasDensePart = true;
  }

  void addSparse(Runs runs) {
    hasSparsePart = true;
    while (runs.next()) {
      for (int i = 0; runs.value() > 0 && i < runs.length(); i++) {
        int old = DenseRegisters.raise(registers.address(), runs.first() + i, runs.value());
        histogram.move(old, Math.max(old, runs.value()));
      }
    }
  }
}
