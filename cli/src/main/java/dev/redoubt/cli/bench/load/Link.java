package dev.redoubt.cli.bench.load;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/** Carries a connection's bytes, and never waits. */
interface Link {
  /** Adds some of what has arrived to {@code bytes}, perhaps nothing. */
  void read(ByteBuffer bytes) throws IOException;

  /** Sends what it can of {@code bytes}. Says whether it needs room in the socket to go on. */
  boolean write(ByteBuffer bytes) throws IOException;

  static EOFException closedByServer() {
    return new EOFException("the server closed the connection");
  }

  record Plain(SocketChannel socket) implements Link {
    @Override
    public void read(ByteBuffer bytes) throws IOException {
      if (socket.read(bytes) < 0) {
        throw closedByServer();
      }
    }

    @Override
    public boolean write(ByteBuffer bytes) throws IOException {
      if (bytes.hasRemaining()) {
        socket.write(bytes);
      }
      return bytes.hasRemaining();
    }
  }
}
