package dev.redoubt.it.ops;

import static dev.redoubt.it.ops.Fleet.address;
import static dev.redoubt.it.support.Patience.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.cli.connect.Exit;
import dev.redoubt.it.support.FreePorts;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.MethodOrderer.OrderAnnotation;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Every tool names the cause of each common failure, in one line. */
@TestMethodOrder(OrderAnnotation.class)
final class CausesIT {
  /** {@code withoutQuorum} is how it ends then: those that only read go on, and warn. */
  private record Tool(String command, Exit withoutQuorum) {}

  private record Fault(String arguments, Exit exit, String cause) {}

  @TempDir static Path folder;

  private static Fleet fleet;

  @BeforeAll
  static void loseTheQuorum() throws IOException {
    fleet = new Fleet(folder, 1, 3);
    fleet.sentinels.get(1).close();
    fleet.sentinels.get(2).close();
    eventually("the last sentinel has no leader")
        .until(() -> fleet.run("failover --dry-run").err().contains("1 of its 3"));
  }

  @AfterAll
  static void stop() {
    fleet.close();
  }

  @TestFactory
  @Order(1)
  Stream<DynamicTest> eachToolAndFault() throws IOException {
    String replica = address(fleet.nodes.getLast().port());
    List<Tool> tools =
        List.of(
            new Tool("status", Exit.NO_QUORUM),
            new Tool("failover", Exit.NO_QUORUM),
            new Tool("doctor", Exit.NO_QUORUM),
            new Tool("events", Exit.OK),
            new Tool("backup --no-verify " + folder.resolve("backup.rdb"), Exit.OK),
            new Tool("add replica " + replica, Exit.NO_QUORUM),
            new Tool("remove replica " + replica, Exit.NO_QUORUM),
            new Tool("add sentinel " + address(fleet.sentinel(List.of()).port()), Exit.NO_QUORUM),
            new Tool("remove sentinel " + fleet.sentinels.getLast().port(), Exit.NO_QUORUM));
    return tools.stream().flatMap(tool -> faults(tool).map(fault -> test(tool, fault)));
  }

  @Test
  @Order(1)
  void doctorCountsOnNoSentinelThatIsDown() {
    assertThat(fleet.run("doctor").out()).contains("Down: ").doesNotContain("may fail");
  }

  @Test
  @Order(2)
  void aLostMajorityIsReplacedOnlyOnceTheRiskIsAccepted() {
    String force = "failover --accept-data-loss";
    eventually("a takeover could be forced")
        .until(() -> fleet.run(force + " --dry-run").out().contains("two primaries"));

    assertThat(fleet.run(force).expect(Exit.FAILED).err()).contains("two primaries", "--yes");
    assertThat(fleet.run(force + " --yes").ok().out())
        .contains("These sentinels have taken over", "was not replaced");
  }

  private static Stream<Fault> faults(Tool tool) {
    int closed = FreePorts.next();
    int sentinel = fleet.sentinels.getFirst().port();
    int node = fleet.nodes.getFirst().port();
    String right = " -a " + Fleet.PASSWORD;
    return Stream.of(
        new Fault("-p " + closed, Exit.UNREACHABLE, address(closed) + ": Connection refused"),
        new Fault("-p " + sentinel + " -a wrong", Exit.DENIED, "refused the password"),
        new Fault("-p " + node + " -a wrong", Exit.DENIED, "refused the password"),
        new Fault("-p " + sentinel, Exit.DENIED, "needs a password"),
        new Fault("nope -p " + sentinel + right, Exit.NOT_FOUND, "'nope'; it watches orders"),
        new Fault("no\npe -p " + node + right, Exit.NOT_FOUND, "'no\\x0ape', but in orders"),
        new Fault("-p " + sentinel + right, tool.withoutQuorum(), "1 of its 3 sentinels in touch"));
  }

  private static DynamicTest test(Tool tool, Fault fault) {
    String command = tool.command() + " " + fault.arguments();
    return DynamicTest.dynamicTest(
        command,
        () ->
            assertThat(Run.of(command).expect(fault.exit()).err())
                .hasLineCount(1)
                .contains(fault.cause()));
  }
}
