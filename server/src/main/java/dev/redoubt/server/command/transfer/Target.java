package dev.redoubt.server.command.transfer;

import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** A connection to another server on which no wait, not even to write, outlasts a timeout. */
final class Target {
  private static final int MAX_LINE_BYTES = 4096;
  private static final int MAX_WRITE_BYTES = 1 << 20;

  private final SocketChannel channel;
  private final ByteBuffer input = ByteBuffer.allocate(MAX_LINE_BYTES).limit(0);
  private @Nullable Selector selector;
  private long timeoutMillis;

  private Target(long timeoutMillis) throws IOException {
    this.channel = SocketChannel.open();
    this.timeoutMillis = timeoutMillis;
  }

  static Target connect(String host, long port, long timeoutMillis) throws IOException {
    Target target = new Target(timeoutMillis);
    try {
      target.channel.configureBlocking(false);
      target.channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
      target.channel.connect(new InetSocketAddress(host, Math.toIntExact(port)));
      while (!target.channel.finishConnect()) {
        target.await(SelectionKey.OP_CONNECT);
      }
      return target;
    } catch (IOException | IllegalArgumentException | ArithmeticException e) {
      target.close();
      throw new IOException(e);
    }
  }

  /** Says whether the connection is fit for another exchange, which then has this timeout. */
  boolean resume(long newTimeoutMillis) {
    timeoutMillis = newTimeoutMillis;
    try {
      return !input.hasRemaining() && fill() == 0;
    } catch (IOException _) {
      return false;
    }
  }

  void send(NativeBuffer bytes) throws IOException {
    for (long sent = 0; sent < bytes.size(); ) {
      int length = (int) Math.min(bytes.size() - sent, MAX_WRITE_BYTES);
      int written = channel.write(Memory.view(bytes.address() + sent, length));
      if (written == 0) {
        await(SelectionKey.OP_WRITE);
      }
      sent += written;
    }
  }

  /** One character a byte, without the line's end. */
  String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    while (line.length() < MAX_LINE_BYTES) {
      while (!input.hasRemaining()) {
        await(SelectionKey.OP_READ);
        if (fill() < 0) {
          throw new EOFException();
        }
      }
      char next = (char) Byte.toUnsignedInt(input.get());
      if (next == '\n') {
        return line.toString().stripTrailing();
      }
      line.append(next);
    }
    throw new IOException("The reply is too long");
  }

  void close() {
    try (channel) {
      if (selector != null) {
        selector.close();
      }
    } catch (IOException _) {
      // Nothing more was wanted of it.
    }
  }

  private int fill() throws IOException {
    int count = channel.read(input.clear());
    input.flip();
    return count;
  }

  private void await(int operation) throws IOException {
    if (selector == null) {
      selector = Selector.open();
    }
    channel.register(selector, operation);
    if (selector.select(_ -> {}, timeoutMillis) == 0) {
      throw new SocketTimeoutException();
    }
  }
}
