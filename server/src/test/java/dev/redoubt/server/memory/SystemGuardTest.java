package dev.redoubt.server.memory;

import static dev.redoubt.server.Patience.await;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.BareEngine;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Room;
import dev.redoubt.server.memory.SystemMemory.Supply;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SystemGuardTest {
  private static final long MB = 1 << 20;

  @TempDir Path root;

  @BeforeEach
  void haveARoomyMachine() throws IOException {
    setMachine(8000, 0);
  }

  private void setMachine(long availableMegabytes, long swapMegabytes) throws IOException {
    write(
        "proc/meminfo",
        "MemTotal:       16384000 kB\nMemFree:  1 kB\nMemAvailable:    %d kB\nSwapFree:  %d kB"
            .formatted(availableMegabytes * 1024, swapMegabytes * 1024));
  }

  private void write(String file, Object text) throws IOException {
    Path draft = Files.writeString(root.resolve("draft"), text + "\n");
    Files.createDirectories(root.resolve(file).getParent());
    Files.move(draft, root.resolve(file), StandardCopyOption.ATOMIC_MOVE);
  }

  private Supply scarcest() {
    return new SystemMemory(root).scarcest().orElseThrow();
  }

  @Test
  void theTightestGroupCountsAndCachedFilesDoNot() throws IOException {
    write("proc/self/cgroup", "0::/pod/node");
    write("sys/fs/cgroup/pod/node/memory.max", "max");
    write("sys/fs/cgroup/pod/node/memory.current", 400 * MB);
    write("sys/fs/cgroup/pod/memory.max", 500 * MB);
    write("sys/fs/cgroup/pod/memory.current", 490 * MB);
    write(
        "sys/fs/cgroup/pod/memory.stat",
        "anon 5\ninactive_file %d\nactive_file %d".formatted(200 * MB, 30 * MB));

    assertThat(scarcest()).isEqualTo(new Supply("container", 500 * MB, 240 * MB));
  }

  @Test
  void anOldStyleGroupIsFoundThoughItsPathIsTheHosts() throws IOException {
    write("proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc\n0::/");
    write("sys/fs/cgroup/memory/memory.limit_in_bytes", 500 * MB);
    write("sys/fs/cgroup/memory/memory.usage_in_bytes", 490 * MB);
    write("sys/fs/cgroup/memory/memory.stat", "inactive_file 1\ntotal_inactive_file " + 200 * MB);
    assertThat(scarcest()).isEqualTo(new Supply("container", 500 * MB, 210 * MB));

    write("sys/fs/cgroup/memory/memory.limit_in_bytes", 9223372036854771712L);
    setMachine(100, 50);
    assertThat(scarcest()).isEqualTo(new Supply("machine", 16_000 * MB, 150 * MB));
  }

  @Test
  void anotherSystemSetsNoLimit() {
    assertThat(new SystemMemory(root.resolve("elsewhere")).scarcest()).isEmpty();
  }

  @Test
  void noRequestTakesWhatTheContainerLacks() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/memory.max", 256 * MB);
    write("sys/fs/cgroup/memory.current", 156 * MB);
    try (BareEngine node = new BareEngine("--maxmemory", "200mb")) {
      Engine engine = node.engine();
      engine.run(() -> MemoryKeeper.install(engine, root, () -> false));
      BareEngine.Caller client = node.connect();

      for (String request :
          List.of(
              "SETRANGE key 500000000 x",
              "SETBIT key 4000000000 1",
              "BITFIELD key SET u8 4000000000 1",
              "BF.RESERVE key 0.01 300000000")) {
        assertThat(client.ask(request)).as(request).startsWith("-OOM the system lacks");
      }
      assertThat(client.ask("EXISTS key")).isEqualTo(":0");

      // Clients get a quarter of the 100 MB that are left.
      client.ask("SETRANGE key 9999999 x");
      assertThat(client.ask("MGET key key")).hasSizeGreaterThan(20_000_000);
      assertThat(client.ask("MGET key key key")).isEmpty();
      assertThat(engine.stats().evictedClients).isOne();
    }
  }

  @Test
  void noCopyOfTheDataTakesWhatTheContainerLacks() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/memory.max", 256 * MB);
    write("sys/fs/cgroup/memory.current", 220 * MB);
    try (BareEngine node = new BareEngine()) {
      BareEngine.Caller client = node.connect();
      client.ask("SETRANGE string 6000000 x");
      client.ask("SETRANGE spare 6000000 x");
      client.ask("SETRANGE small:same 500000 x");
      for (int i = 0; i < 150; i++) {
        String member = i + "x".repeat(40_000);
        client.ask("SADD set " + member);
        client.ask("GEOADD sorted 1 1 " + member);
        client.ask("RPUSH list same");
      }
      client.ask("SET target old");
      // Each of the large values takes 6 MB, and 4 MB are left above the reserve.
      Engine engine = node.engine();
      engine.run(() -> MemoryKeeper.install(engine, root, () -> false));

      for (String request :
          List.of(
              "COPY string target REPLACE",
              "COPY set target REPLACE",
              "BITOP NOT target string",
              "SUNIONSTORE target set",
              "SINTERSTORE target set set",
              "SDIFFSTORE target set missing",
              "ZUNIONSTORE target 1 sorted",
              "ZRANGESTORE target sorted 0 -1",
              "GEOSEARCHSTORE target sorted FROMLONLAT 1 1 BYRADIUS 1 km",
              "SORT set ALPHA STORE target",
              "SORT list BY small:* ALPHA STORE target",
              "SORT list BY nosort GET small:* STORE target")) {
        assertThat(client.ask(request)).as(request).startsWith("-OOM the system lacks");
      }
      assertThat(client.ask("STRLEN target")).isEqualTo(":3");

      assertThat(client.ask("COPY small:same target REPLACE")).isEqualTo(":1");
      assertThat(client.ask("BITOP NOT spare string")).isEqualTo(":6000001");
      assertThat(client.ask("SDIFFSTORE target set set")).isEqualTo(":0");
      assertThat(client.ask("ZRANGESTORE target sorted 0 39")).isEqualTo(":40");
    }
  }

  @Test
  void aStoredResultCountsOnceAndItsCopiesForTheLogCountToo() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/memory.max", 256 * MB);
    write("sys/fs/cgroup/memory.current", 220 * MB);
    try (BareEngine node = new BareEngine()) {
      BareEngine.Caller client = node.connect();
      client.ask("SETRANGE string 3000000 x");
      client.ask("SETRANGE small:same 500000 x");
      client.ask("RPUSH list" + " same".repeat(6));
      Engine engine = node.engine();
      engine.run(() -> MemoryKeeper.install(engine, root, () -> false));
      engine.run(() -> engine.journal().attach(_ -> {}, 0));

      assertThat(client.ask("BITOP ONE target string")).startsWith("-OOM the system lacks");
      assertThat(client.ask("SORT list BY nosort GET small:* STORE target")).isEqualTo(":6");
    }
  }

  @Test
  void theSystemIsLookedAtAgainOnceTheDataHasGrown() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/memory.max", 256 * MB);
    write("sys/fs/cgroup/memory.current", 100 * MB);
    try (BareEngine node = new BareEngine()) {
      Engine engine = node.engine();
      var guard = new SystemGuard(new SystemMemory(root), engine);
      long firstLine = engine.call(guard::lineBytes);

      write("sys/fs/cgroup/memory.current", 200 * MB);
      node.connect().ask("SETRANGE key 40000000 x");
      assertThat(engine.call(guard::lineBytes)).isLessThan(firstLine);
    }
  }

  @Test
  void nearTheLimitWritesAreRefusedAndNothingIsEvicted() throws IOException {
    write("proc/self/cgroup", "0::/");
    write("sys/fs/cgroup/memory.max", 256 * MB);
    write("sys/fs/cgroup/memory.current", 220 * MB);
    try (BareEngine node = new BareEngine("--maxmemory-policy", "allkeys-lru")) {
      Engine engine = node.engine();
      engine.run(() -> MemoryKeeper.install(engine, root, () -> false));
      BareEngine.Caller client = node.connect();

      // No background work runs yet: the data's own growth uses up the 4 MB above the reserve.
      assertThat(client.ask("SETRANGE first 3000000 x")).startsWith(":");
      assertThat(client.ask("SETRANGE second 3000000 x")).startsWith("-OOM");
      assertThat(client.ask("SETRANGE second 1000000 x")).startsWith(":");
      assertThat(client.ask("SETRANGE second 2000000 x")).startsWith(":");
      assertThat(client.ask("SET third x")).isEqualTo("-" + Room.FULL);
      assertThat(client.ask("EXISTS first second")).isEqualTo(":2");

      write("sys/fs/cgroup/memory.current", 226 * MB);
      write("sys/fs/cgroup/memory.max", 1024 * MB);
      node.allowBackgroundWork();
      engine.housekeeping().start();
      await().until(() -> client.ask("SET third x").equals("+OK"));
    }
  }
}
