/**
 * Redis's access control lists, for nodes and sentinels alike. Read {@link
 * dev.redoubt.protocol.acl.Rights} first, then {@link dev.redoubt.protocol.acl.Users}.
 *
 * <p>Rules are applied to a copy, which then replaces the original, so any thread may check rights
 * without a lock. Names, rules and patterns are Latin-1 here, a character to a byte.
 */
@NullMarked
package dev.redoubt.protocol.acl;

import org.jspecify.annotations.NullMarked;
