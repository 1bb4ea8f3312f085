package dev.redoubt.server.engine;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.protocol.acl.Rights;
import dev.redoubt.protocol.acl.User;
import dev.redoubt.protocol.auth.Identity;
import dev.redoubt.protocol.net.Addresses;
import dev.redoubt.protocol.resp.Args;
import dev.redoubt.protocol.resp.Reply;
import dev.redoubt.protocol.resp.RequestReader;
import dev.redoubt.protocol.session.Handshake;
import dev.redoubt.server.config.Permission;
import dev.redoubt.server.storage.Database;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the node remembers about one connection. */
public final class Client implements Handshake.Party {
  public enum Kind {
    NORMAL,
    /**
     * A primary's stream of writes. It is obeyed whatever the node's state, and gets no replies.
     */
    PRIMARY
  }

  /** What a feature keeps about one client. */
  public interface Attachment {
    /** It has been taken off the client, which may have closed or sent {@code RESET}. */
    void detached();

    /** Whether the client may stay, now that its user has these rights. */
    default boolean isWithin(Rights rights) {
      return true;
    }
  }

  enum State {
    READY,
    SUSPENDED,
    /** One of its commands has the engine reserved. */
    OCCUPIED,
    /** It runs nothing more, and closes after its held replies. */
    FINISHING,
    CLOSED
  }

  /** While a request runs, each of its keys has a cursor on the Java heap, which must not fill. */
  private static final long MAX_WORDS = Runtime.getRuntime().maxMemory() / 1024;

  final Queue<Outbox.Held> held = new ArrayDeque<>();
  final Reply posts;
  boolean hasPosts;
  boolean postsShowData;
  boolean hasLostPosts;
  boolean lacksRoomForPosts;
  boolean isAborted;
  long heldBytes;
  long overSoftLimitSince;
  boolean touchesKeys = true;
  long lastActiveMillis;
  long unreadBytes;
  long unsentAtLastSweep;
  boolean answerIsUnwanted;
  boolean awaitsRoom;
  long writtenOffset;
  @Nullable Command lastCommand;

  // The connection's loop reads these two without the engine.
  volatile State state = State.READY;
  private final Identity identity;

  private final Engine engine;
  private final long id;
  private final Kind kind;
  private final Connection connection;
  private final RequestReader requests;
  private final ClientOptions options = new ClientOptions();
  private final Listening listening = new Listening();
  private final Footprint footprint;
  private final long connectedMillis;
  private @Nullable String address;
  private @Nullable String localAddress;
  private Database database;
  private boolean resp3;
  private @Nullable Runnable onAbandoned;
  private @Nullable Transaction transaction;
  private final List<Attachment> attachments = new ArrayList<>();

  Client(Engine engine, long id, Kind kind, Connection connection) {
    this.engine = engine;
    this.id = id;
    this.kind = kind;
    this.connection = connection;
    requests = new RequestReader(engine.clientMemory().spares);
    posts = new Reply(new NativeBuffer(engine.clientMemory().spares));
    footprint = new Footprint(this, engine.clientMemory());
    database = engine.keyspace().databases().getFirst();
    identity =
        kind == Kind.NORMAL ? new Identity(engine.gate()) : Identity.superuser(engine.gate());
    connectedMillis = engine.keyspace().now();
    lastActiveMillis = connectedMillis;
    if (kind == Kind.NORMAL) {
      requests.limitWords(MAX_WORDS);
    }
  }

  @Override
  public long id() {
    return id;
  }

  public Kind kind() {
    return kind;
  }

  public Connection connection() {
    return connection;
  }

  /** The peer's, as {@code host:port}. */
  public String address() {
    if (address == null) {
      address = Addresses.remote(connection.channel());
    }
    return address;
  }

  public String localAddress() {
    if (localAddress == null) {
      localAddress = Addresses.local(connection.channel());
    }
    return localAddress;
  }

  public boolean isGiven(Permission permission) {
    return switch (permission) {
      case NO -> false;
      case YES -> true;
      case LOCAL -> Addresses.isLocal(Addresses.peer(connection.channel()));
    };
  }

  /** Only the connection's own loop may touch it, and it needs no engine to. */
  public RequestReader requests() {
    return requests;
  }

  /** The input that had yet to be parsed at its last turn. */
  public long unreadBytes() {
    return unreadBytes;
  }

  public ClientOptions options() {
    return options;
  }

  public Footprint footprint() {
    return footprint;
  }

  public Listening listening() {
    return listening;
  }

  @Override
  public void setName(String name) {
    options.name = name;
  }

  /** Whether its socket has been {@linkplain #handOver handed over}. */
  public boolean isReplica() {
    return isClosed() && engine.clients().isReplica(this);
  }

  public long connectedMillis() {
    return connectedMillis;
  }

  public long lastActiveMillis() {
    return lastActiveMillis;
  }

  /** The journal's offset after this client's last write. */
  public long writtenOffset() {
    return writtenOffset;
  }

  public @Nullable Command lastCommand() {
    return lastCommand;
  }

  public Database database() {
    return database;
  }

  public void select(Database database) {
    this.database = database;
  }

  public boolean isResp3() {
    return resp3;
  }

  /** A handler that calls this tells its own {@link Reply} too. */
  public void useResp3(boolean resp3) {
    this.resp3 = resp3;
  }

  @Override
  public Identity identity() {
    return identity;
  }

  public User user() {
    return identity.user();
  }

  @Override
  public String describe() {
    return ClientLine.of(this, engine.keyspace().now());
  }

  public boolean touchesKeys() {
    return touchesKeys;
  }

  public void setTouchesKeys(boolean touchesKeys) {
    this.touchesKeys = touchesKeys;
  }

  /** Replies that are held or that the peer has not taken. */
  public long unsentBytes() {
    return heldBytes + connection.unsentBytes();
  }

  /**
   * Where to write what the client did not just ask for, such as a message. It leaves after the
   * running command's reply, and no later than when the engine is let go.
   */
  public Reply post() {
    return post(/* showsData= */ true);
  }

  private Reply post(boolean showsData) {
    if (!hasPosts) {
      hasPosts = true;
      postsShowData = false;
      engine.outbox().notePosts(this);
    }
    postsShowData |= showsData;
    posts.useResp3(resp3);
    return posts;
  }

  /**
   * Says whether about {@code bytes} more may be posted. If not, the client is past a limit and is
   * closed when its posts are due to leave, so that one long command cannot pile them up without
   * bound.
   */
  public boolean takesPosts(long bytes) {
    if (!hasLostPosts) {
      boolean fits = post().mark() + bytes <= engine.outbox().limitBytes(this);
      lacksRoomForPosts = fits && !engine.clientMemory().admitsPost(this, bytes);
      hasLostPosts = !fits || lacksRoomForPosts;
    }
    return !hasLostPosts;
  }

  /** The input that has not run: unread, or queued in a transaction. For the connection's loop. */
  public long unfinishedBytes() {
    return requests.unreadBytes() + queuedBytes();
  }

  long queuedBytes() {
    Transaction queued = transaction;
    return queued == null ? 0 : queued.bytes();
  }

  /** Null outside {@code MULTI}. */
  public @Nullable Transaction transaction() {
    return transaction;
  }

  public void beginTransaction(Args multi) {
    transaction = new Transaction(multi, engine.clients().spareQueues.take());
  }

  /** The caller releases it. */
  public @Nullable Transaction takeTransaction() {
    Transaction taken = transaction;
    transaction = null;
    return taken;
  }

  /** Forgets the queued commands and the watched keys. */
  public void discardTransaction() {
    Transaction discarded = takeTransaction();
    if (discarded != null) {
      discarded.release();
    }
    detach(Watches.Watcher.class);
  }

  public <T extends Attachment> @Nullable T attachment(Class<T> type) {
    for (int i = 0; i < attachments.size(); i++) {
      if (attachments.get(i).getClass() == type) {
        return type.cast(attachments.get(i));
      }
    }
    return null;
  }

  Collection<Attachment> attachments() {
    return attachments;
  }

  /** There is at most one of each class. */
  public void attach(Attachment attachment) {
    if (!attachments.contains(attachment)) {
      attachments.add(attachment);
    }
  }

  public void detach(Class<? extends Attachment> type) {
    Attachment attachment = attachment(type);
    if (attachment != null) {
      attachments.remove(attachment);
      attachment.detached();
    }
  }

  /** Ends the transaction and takes off every attachment. */
  public void detachAll() {
    discardTransaction();
    while (!attachments.isEmpty()) {
      attachments.removeFirst().detached();
    }
  }

  public boolean isReady() {
    return state == State.READY;
  }

  public boolean isClosed() {
    return state == State.CLOSED;
  }

  public boolean isSuspended() {
    return state == State.SUSPENDED;
  }

  /**
   * Runs none of the client's further requests until {@link #resume}. If it closes first, {@code
   * onAbandoned} runs instead.
   */
  public void suspend(Runnable onAbandoned) {
    enter(State.SUSPENDED);
    this.onAbandoned = onAbandoned;
  }

  /**
   * Whether it has a request that waits only for memory to be freed, which will happen by itself.
   * Only its own loop may ask.
   */
  public boolean awaitsRoom() {
    return awaitsRoom;
  }

  /** Sends the reply that the suspended command owes, and lets the client go on. */
  public void resume(Consumer<Reply> answer) {
    resume(answer, /* showsData= */ true);
  }

  void resume(Consumer<Reply> answer, boolean showsData) {
    if (isSuspended()) {
      enter(State.READY);
      onAbandoned = null;
      if (!answerIsUnwanted) {
        answer.accept(post(showsData));
      }
      answerIsUnwanted = false;
      connection.wake();
    }
  }

  /** Closes after the replies so far, the running command's included. */
  public void finish() {
    if (state == State.READY) {
      state = State.FINISHING;
    }
  }

  /** Closes at once. Replies that have not left are lost. */
  public void close() {
    if (state != State.CLOSED) {
      abort();
    }
  }

  /** As {@link #close}, but also cuts short a client that is taking its last replies. */
  void abort() {
    forget();
    isAborted = true;
    engine.clients().listAsDeparting(this);
    connection.abort();
  }

  /** Closes because of a command of {@code sender}, which still gets its reply. */
  public void dismiss(Client sender) {
    if (equals(sender)) {
      finish();
    } else if (isReplica()) {
      connection.abort();
    } else {
      close();
    }
  }

  /** Ends the client but not its socket, which goes to {@code heir}, on another loop. */
  public void handOver(EventLoop to, Consumer<Channel> heir) {
    if (forget()) {
      connection.handOver(
          to,
          channel -> {
            engine.clients().listAsReplica(this);
            heir.accept(channel);
            engine.housekeeping().once(this::abortIfRightsWereLost);
          });
    }
  }

  /** No change of users reaches a client while it is handed over. */
  private void abortIfRightsWereLost() {
    if (isReplica() && !engine.access().mayStay(this)) {
      connection.abort();
    }
  }

  private void enter(State next) {
    engine.clients().suspended += (next == State.SUSPENDED ? 1 : 0) - (isSuspended() ? 1 : 0);
    state = next;
  }

  /** Says whether the client was still known. */
  boolean forget() {
    if (state == State.CLOSED) {
      return false;
    }
    enter(State.CLOSED);
    footprint.share.withdraw();
    engine.clients().remove(this);
    engine.outbox().discard(this);
    detachAll();
    if (onAbandoned != null) {
      onAbandoned.run();
    }
    return true;
  }
}
