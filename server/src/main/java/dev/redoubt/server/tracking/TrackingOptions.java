package dev.redoubt.server.tracking;

import com.google.common.base.Ascii;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What follows {@code CLIENT TRACKING ON}. */
final class TrackingOptions {
  private static final String SWITCHING =
      " before disabling tracking for this client, and then re-enabling it with a different mode.";

  long redirect;
  boolean noLoop;

  private final Set<Mode> modes = EnumSet.noneOf(Mode.class);
  private final List<String> prefixes = new ArrayList<>();

  TrackingOptions(Call call) {
    for (int i = 3; i < call.count(); i++) {
      boolean hasValue = i + 1 < call.count();
      String option = Ascii.toUpperCase(call.arg(i).toLatin1());
      if (option.equals("REDIRECT") && hasValue) {
        redirectTo(call, ++i);
        continue;
      }
      switch (option) {
        case "PREFIX" -> prefixes.add(call.arg(++i).toLatin1());
        case "BCAST", "OPTIN", "OPTOUT" -> modes.add(Mode.valueOf(option));
        case "NOLOOP" -> noLoop = true;
        default -> throw CommandException.syntax();
      }
    }
  }

  private void redirectTo(Call call, int index) {
    if (redirect != 0) {
      throw new CommandException("ERR A client can only redirect to a single other client");
    }
    redirect = call.integer(index);
    if (call.engine().clients().withId(redirect) == null) {
      throw new CommandException("ERR The client ID you want redirect to does not exist");
    }
  }

  Mode mode() {
    return modes.isEmpty() ? Mode.DEFAULT : modes.iterator().next();
  }

  /** The prefixes to add. Every key begins with the empty one. */
  List<String> followed() {
    return prefixes.isEmpty() && modes.contains(Mode.BCAST) ? List.of("") : prefixes;
  }

  /** Refuses options that contradict each other, or the tracking that is on already. */
  void check(@Nullable Tracker present) {
    boolean broadcasts = modes.contains(Mode.BCAST);
    if (!broadcasts && !prefixes.isEmpty()) {
      throw new CommandException("ERR PREFIX option requires BCAST mode to be enabled");
    }
    if (present != null && broadcasts != (present.mode == Mode.BCAST)) {
      throw new CommandException("ERR You can't switch BCAST mode on/off" + SWITCHING);
    }
    if (modes.size() > 1) {
      throw new CommandException(
          broadcasts
              ? "ERR OPTIN and OPTOUT are not compatible with BCAST"
              : "ERR You can't specify both OPTIN mode and OPTOUT mode");
    }
    if (present != null
        && present.mode != Mode.DEFAULT
        && !modes.isEmpty()
        && present.mode != mode()) {
      throw new CommandException("ERR You can't switch OPTIN/OPTOUT mode" + SWITCHING);
    }
    checkOverlaps(present == null ? new TreeSet<>() : present.prefixes);
  }

  private void checkOverlaps(NavigableSet<String> existing) {
    NavigableSet<String> earlier = new TreeSet<>();
    for (String prefix : prefixes) {
      String old = overlapping(prefix, existing);
      if (old != null) {
        throw overlap(prefix, "an existing", old);
      }
      String other = overlapping(prefix, earlier);
      if (other != null) {
        throw overlap(other, "another provided", prefix);
      }
      earlier.add(prefix);
    }
  }

  /** Among prefixes that do not overlap each other, only a neighbour can overlap a further one. */
  private static @Nullable String overlapping(String prefix, NavigableSet<String> others) {
    String before = others.floor(prefix);
    if (before != null && prefix.startsWith(before)) {
      return before;
    }
    String after = others.higher(prefix);
    return after != null && after.startsWith(prefix) ? after : null;
  }

  private static CommandException overlap(String prefix, String kind, String other) {
    return new CommandException(
        "ERR Prefix '%s' overlaps with %s prefix '%s'. Prefixes for a single client must not overlap."
            .formatted(prefix, kind, other));
  }
}
