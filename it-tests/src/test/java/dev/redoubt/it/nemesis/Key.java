package dev.redoubt.it.nemesis;

import dev.redoubt.it.nemesis.Operation.Action;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One of the objects that clients share. */
record Key(Type type, long number) {
  enum Type {
    REGISTER(Action.SET, Action.GET, RegisterCheck::violation),
    COUNTER(Action.INCR, Action.GET, CounterCheck::violation),
    QUEUE(Action.RPUSH, Action.LPOP, QueueCheck::violation);

    final Action update;
    final Action observation;

    @SuppressWarnings("ImmutableEnumChecker") // Static methods.
    private final Function<List<Operation>, Optional<String>> check;

    Type(Action update, Action observation, Function<List<Operation>, Optional<String>> check) {
      this.update = update;
      this.observation = observation;
      this.check = check;
    }

    /** Says why no order of the operations explains their replies, if none does. */
    Optional<String> violation(List<Operation> operations) {
      return check.apply(operations);
    }
  }

  @Override
  public String toString() {
    return type + ":" + number;
  }
}
