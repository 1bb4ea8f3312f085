package dev.redoubt.sentinel.net;

import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.control.ControlServer;
import java.util.Objects;

/** What a server answered to {@code INFO}. */
public record RedisInfo(String text) {
  /** Returns the value of a field, or an empty one. */
  String field(String name) {
    String prefix = name + ":";
    return text.lines()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()))
        .findFirst()
        .orElse("");
  }

  public boolean isLinked() {
    return field("master_link_status").equals("up");
  }

  public Endpoint upstream() {
    return new Endpoint(
        field("master_host"), Objects.requireNonNullElse(Ints.tryParse(field("master_port")), 0));
  }

  public long offset() {
    return Objects.requireNonNullElse(Longs.tryParse(field("slave_repl_offset")), 0L);
  }

  boolean isRedisReplica() {
    return field("role").equals("slave") && field(ControlServer.INFO_FIELD).isEmpty();
  }
}
