package dev.redoubt.server.engine;

import dev.redoubt.bytes.Slice;
import dev.redoubt.protocol.acl.Operation;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.server.declaration.Category;
import dev.redoubt.server.declaration.Event;
import dev.redoubt.server.declaration.Flag;
import dev.redoubt.server.declaration.KeySpec;
import dev.redoubt.server.declaration.KeyUse;
import dev.redoubt.server.declaration.PlainUse;
import dev.redoubt.server.declaration.Syntax;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A command or subcommand, as its {@link Declaration} described it. */
public final class Command {
  /** Writes one reply, or throws {@link CommandException} having changed nothing. */
  public interface Handler {
    void run(Call call);
  }

  private final String name;
  private final String usage;
  private final String summary;
  private final String group;
  private final boolean isScripting;
  private final Syntax syntax;
  private final int arity;
  private final Event event;
  private final @Nullable PlainUse plainUse;
  private final Set<Flag> flags;
  private final Set<Category> categories;
  private final List<KeySpec> keyList;

  // Copied out of the sets, for the request path.
  final boolean writes;
  final boolean reads;
  final boolean onlyReads;
  private final @Nullable Predicate<Args> mayWrite;
  private final @Nullable Predicate<Args> grows;
  final boolean isQueued;
  final boolean isBrief;
  final boolean hasSources;
  final KeySpec[] keys;
  final int firstMember;
  final int memberStep;
  final Handler handler;
  final Operation operation;
  final CommandIndex subcommands = new CommandIndex();

  /** Null unless clients call it by another name, which must stay out of the log. */
  @Nullable Slice nameInLog;

  long calls;
  private long rejectedCalls;
  long failedCalls;
  long nanos;
  int callsSinceSample;
  int callsPerSample;
  private final Histogram histogram = new Histogram();

  Command(Declaration declared, Handler handler) {
    name = declared.name;
    usage = declared.usage;
    summary = declared.summary;
    group = declared.group;
    isScripting = group.equals("scripting");
    syntax = declared.syntax;
    arity = declared.arity;
    flags = EnumSet.copyOf(declared.flags);
    writes = has(Flag.WRITE);
    reads = has(Flag.READONLY);
    mayWrite = declared.mayWrite;
    grows = declared.grows;
    onlyReads = reads && mayWrite == null;
    isQueued = declared.isQueued;
    categories = categories(declared.categories);
    isBrief = has(Flag.FAST) || categories.contains(Category.STRING);
    keyList = List.copyOf(declared.keys);
    keys = declared.keys.toArray(KeySpec[]::new);
    hasSources = writes && declared.keys.stream().anyMatch(spec -> spec.use() == KeyUse.READ);
    event = declared.event;
    plainUse = declared.plainUse;
    firstMember = declared.firstMember;
    memberStep = declared.memberStep;
    this.handler = handler;
    operation = new CommandOperation(this, declared.channels);
  }

  private Set<Category> categories(Set<Category> declared) {
    Set<Category> all = EnumSet.of(has(Flag.FAST) ? Category.FAST : Category.SLOW);
    all.addAll(declared);
    // A script may read, but access to the data is decided for each command in it.
    if (writes || (reads && !declared.contains(Category.SCRIPTING))) {
      all.add(writes ? Category.WRITE : Category.READ);
    }
    if (has(Flag.ADMIN)) {
      all.addAll(List.of(Category.ADMIN, Category.DANGEROUS));
    }
    if (has(Flag.PUBSUB)) {
      all.add(Category.PUBSUB);
    }
    if (has(Flag.BLOCKING)) {
      all.add(Category.BLOCKING);
    }
    return all;
  }

  /** Whether a word of a request names a key that this write only reads. */
  boolean isSource(Args args, int index) {
    for (KeySpec spec : keys) {
      if (spec.use() == KeyUse.READ && index >= spec.start(args, 0) && index < spec.end(args)) {
        return true;
      }
    }
    return false;
  }

  /** In lower case; a subcommand's is like {@code object|encoding}. */
  public String name() {
    return name;
  }

  /** The name and the arguments, as a manual shows them. */
  public String usage() {
    return usage;
  }

  public String summary() {
    return summary;
  }

  public String group() {
    return group;
  }

  /** What follows the name. */
  public Syntax syntax() {
    return syntax;
  }

  /** The number of words, the name included. If negative, the least number. */
  public int arity() {
    return arity;
  }

  public boolean takes(int words) {
    return arity > 0 ? words == arity : words >= -arity;
  }

  /** Whether this request can add to the log. */
  public boolean mayWrite(Args args) {
    return writes || (mayWrite != null && mayWrite.test(args));
  }

  /** Whether the request is refused while memory is full. */
  boolean grows(Args args) {
    return has(Flag.DENYOOM) || (grows != null && grows.test(args));
  }

  public boolean has(Flag flag) {
    return flags.contains(flag);
  }

  public Set<Category> categories() {
    return EnumSet.copyOf(categories);
  }

  /** The keyspace event of the keys that it changes, unless its handler names another. */
  public Event event() {
    return event;
  }

  /** Whether it is {@code EVAL} or the like, whose work is done by the commands that it runs. */
  public boolean isScripting() {
    return isScripting;
  }

  public Handler handler() {
    return handler;
  }

  public List<KeySpec> keys() {
    return keyList;
  }

  /** What one request, whose name is at {@code nameAt}, does with some of its keys. */
  public KeyUse useOf(KeySpec spec, Args args, int nameAt) {
    return plainUse != null && plainUse.appliesTo(args, nameAt) ? plainUse.use() : spec.use();
  }

  public List<Command> subcommands() {
    return subcommands.all();
  }

  public long calls() {
    return calls;
  }

  public void countRejection() {
    rejectedCalls++;
  }

  /** Refused before they ran. */
  public long rejectedCalls() {
    return rejectedCalls;
  }

  public long failedCalls() {
    return failedCalls;
  }

  /** The time of all its calls. See {@link Timing} for how exact it is. */
  public long nanos() {
    return nanos;
  }

  public Histogram histogram() {
    return histogram;
  }

  public void resetCounts() {
    nanos = 0;
    callsSinceSample = 0;
    callsPerSample = 0;
    histogram.clear();
    calls = 0;
    rejectedCalls = 0;
    failedCalls = 0;
  }
}
