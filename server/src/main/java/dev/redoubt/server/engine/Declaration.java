package dev.redoubt.server.engine;

import com.google.common.base.Ascii;
import dev.redoubt.protocol.acl.ChannelUse;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.EventClass;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.declaration.KeySpec.Extent;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.declaration.PlainUse;
import dev.redoubt.server.declaration.Syntax;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A command being described. Dispatch, {@code COMMAND}, prefetching and the docs all read this one
 * description. Keys are declared from left to right, each run starting where the last ended.
 */
public final class Declaration {
  final String name;
  final String usage;
  final String summary;
  final String group;
  final Syntax syntax;
  final Set<Flag> flags = EnumSet.noneOf(Flag.class);
  final Set<Category> categories = EnumSet.noneOf(Category.class);
  final List<KeySpec> keys = new ArrayList<>();
  int arity;
  int firstMember = Integer.MAX_VALUE;
  int memberStep;
  Event event;
  @Nullable PlainUse plainUse;
  @Nullable Predicate<Args> mayWrite;
  @Nullable Predicate<Args> grows;
  boolean isQueued = true;
  ChannelUse channels = ChannelUse.NONE;

  private final Consumer<Command> registry;
  private int nextWord;

  /** {@code usage} begins with the name, which for a subcommand is like {@code OBJECT|ENCODING}. */
  Declaration(String usage, String summary, String group, Consumer<Command> registry) {
    int nameEnd = (usage + " ").indexOf(' ');
    String spelledName = usage.substring(0, nameEnd);
    this.name = Ascii.toLowerCase(spelledName);
    this.usage = spelledName.replace('|', ' ') + usage.substring(nameEnd);
    this.summary = summary;
    this.group = group;
    this.syntax = Syntax.parse(usage.substring(nameEnd));
    this.registry = registry;
    event = new Event(name.replace('|', '-'), EventClass.ofGroup(group));
    nextWord = name.contains("|") ? 2 : 1;
    arity = (nextWord + syntax.fewestWords()) * (syntax.hasFixedLength() ? 1 : -1);
  }

  public Declaration flags(Flag... more) {
    flags.addAll(List.of(more));
    return this;
  }

  public Declaration categories(Category... more) {
    categories.addAll(List.of(more));
    return this;
  }

  /** For when Redis's arity is not the one that follows from the syntax. */
  public Declaration arity(int words) {
    arity = words;
    return this;
  }

  /** It is not flagged as a write, but can add to the log, so it waits while writes are paused. */
  public Declaration mayWrite() {
    return mayWriteIf(_ -> true);
  }

  /** Like {@link #mayWrite}, for only some requests. */
  public Declaration mayWriteIf(Predicate<Args> test) {
    mayWrite = test;
    return this;
  }

  /** Like {@link Flag#DENYOOM}, for only some requests. */
  public Declaration growsIf(Predicate<Args> test) {
    grows = test;
    return this;
  }

  /**
   * The keyspace event of the keys that it changes, if that is not its own name. See {@link
   * Events}.
   */
  public Declaration event(String eventName) {
    return event(new Event(eventName, event.kind()));
  }

  /** The same for an event that is not in its family's class. */
  public Declaration event(Event declared) {
    event = declared;
    return this;
  }

  /** It runs at once even inside a transaction. */
  public Declaration neverQueued() {
    isQueued = false;
    return this;
  }

  /** Which of its arguments the user must have the right to, as channels. */
  public Declaration channels(ChannelUse use) {
    channels = use;
    return this;
  }

  /** Passes over words that are no keys. */
  public Declaration skip(int words) {
    nextWord += words;
    return this;
  }

  /** All the remaining words but the last are keys. */
  public Declaration keysButLast(KeyUse use) {
    keys.add(new KeySpec(use, nextWord, 1, Extent.ALL_BUT_THE_LAST));
    return this;
  }

  public Declaration key(KeyUse use) {
    keys.add(new KeySpec(use, nextWord++, 1, Extent.ONE));
    return this;
  }

  /** The next word is not a key. */
  public Declaration skipWord() {
    nextWord++;
    return this;
  }

  /** An option that names a key, from word {@code first} on. If it is repeated, the last counts. */
  public Declaration keyAfter(String keyword, int first, KeyUse use) {
    keys.add(new KeySpec(use, first, 1, Extent.ONE, keyword));
    return this;
  }

  /** All the words after a keyword, which is sought from word {@code first} on, are keys. */
  public Declaration keysAfter(String keyword, int first, KeyUse use) {
    keys.add(new KeySpec(use, first, 1, Extent.TO_THE_END, keyword));
    return this;
  }

  /** The declared use is the most that it makes of its key. See {@link PlainUse}. */
  public Declaration plainUse(KeyUse use, int firstOption, String... unlessKeywords) {
    plainUse = new PlainUse(use, firstOption, List.of(unlessKeywords));
    return this;
  }

  /** All the remaining words are keys. */
  public Declaration keys(KeyUse use) {
    return keys(use, 1);
  }

  public Declaration keys(KeyUse use, int step) {
    keys.add(new KeySpec(use, nextWord, step, Extent.TO_THE_END));
    return this;
  }

  /** The words after a keyword are keys, and then as many others. */
  public Declaration halfKeysAfter(String keyword, int first, KeyUse use) {
    keys.add(new KeySpec(use, first, 1, Extent.FIRST_HALF, keyword));
    return this;
  }

  /** A count, then that many keys. */
  public Declaration countedKeys(KeyUse use) {
    return countedKeys(use, 1);
  }

  public Declaration countedKeys(KeyUse use, int step) {
    keys.add(new KeySpec(use, nextWord + 1, step, Extent.COUNTED));
    return this;
  }

  /**
   * Words from {@code first} on, at every {@code step}, probably name members of the last key. It
   * is only a hint for prefetching, so options that shift them do no harm.
   */
  public Declaration members(int first, int step) {
    firstMember = first;
    memberStep = step;
    return this;
  }

  /** Ends the declaration. */
  public void runs(Command.Handler handler) {
    registry.accept(new Command(this, handler));
  }

  /** Ends the declaration of a command that does nothing without one of its subcommands. */
  public void hasSubcommands() {
    categories.clear(); // They belong to the subcommands.
    arity(-2)
        .runs(
            call -> {
              throw CommandException.wrongArity(call.command());
            });
  }
}
