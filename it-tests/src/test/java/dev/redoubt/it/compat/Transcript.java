package dev.redoubt.it.compat;

import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Responder;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A text file of requests, each followed by Redis's reply in {@link Notation}, and by its RESP3
 * reply where that differs. It starts from an empty server.
 *
 * <pre>
 * # A comment.
 * &gt; ZINCRBY board 1.5 ann
 * "1.5"
 * resp3 ,1.5
 * </pre>
 */
record Transcript(Path file) {
  static final String PROMPT = "> ";

  static List<Transcript> all() throws IOException {
    try (Stream<Path> files =
        Files.list(Programs.CHECKOUT.resolve("it-tests/src/test/transcripts"))) {
      return files.sorted().map(Transcript::new).toList();
    }
  }

  static Request requestIn(String line) {
    return Request.parse(line.substring(PROMPT.length()));
  }

  List<String> lines() throws IOException {
    return Files.readAllLines(file);
  }

  /** The lines that the file would have, had it been recorded from {@code server}. */
  List<String> playedOn(Responder server) throws IOException {
    List<Request> requests =
        lines().stream()
            .filter(line -> line.startsWith(PROMPT))
            .map(Transcript::requestIn)
            .toList();
    Iterator<String> resp2 = replies(server, 2, requests).iterator();
    Iterator<String> resp3 = replies(server, 3, requests).iterator();
    List<String> played = new ArrayList<>();
    for (String line : lines()) {
      if (line.startsWith(PROMPT)) {
        played.addAll(List.of(line, resp2.next()));
        String reply3 = resp3.next();
        if (!reply3.equals(played.getLast())) {
          played.add("resp3 " + reply3);
        }
      } else if (line.isBlank() || line.startsWith("# ")) {
        played.add(line);
      }
    }
    return played;
  }

  private static List<String> replies(Responder server, int protocol, List<Request> requests)
      throws IOException {
    try (var session = new Session(server, protocol)) {
      Iterator<RespValue> replies = session.call(requests).iterator();
      return requests.stream()
          .map(request -> Notation.of(Unordered.normalize(request, replies.next())))
          .toList();
    }
  }

  @Override
  public String toString() {
    return file.getFileName().toString();
  }
}
