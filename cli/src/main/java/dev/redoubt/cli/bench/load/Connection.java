package dev.redoubt.cli.bench.load;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;

import dev.redoubt.bytes.Memory;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;

/** Greets the server, then has one batch of requests in flight at a time. */
final class Connection {
  /** Where all the connections of a load read, so that it stays in the cache. */
  record Inbox(long address, ByteBuffer bytes) {
    Inbox(MemorySegment memory) {
      this(memory.address(), Memory.view(memory.address(), (int) memory.byteSize()));
    }
  }

  private final Target target;
  private final Clients clients;
  private final Batches batches;
  private final ReplySkipper replies = new ReplySkipper();
  private SelectionKey key;
  private Link link;
  private ByteBuffer unsent = ByteBuffer.allocate(0);
  private boolean isGreeted;
  private int repliesOwed;
  private long dueNanos;

  Connection(SelectionKey key, Target target, Clients clients, Batches batches) throws IOException {
    this.key = key;
    this.target = target;
    this.link = target.link((SocketChannel) key.channel());
    this.clients = clients;
    this.batches = batches;
  }

  void greet(Batches greeting) throws IOException {
    write(greeting, 1);
  }

  void send(int templates, long dueNanos) throws IOException {
    this.dueNanos = dueNanos;
    if (clients.reconnects()) {
      reconnect();
    }
    write(batches, templates);
  }

  /**
   * It resets the old connection, since closed ones would hold all the local ports within seconds.
   * It spins, which suits only a server on this machine.
   */
  private void reconnect() throws IOException {
    ((SocketChannel) key.channel()).setOption(StandardSocketOptions.SO_LINGER, 0).close();
    SocketChannel socket = target.open();
    key = socket.register(key.selector(), OP_READ, this);
    socket.connect(target.address());
    while (!socket.finishConnect()) {
      Thread.onSpinWait();
    }
    link = target.link(socket);
  }

  private void write(Batches source, int templates) throws IOException {
    unsent = source.next(templates);
    repliesOwed = source.commands();
    writeUnsent();
  }

  private void writeUnsent() throws IOException {
    int interests = link.write(unsent) ? OP_READ | OP_WRITE : OP_READ;
    if (interests != key.interestOps()) {
      key.interestOps(interests);
    }
  }

  void onReady(Inbox inbox) throws IOException {
    if (key.isReadable()) {
      link.read(inbox.bytes.clear());
      replies.skip(inbox.address, inbox.bytes.position());
      countReplies();
    }
    if (key.isWritable() || !isGreeted) {
      writeUnsent();
    }
  }

  private void countReplies() throws IOException {
    if (replies.errors > 0 && (!isGreeted || repliesOwed == 0)) {
      throw new RefusedException(replies.firstError());
    }
    int count = replies.successes + replies.errors;
    int answers = Math.min(count, repliesOwed);
    if (isGreeted && answers > 0 && count > answers) {
      throw new IOException("a request got several replies, so they cannot be timed");
    }
    clients.tally().countMessages(replies.pushes + count - answers);
    if (answers > 0) {
      takeAnswers(answers);
    }
  }

  private void takeAnswers(int answers) throws IOException {
    long now = System.nanoTime();
    if (isGreeted) {
      clients.tally().countReplies(replies, dueNanos, now);
    }
    repliesOwed -= answers;
    if (repliesOwed == 0) {
      isGreeted = true;
      clients.onIdle(this, now);
    }
  }
}
