package dev.redoubt.server.command.string;

import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.Expiration;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.storage.Entry;
import org.jspecify.annotations.Nullable;

/** The options of {@code SET} and {@code MSETEX}. One instance is read again for each call. */
final class StoreOptions {
  boolean returnsOld;

  /** Or {@link Entry#NEVER} or {@link Entry#SAME_DEADLINE}. */
  long deadline;

  private boolean onlyIfMissing;
  private boolean onlyIfPresent;
  private @Nullable Comparison comparison;
  private int operandIndex;

  /** Only a request for a single key may ask for its value, or compare it. */
  void read(Call call, int first, boolean singleKey) {
    returnsOld = false;
    onlyIfMissing = false;
    onlyIfPresent = false;
    comparison = null;
    deadline = Entry.NEVER;
    Expiration expiration = null;
    int amountIndex = 0;
    for (int i = first; i < call.count(); i++) {
      Slice option = call.arg(i);
      Expiration named = Expiration.named(option);
      if (named != null && deadline == Entry.NEVER && (expiration == null || expiration == named)) {
        expiration = named;
        amountIndex = ++i;
      } else if (option.is("NX") && !onlyIfPresent) {
        onlyIfMissing = true;
      } else if (option.is("XX") && !onlyIfMissing) {
        onlyIfPresent = true;
      } else if (option.is("KEEPTTL") && expiration == null) {
        deadline = Entry.SAME_DEADLINE;
      } else if (!singleKey) {
        throw CommandException.syntax();
      } else if (option.is("GET")) {
        returnsOld = true;
      } else {
        readComparison(call, i++);
      }
    }
    if (expiration != null) {
      deadline = expiration.positiveDeadline(call, amountIndex);
    }
  }

  /** Whether a key's existence matters. */
  boolean needsALook() {
    return onlyIfMissing || onlyIfPresent;
  }

  boolean compares() {
    return comparison != null;
  }

  boolean allow(Call call, Entry entry) {
    return (entry.exists() ? !onlyIfMissing : !onlyIfPresent)
        && (comparison == null || comparison.holds(entry.asString().get(), call.arg(operandIndex)));
  }

  private void readComparison(Call call, int index) {
    Comparison named = Comparison.named(call.arg(index));
    boolean conflicts =
        onlyIfMissing || onlyIfPresent || (comparison != null && comparison != named);
    if (named == null || conflicts || index + 1 == call.count()) {
      throw CommandException.syntax();
    }
    comparison = named;
    operandIndex = index + 1;
  }
}
