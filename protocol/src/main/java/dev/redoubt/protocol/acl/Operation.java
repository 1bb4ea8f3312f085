package dev.redoubt.protocol.acl;

import dev.redoubt.protocol.resp.Args;
import java.util.Set;

/** A command or subcommand, as access control sees it. */
public interface Operation {
  /** In lower case; a subcommand's is like {@code config|get}. */
  String name();

  /** In lower case, without the {@code @}. */
  Set<String> categories();

  /** Whether it needs no rights, as {@code AUTH} does not. */
  boolean isOpen();

  /** Whether a request may have this many words. */
  boolean takes(int words);

  ChannelUse channels();

  /** The index of the first key that the rules refuse, or 0. The name is at {@code nameAt}. */
  int refusedKey(KeyRules rules, Args args, int nameAt);
}
