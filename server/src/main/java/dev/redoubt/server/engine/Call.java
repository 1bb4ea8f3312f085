package dev.redoubt.server.engine;

import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.server.storage.Database;
import dev.redoubt.server.storage.Entry;
import dev.redoubt.server.storage.Keyspace;
import dev.redoubt.server.storage.StringValue;
import org.jspecify.annotations.Nullable;

/**
 * One run of a command: its arguments, its keys and its reply. Arguments are counted from the name,
 * which is 0. Nothing that it gives out may be kept after the handler returns.
 *
 * <p>A handler checks everything, then writes. If it changed any data, the request is logged as it
 * came, unless the handler said what to log {@linkplain #logAs in its place}.
 */
@SuppressWarnings("NullAway.Init") // The dispatcher sets the rest before each command.
public final class Call {
  private final Engine engine;
  private final Keyspace keyspace;
  private final Reply reply;
  private final Dispatcher dispatcher;
  private final boolean nested;
  private @Nullable Nesting nesting;
  @Nullable Call outer;
  Client client;
  Command command;
  Args args;

  /** The keyspace's count of changes when the log last knew of them all. */
  long loggedChanges;

  Call(Engine engine, Reply reply, Dispatcher dispatcher, boolean nested) {
    this.engine = engine;
    this.keyspace = engine.keyspace();
    this.reply = reply;
    this.dispatcher = dispatcher;
    this.nested = nested;
  }

  /** Whether a transaction or a script runs this command. If so, it must not suspend the client. */
  public boolean isNested() {
    return nested;
  }

  /** The transaction or script that runs this command. */
  public @Nullable Call outer() {
    return outer;
  }

  public Nesting nesting() {
    if (nesting == null) {
      nesting = new Nesting(this, reply, dispatcher);
    }
    return nesting;
  }

  public Engine engine() {
    return engine;
  }

  public Keyspace keyspace() {
    return keyspace;
  }

  public Client client() {
    return client;
  }

  public Command command() {
    return command;
  }

  public Database database() {
    return client.database();
  }

  public Reply reply() {
    return reply;
  }

  /** Adds a string to the reply, or nil for a missing one. A long one is sent with no copy. */
  public void replyWith(StringValue string) {
    if (string.exists()) {
      replyWith(string, 0, string.length());
    } else {
      reply.nil();
    }
  }

  /** The same for a range of a string. */
  public void replyWith(StringValue string, int offset, int length) {
    if (string.canLend(length) && !isScripted() && dispatcher.mayBorrow(length)) {
      dispatcher.lent.add(string, offset, length, client.footprint());
    } else {
      reply.bulk(string.range(offset, length));
    }
  }

  /** A script reads the reply from its buffer. */
  private boolean isScripted() {
    return outer != null && outer.command.isScripting();
  }

  void discardReplyFrom(long mark) {
    dispatcher.lent.discardReplyFrom(mark);
  }

  /** Unix milliseconds, the same throughout the command. */
  public long now() {
    return keyspace.now();
  }

  public Args args() {
    return args;
  }

  /** The number of words, the name included. */
  public int count() {
    return args.count();
  }

  /** An argument past the end is a syntax error, as when an option lacks its value. */
  public Slice arg(int index) {
    if (index >= args.count()) {
      throw CommandException.syntax();
    }
    return args.get(index);
  }

  public long integer(int index) {
    Slice text = arg(index);
    long value = Integers.parse(text);
    if (!Integers.isValid(text, value)) {
      throw CommandException.notAnInteger();
    }
    return value;
  }

  public long integer(int index, long min, long max) {
    long value = integer(index);
    if (value < min || value > max) {
      throw new CommandException(
          "ERR value is out of range, value must between " + min + " and " + max);
    }
    return value;
  }

  /** With one error for a misspelt number and for one out of range. */
  public long integer(int index, long min, long max, String error) {
    Slice text = arg(index);
    long value = Integers.parse(text);
    if (!Integers.isValid(text, value) || value < min || value > max) {
      throw new CommandException(error);
    }
    return value;
  }

  /** The one of {@code choices} whose name this argument is, in any letter case. */
  public <E extends Enum<E>> E keyword(int index, E[] choices, String error) {
    Slice word = arg(index);
    for (E choice : choices) {
      if (word.is(choice.name())) {
        return choice;
      }
    }
    throw new CommandException(error);
  }

  /** Whether a read may cache something in a value: not on a replica, nor while writes are held. */
  public boolean mayCache() {
    return client.kind() == Client.Kind.PRIMARY || engine.availability().leadsWrites();
  }

  /**
   * The longest string that this command may make. A primary's writes have passed its own limit.
   */
  public long maxStringBytes() {
    return engine.maxStringBytes(client);
  }

  /** The database whose number is this argument. */
  public Database database(int index) {
    return numbered(integer(index, Integer.MIN_VALUE, Integer.MAX_VALUE));
  }

  public Database numbered(long number) {
    if (number < 0 || number >= keyspace.databases().size()) {
      throw new CommandException("ERR DB index is out of range");
    }
    return keyspace.databases().get((int) number);
  }

  /** Opens the key that this argument names, as an access. */
  public Entry key(int index) {
    Entry entry = peek(index);
    return client.touchesKeys ? entry.touch() : entry;
  }

  /** Opens a key without making it look recently used. */
  public Entry peek(int index) {
    Entry entry = database().open(arg(index));
    return command.reads || (command.hasSources && command.isSource(args, index))
        ? countRead(entry)
        : entry;
  }

  /**
   * Counts a hit or a miss. That happens by itself for the keys of a read and for those that a
   * write declares as only read, so this is for such as {@code GETSET}.
   */
  public Entry countRead(Entry entry) {
    engine.stats().countLookup(entry.exists());
    if (!entry.exists()) {
      engine.observers().missed(entry);
    }
    return entry;
  }

  public Events events() {
    return engine.events();
  }

  /** Ends the life of the open entries, noting what the reply may reveal of them. */
  void closeKeys() {
    if (engine.outbox().hasGate()) {
      engine.outbox().lastWrites.afterCommand(keyspace);
    }
    keyspace.closeEntries();
  }

  /** Has the command logged although it changed no key. Nothing may be thrown after this. */
  public void logAnyway() {
    keyspace.countOutsideChange();
  }

  /** As {@link #logAnyway}, for data that is no key. Its name is any that its readers agree on. */
  public void changedOutsideKeys(Slice name) {
    logAnyway();
    if (engine.outbox().hasGate()) {
      engine.outbox().lastWrites.noteWrite(name);
    }
  }

  /** Has the reply, even an error, wait until the last change to such data is committed. */
  public void readsOutsideKeys(Slice name) {
    if (engine.outbox().hasGate()) {
      engine.outbox().lastWrites.noteRead(name);
    }
  }

  /**
   * Begins a command that is logged in place of the request, for one whose effect depends on the
   * time or on chance. It may be called more than once, and counts only if data changes.
   */
  public Effect logAs(Slice commandName) {
    return engine.journal().beginEffect().add(commandName);
  }
}
