package dev.redoubt.fuzz;

import static com.google.common.base.Preconditions.checkState;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.read.ListAppender;
import dev.redoubt.bytes.CheckedHeap;
import java.io.IOException;
import java.util.List;
import org.slf4j.LoggerFactory;

/** Runs inputs one after another, and looks for the faults that a node would survive or hide. */
final class Trials {
  /** An engine keeps a few buffers for reuse. A leak passes any such number soon enough. */
  private static final int MAX_KEPT_BLOCKS = 200;

  private final ListAppender<ILoggingEvent> errors = new ListAppender<>();
  private Bench bench;
  private int blocksAtStart;

  Trials() {
    checkState(CheckedHeap.ON, "Run with -Dredoubt.checkMemory=true");
    Logger own = (Logger) LoggerFactory.getLogger("dev.redoubt");
    own.setLevel(Level.OFF);
    Logger engine = (Logger) LoggerFactory.getLogger("dev.redoubt.server.engine.Runner");
    engine.setLevel(Level.ERROR);
    engine.setAdditive(false);
    engine.addAppender(errors);
    errors.start();
    ((Logger) LoggerFactory.getLogger("dev.redoubt.server.engine.Engine")).setLevel(Level.ERROR);
    replaceBench();
  }

  List<byte[]> seedsOf(Target target) throws IOException {
    List<byte[]> seeds = target.seeds(bench);
    bench.clear();
    return seeds;
  }

  boolean run(Target target, byte[] input) throws IOException {
    errors.list.clear();
    boolean accepted = target.run(bench, input);
    CheckedHeap.rethrowFault();
    for (ILoggingEvent error : errors.list) {
      if (error.getThrowableProxy() instanceof ThrowableProxy cause) {
        throw new AssertionError(error.getFormattedMessage(), cause.getThrowable());
      }
    }
    bench.clear();
    if (bench.isStopped()) {
      replaceBench();
    }
    checkState(CheckedHeap.liveBlocks() - blocksAtStart < MAX_KEPT_BLOCKS, "Buffers are leaking");
    return accepted;
  }

  private void replaceBench() {
    bench = new Bench();
    blocksAtStart = CheckedHeap.liveBlocks();
  }
}
