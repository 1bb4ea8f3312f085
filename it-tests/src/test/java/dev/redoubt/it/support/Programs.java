package dev.redoubt.it.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;

/** Where the programs under test are. */
public final class Programs {
  public static final Path CHECKOUT = Path.of("").toAbsolutePath().getParent();

  /** For a node that lives too briefly to repay the optimising compiler. */
  public static final String QUICK_JVM = "-XX:TieredStopAtLevel=1";

  private Programs() {}

  public static String redoubt() {
    return CHECKOUT.resolve("bin/redoubt").toString();
  }

  /** A program of a peer, such as {@code redis-benchmark} or {@code valkey-server}. */
  public static String peer(String name) {
    String peers =
        System.getenv()
            .getOrDefault("REDOUBT_PEERS", System.getenv("HOME") + "/.cache/redoubt/peers");
    Path program = Path.of(peers, name.substring(0, name.indexOf('-')), "bin", name);
    assertThat(program).as("%s, which it-tests/install-peers installs", name).isExecutable();
    return program.toString();
  }
}
