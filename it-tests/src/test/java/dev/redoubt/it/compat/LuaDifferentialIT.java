package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.protocol.resp.RespValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Runs the same random Lua programs on a node and on real Redis. The system properties {@code
 * differential.seed} and {@code differential.programs} choose the run.
 */
@NeedsPeers
class LuaDifferentialIT {
  private static final long SEED = Long.getLong("differential.seed", 1);
  private static final int PROGRAMS = Integer.getInteger("differential.programs", 1500);
  private static final int MAX_REPORTED = 10;

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @Test
  void runsProgramsAsRedisDoes() throws IOException {
    LuaGenerator generator = new LuaGenerator(new Random(SEED));
    List<String> differences = new ArrayList<>();
    int completed = 0;
    try (var ours = new Session(nodes.start(), 3);
        var redis = new Session(processes.redis("--save", ""), 3)) {
      Contest contest = new Contest(generator, ours, redis);
      for (int i = 0; i < PROGRAMS && differences.size() < MAX_REPORTED; i++) {
        List<String> statements = generator.statements();
        Outcome outcome = contest.run(statements);
        if (outcome.differs()) {
          differences.add(contest.shrink(outcome).toString());
        }
        completed += outcome.theirs().isError() ? 0 : 1;
      }
    }
    assertThat(differences).as("-Ddifferential.seed=%d", SEED).isEmpty();
    assertThat(completed).as("programs that compiled and ran").isGreaterThan(PROGRAMS * 3 / 4);
  }

  private record Contest(LuaGenerator generator, Session ours, Session redis) {
    Outcome run(List<String> statements) throws IOException {
      List<Request> program = List.of(generator.program(statements));
      return new Outcome(statements, ours.call(program).getFirst(), redis.call(program).getFirst());
    }

    Outcome shrink(Outcome found) throws IOException {
      Outcome smallest = found;
      for (int i = found.statements().size() - 1; i >= 0; i--) {
        List<String> fewer = new ArrayList<>(smallest.statements());
        fewer.remove(i);
        Outcome outcome = run(fewer);
        smallest = outcome.differs() ? outcome : smallest;
      }
      return smallest;
    }
  }

  private record Outcome(List<String> statements, RespValue ours, RespValue theirs) {
    boolean differs() {
      return !comparable(ours).equals(comparable(theirs));
    }

    /** Addresses are arbitrary, and the sign of a NaN depends on the processor. */
    private static String comparable(RespValue reply) {
      return Notation.of(reply).replaceAll("(?i): 0x\\p{XDigit}+|[- +]*(?=nan)|(?<=nan) +", "");
    }

    @Override
    public String toString() {
      return "%n%s%nours:  %s%nRedis: %s%n"
          .formatted(String.join("\n", statements), Notation.of(ours), Notation.of(theirs));
    }
  }
}
