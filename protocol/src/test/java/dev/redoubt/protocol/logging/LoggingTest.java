package dev.redoubt.protocol.logging;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.LoggerContext;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.Catalog;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.LogLevel;
import dev.redoubt.protocol.config.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

class LoggingTest {
  private static final Logger LOG = LoggerFactory.getLogger(LoggingTest.class);

  @TempDir Path folder;

  @AfterEach
  void returnToTheConsole() {
    new Logging().configure((LoggerContext) LoggerFactory.getILoggerFactory());
  }

  @Test
  void writesOneLineAnEventAtTheCurrentLevel() throws IOException {
    Settings settings = start("node.log");
    LOG.debug("too fine");
    LOG.warn("client {}", "a\r\nforged\033[2J");
    settings.set(CommonSettings.LOGLEVEL, LogLevel.VERBOSE);
    LOG.debug("now heard");

    assertThat(Files.readAllLines(folder.resolve("node.log")))
        .map(line -> line.replaceFirst("^[-\\d]{10}T[:.\\d]{12}Z ", ""))
        .containsExactly(
            "INFO  These settings have no effect in Redoubt: hz",
            "WARN  client a\\x0d\\x0aforged\\x1b[2J",
            "DEBUG now heard");
  }

  @Test
  void beginsANewFileWhenTheOldOneIsRotatedAway() throws IOException {
    start("node.log");
    Files.move(folder.resolve("node.log"), folder.resolve("node.log.1"));
    LOG.warn("later");

    assertThat(folder.resolve("node.log")).content().endsWith("later\n").hasLineCount(1);
  }

  @Test
  void aLogFileThatCannotBeOpenedStopsTheStart() {
    assertThatThrownBy(() -> start("missing/node.log"))
        .isInstanceOf(StartupException.class)
        .hasMessageStartingWith(
            "command line: logfile: cannot open " + folder.resolve("missing/node.log"));
  }

  private Settings start(String logfile) {
    List<String> arguments = List.of("--dir", folder.toString(), "--logfile", logfile, "--hz", "5");
    Settings settings = Settings.load(new Catalog(CommonSettings.class), arguments);
    Logging.start(settings);
    return settings;
  }
}
