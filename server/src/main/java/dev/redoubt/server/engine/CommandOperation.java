package dev.redoubt.server.engine;

import static java.util.stream.Collectors.toSet;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.acl.ChannelUse;
import dev.redoubt.protocol.acl.KeyRules;
import dev.redoubt.protocol.acl.Operation;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.declaration.KeyUse;
import java.util.Set;

/** Tells access control what a command's {@link Declaration} says. */
final class CommandOperation implements Operation {
  private final Command command;
  private final ChannelUse channels;

  CommandOperation(Command command, ChannelUse channels) {
    this.command = command;
    this.channels = channels;
  }

  @Override
  public String name() {
    return command.name();
  }

  @Override
  public Set<String> categories() {
    return command.categories().stream().map(it -> Ascii.toLowerCase(it.name())).collect(toSet());
  }

  @Override
  public boolean isOpen() {
    return command.has(Flag.NO_AUTH);
  }

  @Override
  public boolean takes(int words) {
    return command.takes(words);
  }

  @Override
  public ChannelUse channels() {
    return channels;
  }

  @Override
  public int refusedKey(KeyRules rules, Args args, int nameAt) {
    for (KeySpec spec : command.keys) {
      KeyUse use = command.useOf(spec, args, nameAt);
      int refused = use == KeyUse.CHANNEL ? 0 : refusedKey(rules, spec, use, args, nameAt);
      if (refused > 0 && !isPlaceholder(refused, args, nameAt)) {
        return refused;
      }
    }
    return 0;
  }

  /**
   * An option's value may be spelt like the keyword, as in {@code SORT k BY store STORE d}. So that
   * no key can hide behind one, whatever follows any such word is checked.
   */
  private static int refusedKey(KeyRules rules, KeySpec spec, KeyUse use, Args args, int nameAt) {
    String keyword = spec.keyword();
    if (keyword == null) {
      return refusedAmong(
          rules, use, args, spec.start(args, nameAt), spec.end(args, nameAt), spec.step());
    }
    int checkedUpTo = 0;
    for (int i = nameAt + spec.first(); i < args.count() - 1; i++) {
      if (args.get(i).is(keyword)) {
        int end = spec.endFrom(i + 1, args);
        int refused = refusedAmong(rules, use, args, Math.max(i + 1, checkedUpTo), end, 1);
        if (refused > 0) {
          return refused;
        }
        checkedUpTo = end;
      }
    }
    return 0;
  }

  private static int refusedAmong(
      KeyRules rules, KeyUse use, Args args, int start, int end, int step) {
    for (int i = start; i < end; i += step) {
      if (!rules.allows(args.get(i), use.reveals(), use.changes())) {
        return i;
      }
    }
    return 0;
  }

  /** As in {@code MIGRATE}, an empty word before a later list of keys stands for that list. */
  private boolean isPlaceholder(int index, Args args, int nameAt) {
    KeySpec list = command.keys[command.keys.length - 1];
    return args.get(index).length() == 0
        && list.keyword() != null
        && list.extent() == KeySpec.Extent.TO_THE_END
        && index < nameAt + list.first()
        && list.start(args, nameAt) < args.count();
  }
}
