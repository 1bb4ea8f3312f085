package dev.redoubt.server.disk;

import static com.google.common.io.Files.fileTraverser;
import static dev.redoubt.server.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.collect.MoreCollectors;
import com.google.common.collect.ObjectArrays;
import com.google.common.collect.Streams;
import dev.redoubt.server.TestNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Starts nodes on folders that outlast them, and looks into those. */
public final class Folders {
  private Folders() {}

  static TestNode start(Path dir, String... options) {
    return start(new Drive(), dir, options);
  }

  static TestNode start(Drive drive, Path dir, String... options) {
    return new TestNode(
        drive, ObjectArrays.concat(options, new String[] {"--dir", dir.toString()}, String.class));
  }

  /** Runs a node for these commands, and returns the last reply. */
  static String run(Path dir, List<String> options, String... commands) throws IOException {
    try (TestNode node = start(dir, options.toArray(String[]::new))) {
      String reply = "";
      for (String command : commands) {
        reply = node.ask(command);
      }
      return reply;
    }
  }

  static String run(Path dir, String... commands) throws IOException {
    return run(dir, List.of(), commands);
  }

  /** Unlike {@link Files#walk}, it bears with a running node that deletes a file meanwhile. */
  public static List<Path> find(Path dir, String ending) {
    return Streams.stream(fileTraverser().breadthFirst(dir.toFile()))
        .map(File::toPath)
        .filter(path -> path.toString().endsWith(ending))
        .sorted()
        .toList();
  }

  static Path increment(Path dir) {
    return find(dir.resolve("appendonlydir"), ".incr.aof").getLast();
  }

  static Path aside(Path dir) throws IOException {
    try (Stream<Path> all = Files.list(dir)) {
      return all.filter(path -> path.getFileName().toString().startsWith("aside-"))
          .collect(MoreCollectors.onlyElement());
    }
  }

  /** Each command has its words separated by spaces. */
  static String resp(String... commands) {
    StringBuilder text = new StringBuilder();
    for (String command : commands) {
      List<String> words = Splitter.on(' ').splitToList(command);
      text.append('*').append(words.size()).append("\r\n");
      words.forEach(word -> text.append("$" + word.length() + "\r\n" + word + "\r\n"));
    }
    return text.toString();
  }

  static void awaitInfo(TestNode node, String... lines) {
    eventually(() -> assertThat(node.ask("INFO persistence").lines()).contains(lines));
  }
}
