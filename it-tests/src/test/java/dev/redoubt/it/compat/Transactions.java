package dev.redoubt.it.compat;

import static java.util.stream.Collectors.toSet;

import java.util.Set;

/**
 * Follows a connection's requests in and out of {@code MULTI}. Blocking commands are sent only
 * inside, where they answer at once.
 */
final class Transactions {
  private static final Set<String> BLOCKING =
      Usage.ofDataCommands().stream().filter(Usage::blocks).map(Usage::name).collect(toSet());

  private boolean open;

  boolean isOpen() {
    return open;
  }

  /** Takes note of the next request, unless it could block. */
  boolean admit(Request request) {
    boolean bare = request.words().size() == 1;
    switch (request.name()) {
      case "MULTI" -> open |= bare;
      case "DISCARD" -> open &= !bare;
      case "EXEC" -> open = false;
      default -> {}
    }
    boolean readsAtOnce = request.name().startsWith("XREAD") && !request.has("BLOCK");
    return open || readsAtOnce || !BLOCKING.contains(request.name());
  }
}
