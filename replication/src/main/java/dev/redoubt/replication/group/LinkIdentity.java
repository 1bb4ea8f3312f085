package dev.redoubt.replication.group;

import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a replica tells its primary before it asks for data. A link lasts for one epoch.
 *
 * @param promotable whether the replica may join the in-sync set
 */
public record LinkIdentity(
    String groupId, long epoch, String nodeId, long incarnation, boolean promotable) {
  private static final Pattern SPELLING =
      Pattern.compile("([0-9a-f]{40}):(\\d{1,18}):([0-9a-f]{40}):([0-9a-f]{16}):(yes|no)");

  /** Returns null for anything but what {@link #spell} gives. */
  public static @Nullable LinkIdentity parse(String word) {
    Matcher parts = SPELLING.matcher(word);
    if (!parts.matches()) {
      return null;
    }
    return new LinkIdentity(
        parts.group(1),
        Long.parseLong(parts.group(2)),
        parts.group(3),
        HexFormat.fromHexDigitsToLong(parts.group(4)),
        parts.group(5).equals("yes"));
  }

  /** Returns the value of {@code REPLCONF member}. */
  public String spell() {
    String run = HexFormat.of().toHexDigits(incarnation);
    return String.join(":", groupId, Long.toString(epoch), nodeId, run, promotable ? "yes" : "no");
  }
}
