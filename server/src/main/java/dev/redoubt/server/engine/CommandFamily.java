package dev.redoubt.server.engine;

import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Flag;

/**
 * Declares the commands of one group. A usage is the name, then the arguments in {@link
 * dev.redoubt.server.declaration.Syntax}'s notation, and the arity follows from it. A subcommand is
 * named like {@code OBJECT|ENCODING}, and comes after its parent.
 */
public final class CommandFamily {
  private final CommandTable table;
  private final String group;
  private final Category[] categories;

  CommandFamily(CommandTable table, String group, Category... categories) {
    this.table = table;
    this.group = group;
    this.categories = categories;
  }

  public Declaration read(String usage, String summary) {
    return command(usage, summary).flags(Flag.READONLY);
  }

  public Declaration write(String usage, String summary) {
    return command(usage, summary).flags(Flag.WRITE);
  }

  /** A command that neither reads nor writes data. */
  public Declaration command(String usage, String summary) {
    return new Declaration(usage, summary, group, table::add).categories(categories);
  }
}
