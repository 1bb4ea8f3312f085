package dev.redoubt.server.command.admin;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;

import com.google.common.base.CharMatcher;
import dev.redoubt.protocol.acl.Users;
import dev.redoubt.protocol.config.ConfigRewrite;
import dev.redoubt.protocol.config.SettingException;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.config.TextFile;
import dev.redoubt.server.command.Help;
import dev.redoubt.server.command.Names;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Command;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.CommandFamily;
import dev.redoubt.server.engine.CommandTable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code CONFIG}, over the declarations in {@link NodeSettings}. */
final class ConfigCommands {
  private static final Logger LOG = LoggerFactory.getLogger(ConfigCommands.class);
  private static final Flag[] FLAGS = {ADMIN, NOSCRIPT, LOADING, STALE};

  private ConfigCommands() {}

  static void declare(CommandTable table) {
    CommandFamily server = table.family("server");
    server.command("CONFIG", "Shows and changes settings.").hasSubcommands();
    server
        .command("CONFIG|GET pattern...", "Tells the settings whose names match.")
        .flags(FLAGS)
        .runs(ConfigCommands::get);
    server
        .command("CONFIG|SET <name value>...", "Changes all of these settings, or none.")
        .flags(FLAGS)
        .runs(ConfigCommands::set);
    server
        .command("CONFIG|REWRITE", "Saves the settings and users in the config file.")
        .flags(FLAGS)
        .runs(ConfigCommands::rewrite);
    server
        .command("CONFIG|RESETSTAT", "Sets the counts in INFO back to zero.")
        .flags(FLAGS)
        .runs(ConfigCommands::resetCounts);
    Help.declare(server, "CONFIG");
  }

  /** A name that is no pattern comes back spelt as it was asked. */
  private static void get(Call call) {
    Settings settings = call.engine().settings();
    Map<String, String> found = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (int i = 2; i < call.count(); i++) {
      String asked = call.arg(i).toLatin1();
      List<String> names =
          CharMatcher.anyOf("*?[").matchesAnyOf(asked)
              ? Names.matching(call.arg(i), settings.catalog().names())
              : List.of(asked);
      for (String name : names) {
        settings
            .catalog()
            .find(name)
            .ifPresent(setting -> found.put(name, settings.render(setting)));
      }
    }
    call.reply().map(found.size());
    found.forEach(
        (name, value) -> {
          call.reply().bulk(name);
          call.reply().bulk(value);
        });
  }

  private static void set(Call call) {
    List<Settings.Change> changes = new ArrayList<>();
    for (int i = 2; i < call.count(); i += 2) {
      changes.add(new Settings.Change(call.arg(i).toLatin1(), call.arg(i + 1).toBytes()));
    }
    try {
      Settings settings = call.engine().settings();
      settings.change(
          changes, call.client().isGiven(settings.get(NodeSettings.ENABLE_PROTECTED_CONFIGS)));
    } catch (SettingException e) {
      throw new CommandException(String.valueOf(e.getMessage()));
    }
    call.reply().ok();
  }

  private static void rewrite(Call call) {
    Settings settings = call.engine().settings();
    Path file =
        settings
            .file()
            .orElseThrow(
                () -> new CommandException("ERR The server is running without a config file"));
    Users users = call.engine().gate().users();
    try {
      ConfigRewrite.save(file, settings, new ConfigRewrite.UserLines(users.lines(), users::lineOf));
    } catch (IOException e) {
      LOG.warn("Cannot rewrite {}: {}", file, TextFile.reason(e));
      throw new CommandException("ERR Rewriting config file: " + TextFile.reason(e));
    }
    LOG.info("Rewrote {}", file);
    call.reply().ok();
  }

  private static void resetCounts(Call call) {
    call.engine().stats().reset();
    call.engine().gate().denials().resetCounts();
    call.engine().commands().withSubcommands().forEach(Command::resetCounts);
    call.reply().ok();
  }
}
