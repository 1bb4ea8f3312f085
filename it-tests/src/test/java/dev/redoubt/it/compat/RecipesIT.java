package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.base.Splitter;
import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.Programs;
import dev.redoubt.it.support.Responder;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Plays each section of docs/recipes.md on an empty node, and expects the replies that it shows.
 */
class RecipesIT {
  private static final Pattern EXAMPLE = Pattern.compile("```console\\R(.*?)```", Pattern.DOTALL);

  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @TestFactory
  Stream<DynamicTest> aNodeGivesTheRepliesShown() throws IOException {
    Responder node = nodes.start();
    String page = Files.readString(Programs.CHECKOUT.resolve("docs/recipes.md"));
    return Splitter.on("\n## ")
        .splitToStream(page)
        .skip(1)
        .map(recipe -> dynamicTest(recipe.lines().toList().getFirst(), () -> play(recipe, node)));
  }

  private static void play(String recipe, Responder node) throws IOException {
    List<String> shown =
        EXAMPLE.matcher(recipe).results().flatMap(example -> example.group(1).lines()).toList();
    List<String> played = new ArrayList<>();
    try (var session = new Session(node, 2)) {
      for (String line : shown) {
        if (line.startsWith(Transcript.PROMPT)) {
          Request request = Transcript.requestIn(line);
          RespValue reply = session.call(List.of(request)).getFirst();
          played.add(line);
          played.addAll(asRedisCliShows(Unordered.normalize(request, reply)));
        }
      }
    }
    assertThat(played).isNotEmpty().containsExactlyElementsOf(shown);
  }

  private static List<String> asRedisCliShows(RespValue reply) {
    if (reply.isNil()) {
      return List.of("(nil)");
    }
    return switch (reply.type()) {
      case '*' ->
          reply.elements().isEmpty() ? List.of("(empty array)") : numbered(reply.elements());
      case '$' -> List.of(Notation.quote(reply.content()));
      case ':' -> List.of("(integer) " + reply.content());
      case '-' -> List.of("(error) " + reply.content());
      default -> List.of(reply.content());
    };
  }

  private static List<String> numbered(List<RespValue> elements) {
    List<String> lines = new ArrayList<>();
    for (int i = 0; i < elements.size(); i++) {
      String margin = (i + 1) + ") ";
      for (String line : asRedisCliShows(elements.get(i))) {
        lines.add(margin + line);
        margin = " ".repeat(margin.length());
      }
    }
    return lines;
  }
}
