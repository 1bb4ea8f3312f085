/**
 * Makes a node part of a group that sentinels watch: it runs the node's {@link
 * dev.redoubt.replication.group.Membership} against the real engine, links, control port and
 * folder. Read {@link dev.redoubt.server.group.GroupMember} first. Each class names its threads.
 */
@NullMarked
package dev.redoubt.server.group;

import org.jspecify.annotations.NullMarked;
