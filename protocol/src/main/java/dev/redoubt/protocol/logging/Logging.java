package dev.redoubt.protocol.logging;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.Configurator;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import ch.qos.logback.core.OutputStreamAppender;
import ch.qos.logback.core.encoder.LayoutWrappingEncoder;
import ch.qos.logback.core.spi.ContextAwareBase;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.LogLevel;
import dev.redoubt.protocol.config.Settings;
import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/**
 * Sets up Logback in code, which starts faster than XML. Logback finds this class as a service, so
 * whatever is logged before {@link #start} has the same form.
 */
public final class Logging extends ContextAwareBase implements Configurator {
  private static final String OWN_LOGGERS = "dev.redoubt";

  @Override
  public ExecutionStatus configure(LoggerContext loggers) {
    sendTo(loggers, new ConsoleAppender<>());
    setLevel(loggers, CommonSettings.LOGLEVEL.defaultValue());
    return ExecutionStatus.DO_NOT_INVOKE_NEXT_IF_ANY;
  }

  /** Follows {@code logfile} and {@code loglevel}, and reports the settings that have no effect. */
  public static void start(Settings settings) {
    var loggers = (LoggerContext) LoggerFactory.getILoggerFactory();
    if (!settings.get(CommonSettings.LOGFILE).isEmpty()) {
      sendTo(loggers, appendingTo(loggers, settings));
    }
    settings.watch(CommonSettings.LOGLEVEL, level -> setLevel(loggers, level));
    if (!settings.ignored().isEmpty()) {
      loggers
          .getLogger(Logging.class)
          .info(
              "These settings have no effect in Redoubt: {}",
              String.join(", ", settings.ignored()));
    }
  }

  private static OutputStreamAppender<ILoggingEvent> appendingTo(
      LoggerContext loggers, Settings settings) {
    Path file = settings.get(CommonSettings.DIR).resolve(settings.get(CommonSettings.LOGFILE));
    var appender = new OutputStreamAppender<ILoggingEvent>();
    appender.setContext(loggers);
    try {
      appender.setOutputStream(new ReopeningStream(file.toFile()));
    } catch (IOException e) {
      throw settings.mistake(CommonSettings.LOGFILE, "cannot open " + e.getMessage());
    }
    return appender;
  }

  private static void sendTo(LoggerContext loggers, OutputStreamAppender<ILoggingEvent> appender) {
    var encoder = new LayoutWrappingEncoder<ILoggingEvent>();
    encoder.setLayout(new OneLineLayout());
    encoder.setCharset(UTF_8);
    appender.setContext(loggers);
    appender.setEncoder(encoder);
    appender.start();
    Logger root = loggers.getLogger(Logger.ROOT_LOGGER_NAME);
    root.detachAndStopAllAppenders();
    root.addAppender(appender);
  }

  /** Libraries are heard only when they warn. */
  private static void setLevel(LoggerContext loggers, LogLevel level) {
    Level own =
        switch (level) {
          case DEBUG -> Level.TRACE;
          case VERBOSE -> Level.DEBUG;
          case NOTICE -> Level.INFO;
          case WARNING -> Level.WARN;
          case NOTHING -> Level.OFF;
        };
    loggers.getLogger(OWN_LOGGERS).setLevel(own);
    // MicroRaft warns at every ordinary election.
    loggers.getLogger("io.microraft").setLevel(level == LogLevel.NOTHING ? own : Level.ERROR);
    loggers
        .getLogger(Logger.ROOT_LOGGER_NAME)
        .setLevel(level == LogLevel.NOTHING ? own : Level.WARN);
  }
}
