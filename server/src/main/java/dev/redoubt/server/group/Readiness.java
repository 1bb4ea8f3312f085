package dev.redoubt.server.group;

import dev.redoubt.replication.group.Awaited;
import dev.redoubt.replication.group.Awaited.Reason;
import dev.redoubt.replication.group.Duty;
import dev.redoubt.replication.group.Membership;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Whether a new write could commit. One that could not is better refused with the cause than
 * applied and left hanging. The engine reads the last verdict, and so never waits for the
 * membership's lock. Any thread may use it.
 */
final class Readiness {
  private static final Logger LOG = LoggerFactory.getLogger(Readiness.class);

  private static final String REFUSAL =
      "NOREPLICAS Not enough good replicas to write. This node is waiting for ";

  private final Membership membership;
  private final boolean expectsSentinels;
  private final Runnable onChange;
  private int minReplicas;
  private volatile boolean managed;
  private volatile @Nullable String writeRefusal;

  Readiness(Membership membership, boolean expectsSentinels, Runnable onChange) {
    this.expectsSentinels = expectsSentinels;
    this.membership = membership;
    this.onChange = onChange;
  }

  /** Whether sentinels have given the node its present duty, or it waits for them to. */
  boolean isManaged() {
    return managed;
  }

  @Nullable String writeRefusal() {
    return writeRefusal;
  }

  synchronized void setMinReplicas(int count) {
    minReplicas = count;
    membership.setMinReplicas(count);
    refresh();
  }

  synchronized void refresh() {
    Duty duty = membership.duty();
    managed = !(duty instanceof Duty.Unmanaged) || (expectsSentinels && !membership.isDetached());
    boolean leading = duty instanceof Duty.Lead;
    String obstacle = leading ? obstacle() : null;
    String refusal = obstacle == null ? null : REFUSAL.concat(obstacle).concat(".");
    if (Objects.equals(refusal, writeRefusal)) {
      return;
    }
    writeRefusal = refusal;
    onChange.run();
    if (obstacle != null) {
      LOG.warn("Refusing writes. This node is waiting for {}", obstacle);
    } else if (leading) {
      LOG.info("Writes can commit again");
    }
  }

  /** The other waits end by themselves within moments, and only delay replies. */
  private @Nullable String obstacle() {
    Awaited awaited = membership.awaited();
    boolean lasting = awaited.reason() == Reason.SENTINELS;
    return lasting || membership.goodReplicas() < minReplicas ? awaited.description() : null;
  }
}
