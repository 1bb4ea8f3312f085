package dev.redoubt.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.redoubt.protocol.StartupException;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.sentinel.config.SentinelConfig;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.disk.Manifest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A file of words in lines, read as a node's config, as a sentinel's and as a log's manifest. */
final class ConfigTarget implements Target {
  /** A line can name a file to read, which must not be outside the working folder. */
  private static final Pattern LEAVES_FOLDER = Pattern.compile("(?i)/|\\.\\.|\\\\x2[ef]|\\\\\\.");

  private static final List<String> SAMPLES =
      List.of(
          "\u00ef\u00bb\u00bf# comment\r\n"
              + "\tPORT  7000\r\n"
              + "requirepass \"a\\x00\\n"
              + "\" \n"
              + "save 60 1\n"
              + "save ''",
          "include none*.conf\ndir .\nslaveof host 1\nmaxmemory 1gb",
          "sentinel monitor main 127.0.0.1 6379 2\nsentinel down-after-milliseconds main 500\n"
              + "sentinel auth-pass main word\nsentinel announce-port 1",
          "# redoubt 1 ab\nfile a.1.base.rdb seq 1 type b\nfile \"a b\" seq 2 type i");

  private Path file;

  @Override
  public List<byte[]> seeds(Bench bench) {
    List<String> seeds = new ArrayList<>(SAMPLES);
    Settings defaults = NodeSettings.load(List.of());
    for (String name : defaults.catalog().names()) {
      seeds.add(name + " " + defaults.render(defaults.catalog().find(name).orElseThrow()));
    }
    return seeds.stream().sorted().map(text -> text.getBytes(ISO_8859_1)).toList();
  }

  @Override
  public boolean run(Bench bench, byte[] input) throws IOException {
    if (LEAVES_FOLDER.matcher(new String(input, ISO_8859_1)).find()) {
      return false;
    }
    if (file == null) {
      Path folder = Files.createTempDirectory("redoubt-fuzz-");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      file = folder.resolve("fuzz.conf");
    }
    Files.write(file, input);
    // A sentinel notes its lines in its folder.
    List<String> arguments = List.of(file.toString(), "--dir", file.getParent().toString());
    boolean forNode = starts(() -> renderAll(NodeSettings.load(arguments)));
    boolean forSentinel =
        starts(() -> new SentinelConfig(CommonSettings.loadForSentinel(arguments)));
    return isManifest() || forNode || forSentinel;
  }

  private static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void renderAll(Settings settings) {
    settings
        .catalog()
        .names()
        .forEach(name -> settings.render(settings.catalog().find(name).orElseThrow()));
  }

  private static boolean starts(Runnable reading) {
    try {
      reading.run();
      return true;
    } catch (StartupException _) {
      return false;
    }
  }

  private boolean isManifest() {
    try {
      return !Manifest.read(file).render().isEmpty();
    } catch (IOException _) {
      return false;
    }
  }
}
