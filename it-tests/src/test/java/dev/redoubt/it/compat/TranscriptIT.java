package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.it.support.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.extension.RegisterExtension;

class TranscriptIT {
  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @TestFactory
  Stream<DynamicTest> aNodeGivesTheRecordedReplies() throws IOException {
    return replayOn(nodes.start());
  }

  /** With {@code -Dtranscripts.record}, first writes Redis's replies into the files. */
  @NeedsPeers
  @TestFactory
  Stream<DynamicTest> redisGivesTheRecordedReplies() throws IOException {
    Server redis = processes.redis("--save", "");
    if (Boolean.getBoolean("transcripts.record")) {
      for (Transcript transcript : Transcript.all()) {
        Files.write(transcript.file(), transcript.playedOn(redis));
      }
    }
    return replayOn(redis);
  }

  private static Stream<DynamicTest> replayOn(Responder server) throws IOException {
    return Transcript.all().stream()
        .map(transcript -> dynamicTest(transcript.toString(), () -> replay(transcript, server)));
  }

  private static void replay(Transcript transcript, Responder server) throws IOException {
    List<String> recorded = transcript.lines();
    List<String> played = transcript.playedOn(server);
    for (int i = 0; i < Math.min(recorded.size(), played.size()); i++) {
      assertThat(played.get(i)).as("%s, line %d", transcript, i + 1).isEqualTo(recorded.get(i));
    }
    assertThat(played).as("%s", transcript).hasSameSizeAs(recorded);
  }
}
