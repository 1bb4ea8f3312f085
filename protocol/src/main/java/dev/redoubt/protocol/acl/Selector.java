package dev.redoubt.protocol.acl;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.resp.Args;
import java.util.stream.Stream;

/** Commands, keys and channels that go together. A request must fit wholly within one selector. */
record Selector(CommandRules commands, KeyRules keys, ChannelRules channels) {
  /** The {@link #progress} of a request that nothing stops. */
  static final long ALLOWED = Long.MAX_VALUE;

  static Selector blank(boolean allChannels) {
    return new Selector(new CommandRules(), new KeyRules(), new ChannelRules(allChannels));
  }

  Selector copy() {
    return new Selector(new CommandRules(commands), new KeyRules(keys), new ChannelRules(channels));
  }

  boolean allowsAll() {
    return commands.allowsAll() && keys.allowsAll() && channels.allowsAll();
  }

  /** How far a request gets: the {@linkplain Denial#place place} of its refusal, if it has one. */
  long progress(Operation operation, Args args, int nameAt) {
    if (!commands.allows(operation, args, nameAt)) {
      return Denial.place(Denial.Reason.COMMAND, 0);
    }
    int key = keys.allowsAll() ? 0 : operation.refusedKey(keys, args, nameAt);
    if (key > 0) {
      return Denial.place(Denial.Reason.KEY, key);
    }
    int channel = channels.refusedChannel(operation.channels(), args, nameAt);
    return channel > 0 ? Denial.place(Denial.Reason.CHANNEL, channel) : ALLOWED;
  }

  void apply(String rule, Lexicon lexicon) {
    String lower = Ascii.toLowerCase(rule);
    switch (lower) {
      case "allkeys", "~*" -> keys.reset(true);
      case "resetkeys" -> keys.reset(false);
      case "allchannels", "&*" -> channels.reset(true);
      case "resetchannels" -> channels.reset(false);
      case "allcommands", "+@all" -> commands.reset(true);
      case "nocommands", "-@all" -> commands.reset(false);
      default -> {
        switch (rule.charAt(0)) {
          case '~', '%' -> keys.add(rule);
          case '&' -> channels.add(rule.substring(1));
          case '+', '-' -> commands.add(lower.substring(1), rule.startsWith("+"), lexicon);
          default -> throw RuleException.syntax();
        }
      }
    }
  }

  /** As rules that would make it. */
  @Override
  public String toString() {
    String reset = channels.allowsAll() ? "" : "resetchannels";
    return Stream.of(keys.toString(), reset, channels.toString(), commands.toString())
        .filter(part -> !part.isEmpty())
        .collect(joining(" "));
  }
}
