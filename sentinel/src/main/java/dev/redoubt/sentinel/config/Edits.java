package dev.redoubt.sentinel.config;

import com.google.common.collect.Sets;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.control.StateFile;
import dev.redoubt.protocol.control.wire.ConfigEdit;
import dev.redoubt.protocol.control.wire.ConfigEdits;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps run-time changes as differences from the config file. Each remembers what it replaced, so
 * that whichever was changed last wins, with no clock involved.
 */
final class Edits {
  private static final Logger log = LoggerFactory.getLogger(Edits.class);

  /** No group's file can have this name, since theirs end in {@code .state}. */
  private static final String FILE_NAME = "config.edits";

  private static final String FILE_KIND = "redoubt-sentinel-config";
  private static final int FILE_VERSION = 1;

  private final Map<Key, String> lines;
  private final StateFile<ConfigEdits> file;
  private final Seal seal;

  Edits(Map<Key, String> lines, Path folder) {
    this.lines = lines;
    seal = new Seal(folder);
    file =
        new StateFile<>(folder.resolve(FILE_NAME), FILE_KIND, FILE_VERSION, ConfigEdits.parser());
  }

  /** Returns the config file's values, with the edits that still stand. */
  Map<Key, String> load(boolean scriptsAllowed) {
    var values = new LinkedHashMap<>(lines);
    List<ConfigEdit> edits = file.read().map(ConfigEdits::getEditsList).orElse(List.of());
    List<Key> overruled = edits.stream().filter(this::isOverruled).map(this::key).toList();
    for (ConfigEdit edit : edits) {
      Key key = key(edit);
      if (overruled.contains(key)) {
        log.info("The config file has changed, and overrules a run-time change of {}", name(key));
      } else if (!edit.hasValue()) {
        // A removed group whose monitor line is edited comes back with all its lines.
        if (!overruled.contains(key.monitor())) {
          values.remove(key);
        }
      } else if (key.option().isScript() && !scriptsAllowed) {
        log.warn("deny-scripts-reconfig overrules a run-time change of {}", name(key));
      } else {
        values.put(key, open(key, edit.getValue()));
      }
    }
    values.keySet().removeIf(key -> !key.group().isEmpty() && !values.containsKey(key.monitor()));
    return values;
  }

  /** Returns once the values are on disk. */
  void save(Map<Key, String> values) {
    ConfigEdits.Builder edits = ConfigEdits.newBuilder();
    for (Key key : Sets.union(values.keySet(), lines.keySet())) {
      String replaced = lines.get(key);
      String value = values.get(key);
      if (!Objects.equals(replaced, value)) {
        ConfigEdit.Builder edit =
            edits.addEditsBuilder().setGroup(key.group()).setOption(key.option().toString());
        if (replaced != null) {
          edit.setReplaced(close(key, replaced));
        }
        if (value != null) {
          edit.setValue(close(key, value));
        }
      }
    }
    file.write(edits.build());
  }

  private boolean isOverruled(ConfigEdit edit) {
    Key key = key(edit);
    return !Objects.equals(
        lines.get(key), edit.hasReplaced() ? open(key, edit.getReplaced()) : null);
  }

  private String close(Key key, String value) {
    return key.option().isSecret() ? seal.close(value) : value;
  }

  private String open(Key key, String stored) {
    return key.option().isSecret() ? seal.open(stored) : stored;
  }

  private Key key(ConfigEdit edit) {
    return new Key(
        edit.getGroup(),
        Option.named(edit.getOption())
            .orElseThrow(
                () ->
                    new StartupException(
                        "%s sets '%s', which this release does not know"
                            .formatted(file.path(), edit.getOption()))));
  }

  private static String name(Key key) {
    return (key.option() + " " + key.group()).strip();
  }
}
