package dev.redoubt.it.compat;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.it.support.EmbeddedNodes;
import dev.redoubt.it.support.NeedsPeers;
import dev.redoubt.it.support.Processes;
import dev.redoubt.it.support.Responder;
import dev.redoubt.protocol.resp.RespValue;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Every command of Redis is either described here as it is there, or refused with a reason. */
@NeedsPeers
class CommandListIT {
  /** A flag of Redis's way to load a snapshot. */
  private static final String INTERNAL_FLAG = "no_async_loading";

  /** These also run while a node loads, so that a failover need not wait for it. */
  private static final Set<String> ALSO_WHILE_LOADING = Set.of("replicaof", "slaveof");

  private record Description(
      long arity, Set<String> flags, List<String> keys, Set<String> categories) {}

  @RegisterExtension final Processes processes = new Processes();
  @RegisterExtension final EmbeddedNodes nodes = new EmbeddedNodes();

  @Test
  void describesOrRefusesEachCommandOfRedis() {
    Responder node = nodes.start();
    Map<String, Description> ours = describe(node);
    Map<String, Description> theirs = describe(processes.redis("--save", ""));
    ALSO_WHILE_LOADING.forEach(name -> theirs.get(name).flags().add("loading"));
    assertThat(theirs).containsKeys("get", "client|list");
    SoftAssertions.assertSoftly(
        softly ->
            theirs.forEach(
                (name, description) -> {
                  if (ours.containsKey(name)) {
                    softly.assertThat(ours.get(name)).as(name).isEqualTo(description);
                  } else {
                    softly
                        .assertThat(node.call(name.split("\\|")).text())
                        .as(name)
                        .containsAnyOf("Redoubt does not support", "cluster support disabled");
                  }
                }));
  }

  private static Map<String, Description> describe(Responder server) {
    Map<String, Description> all = new TreeMap<>();
    server.call("COMMAND").elements().forEach(command -> add(command.elements(), all));
    return all;
  }

  private static void add(List<RespValue> info, Map<String, Description> all) {
    Set<String> flags = new TreeSet<>(info.get(2).texts());
    flags.remove(INTERNAL_FLAG);
    all.put(
        info.getFirst().text(),
        new Description(
            info.get(1).number(),
            flags,
            info.subList(3, 6).stream().map(RespValue::content).toList(),
            new TreeSet<>(info.get(6).texts())));
    info.get(9).elements().forEach(subcommand -> add(subcommand.elements(), all));
  }
}
