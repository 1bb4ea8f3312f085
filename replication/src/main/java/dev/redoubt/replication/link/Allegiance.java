package dev.redoubt.replication.link;

import dev.redoubt.replication.group.LinkIdentity;
import dev.redoubt.replication.group.Probe;
import java.util.function.Predicate;

/**
 * What makes a link that of a group's member. It follows only a primary that accepts the identity.
 *
 * @param grants says whether a probe's lease has been promised, and so may be echoed
 */
public record Allegiance(LinkIdentity identity, Predicate<Probe> grants) {}
