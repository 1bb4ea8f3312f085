package dev.redoubt.server.replication;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import java.util.Random;

/** Seeded writes of every type, among them those whose effect depends on time or chance. */
final class RandomWrites {
  private static final int PIPELINE = 100;

  /** Each {@code #} becomes a random number. */
  private static final List<String> COMMANDS =
      List.of(
          "SET s# v#",
          "SET s# v# EX 10000#",
          "APPEND s# #",
          "INCRBYFLOAT n# 0.#",
          "EXPIRE l# 10000#",
          "DEL s# h#",
          "RENAME s# s#",
          "COPY z# z# REPLACE",
          "MOVE l# 1",
          "RPUSH l# # #",
          "LPOP l#",
          "SADD t# # m#",
          "SPOP t#",
          "HSET h# f# #",
          "HINCRBY h# f# #",
          "XADD x MAXLEN ~ #0 * f #",
          "XADD x ACKED MAXLEN ~ 1#0 * f #",
          "XGROUP CREATE x g 0 MKSTREAM",
          "XREADGROUP GROUP g c# COUNT 2 CLAIM #0 STREAMS x >",
          "XREADGROUP GROUP g c# STREAMS x 0",
          "XAUTOCLAIM x g c# # 0 COUNT 1",
          "XGROUP DELCONSUMER x g c#",
          "ZADD z# # m#",
          "ZINCRBY z# 0.# m#",
          "SETBIT b# ## 1",
          "BITFIELD b# OVERFLOW SAT INCRBY i5 # #",
          "BITOP XOR b# b# s#",
          "PFADD p# # #",
          "PFCOUNT p#",
          "BF.INSERT f# CAPACITY 2 ITEMS # # #",
          "PFMERGE p# p#",
          "GEOADD g# #.# #.# m#",
          "GEOSEARCHSTORE z# g# FROMLONLAT # # BYRADIUS #00 km COUNT 3 STOREDIST",
          "ZPOPMIN z#");

  private final RespClient client;
  private final Random random;

  RandomWrites(TestNode node, long seed) throws IOException {
    this.client = node.connect();
    this.random = new Random(seed);
  }

  void send(int pipelines) throws IOException {
    for (int i = 0; i < pipelines; i++) {
      int database = random.nextInt(Nodes.DATABASES);
      client.call("SWAPDB", "" + database, "" + random.nextInt(Nodes.DATABASES));
      client.call("SELECT", "" + database);
      for (int j = 0; j < PIPELINE; j++) {
        String command = COMMANDS.get(random.nextInt(COMMANDS.size()));
        while (command.contains("#")) {
          command = command.replaceFirst("#", "" + random.nextInt(40));
        }
        client.send(command.split(" ", -1));
      }
      for (int j = 0; j < PIPELINE; j++) {
        assertThat(client.receive().text()).doesNotContain("unknown command", "READONLY");
      }
    }
  }
}
