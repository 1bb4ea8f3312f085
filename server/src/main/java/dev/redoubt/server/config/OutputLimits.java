package dev.redoubt.server.config;

import com.google.common.base.Ascii;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import dev.redoubt.protocol.config.Type;
import dev.redoubt.protocol.config.Types;
import java.util.List;

/** How much unread output each class of client may leave on the node. */
public record OutputLimits(Limit normal, Limit replica, Limit pubsub) {
  static final OutputLimits DEFAULT =
      new OutputLimits(
          new Limit(1L << 30, 0, 0),
          new Limit(256L << 20, 64L << 20, 60),
          new Limit(32L << 20, 8L << 20, 60));

  /** A directive changes only the classes that it names. */
  static final Type<OutputLimits> TYPE =
      new Type<>() {
        @Override
        public OutputLimits parse(List<String> words, OutputLimits previous) {
          if (words.size() % 4 != 0) {
            throw new IllegalArgumentException(
                "Wrong number of arguments in buffer limit configuration.");
          }
          OutputLimits limits = previous;
          for (List<String> group : Lists.partition(words, 4)) {
            limits = limits.with(group);
          }
          return limits;
        }

        @Override
        public String render(OutputLimits limits) {
          return "normal "
              + limits.normal
              + " slave "
              + limits.replica
              + " pubsub "
              + limits.pubsub;
        }

        @Override
        public List<List<String>> lines(OutputLimits limits) {
          return Lists.partition(Type.super.lines(limits).getFirst(), 4);
        }

        @Override
        public String syntax() {
          return "class hard soft seconds";
        }

        @Override
        public boolean hasManyWords() {
          return true;
        }
      };

  /**
   * A client is dropped on passing {@code hardBytes}, or on staying past {@code softBytes} for
   * {@code softSeconds}. A size of zero is no limit.
   */
  public record Limit(long hardBytes, long softBytes, int softSeconds) {
    private static Limit parse(List<String> group) {
      String invalid = "Error in hard, soft or soft_seconds setting in buffer limit configuration.";
      Integer seconds = Ints.tryParse(group.get(3));
      if (seconds == null || seconds < 0) {
        throw new IllegalArgumentException(invalid);
      }
      try {
        return new Limit(Types.parseSize(group.get(1)), Types.parseSize(group.get(2)), seconds);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(invalid, e);
      }
    }

    @Override
    public String toString() {
      return hardBytes + " " + softBytes + " " + softSeconds;
    }
  }

  private OutputLimits with(List<String> group) {
    return switch (Ascii.toLowerCase(group.getFirst())) {
      case "normal" -> new OutputLimits(Limit.parse(group), replica, pubsub);
      case "replica", "slave" -> new OutputLimits(normal, Limit.parse(group), pubsub);
      case "pubsub" -> new OutputLimits(normal, replica, Limit.parse(group));
      default ->
          throw new IllegalArgumentException(
              "Invalid client class specified in buffer limit configuration.");
    };
  }
}
