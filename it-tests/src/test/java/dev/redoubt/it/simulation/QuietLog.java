package dev.redoubt.it.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.slf4j.LoggerFactory;

/** Hides the simulated processes' logs, and fails on any exception that MicroRaft only logged. */
final class QuietLog implements BeforeEachCallback, AfterEachCallback {
  private final Logger own = (Logger) LoggerFactory.getLogger("dev.redoubt");
  private final Logger raft = (Logger) LoggerFactory.getLogger("io.microraft");
  private final ListAppender<ILoggingEvent> raftEvents = new ListAppender<>();
  private Level ownLevel;

  @Override
  public void beforeEach(ExtensionContext context) {
    ownLevel = own.getLevel();
    own.setLevel(Level.OFF);
    raftEvents.list.clear();
    raftEvents.start();
    raft.addAppender(raftEvents);
    raft.setAdditive(false);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    own.setLevel(ownLevel);
    raft.detachAppender(raftEvents);
    raft.setAdditive(true);
    assertThat(raftEvents.list.stream().map(ILoggingEvent::getThrowableProxy))
        .filteredOn(thrown -> thrown != null)
        .map(ThrowableProxyUtil::asString)
        .isEmpty();
  }
}
