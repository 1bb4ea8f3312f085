package dev.redoubt.it.simulation;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.read.ListAppender;
import org.slf4j.LoggerFactory;

/** Hides the simulated processes' logs, and fails on any exception that MicroRaft only logged. */
final class QuietLog implements AutoCloseable {
  private final Logger own = (Logger) LoggerFactory.getLogger("dev.redoubt");
  private final Logger raft = (Logger) LoggerFactory.getLogger("io.microraft");
  private final Level ownLevel = own.getLevel();
  private final Level raftLevel = raft.getLevel();
  private final ListAppender<ILoggingEvent> raftErrors = new ListAppender<>();

  QuietLog() {
    own.setLevel(Level.OFF);
    raft.setLevel(Level.ERROR);
    raftErrors.start();
    raft.addAppender(raftErrors);
    raft.setAdditive(false);
  }

  @Override
  public void close() {
    own.setLevel(ownLevel);
    raft.setLevel(raftLevel);
    raft.detachAppender(raftErrors);
    raft.setAdditive(true);
    for (ILoggingEvent event : raftErrors.list) {
      if (event.getThrowableProxy() instanceof ThrowableProxy thrown) {
        throw new AssertionError(
            "MicroRaft logged " + thrown.getThrowable(), thrown.getThrowable());
      }
    }
  }
}
