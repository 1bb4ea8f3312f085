package dev.redoubt.server.storage.hyperloglog;

import dev.redoubt.bytes.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The highest of each register of some HyperLogLogs, which counts all that they have seen. */
public final class Union {
  private final DenseMaximum denseParts = new DenseMaximum();

  /** With the further byte that {@link DenseMaximum} loads. */
  private final MemorySegment sparseParts = Arena.ofAuto().allocate(DenseRegisters.BYTES + 1);

  /** Of the sparse parts, which spares reading their empty registers. */
  private final Histogram histogram = new Histogram();

  private boolean hasDensePart;
  private boolean hasSparsePart;

  public Union clear() {
    if (hasSparsePart) {
      sparseParts.fill((byte) 0);
    }
    histogram.clear();
    hasDensePart = false;
    hasSparsePart = false;
    return this;
  }

  public long count() {
    if (!hasDensePart) {
      return histogram.estimate();
    }
    long count = PairTerms.estimate(allParts());
    if (count >= 0) {
      return count;
    }
    try (Arena arena = Arena.ofConfined()) {
      long registers = arena.allocate(DenseRegisters.BYTES).address();
      writeTo(registers);
      return new Histogram().estimateDense(registers);
    }
  }

  void writeTo(long registers) {
    if (hasDensePart) {
      allParts().writeTo(registers);
    } else {
      Memory.copy(address(), registers, DenseRegisters.BYTES);
    }
  }

  /** Of the {@link DenseRegisters} of a union that has no dense part. */
  long address() {
    return sparseParts.address();
  }

  private DenseMaximum allParts() {
    if (hasSparsePart) {
      denseParts.raise(address());
    }
    return denseParts.settle();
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
        int old = DenseRegisters.raise(address(), runs.first() + i, runs.value());
        histogram.move(old, Math.max(old, runs.value()));
      }
    }
  }
}
