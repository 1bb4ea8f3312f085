package dev.redoubt.cli.bench.load;

import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NEED_TASK;
import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NEED_WRAP;
import static javax.net.ssl.SSLEngineResult.HandshakeStatus.NOT_HANDSHAKING;

import java.io.IOException;
import java.nio.ByteBuffer;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLEngineResult;
import javax.net.ssl.SSLEngineResult.HandshakeStatus;
import javax.net.ssl.SSLException;

/** TLS over another link, a record at a time. Writes make no progress until the handshake ends. */
final class TlsLink implements Link {
  private final ByteBuffer nothing = ByteBuffer.allocate(0);
  private final Link socket;
  private final SSLEngine engine;

  /** Between calls it is ready to be filled. */
  private final ByteBuffer received;

  /** Between calls it is ready to be sent. */
  private final ByteBuffer sealed;

  TlsLink(Link socket, SSLEngine engine) throws SSLException {
    this.socket = socket;
    this.engine = engine;
    int recordBytes = engine.getSession().getPacketBufferSize();
    received = ByteBuffer.allocateDirect(recordBytes);
    sealed = ByteBuffer.allocateDirect(recordBytes).flip();
    engine.beginHandshake();
  }

  /** {@code bytes} must have room for two records. */
  @Override
  public void read(ByteBuffer bytes) throws IOException {
    socket.read(received);
    received.flip();
    for (boolean goesOn = true; goesOn && received.hasRemaining(); ) {
      SSLEngineResult result = checked(engine.unwrap(received, bytes));
      goesOn = result.bytesConsumed() > 0;
      if (isOurTurn(result.getHandshakeStatus())) {
        goesOn = !write(nothing);
      }
    }
    received.compact();
  }

  @Override
  public boolean write(ByteBuffer bytes) throws IOException {
    while (!socket.write(sealed)) {
      HandshakeStatus status = engine.getHandshakeStatus();
      if (status == NEED_TASK) {
        engine.getDelegatedTask().run();
      } else if (status == NEED_WRAP || (status == NOT_HANDSHAKING && bytes.hasRemaining())) {
        checked(engine.wrap(bytes, sealed.clear()));
        sealed.flip();
      } else {
        return false;
      }
    }
    return true;
  }

  private static boolean isOurTurn(HandshakeStatus status) {
    return status == NEED_TASK || status == NEED_WRAP;
  }

  private static SSLEngineResult checked(SSLEngineResult result) throws IOException {
    return switch (result.getStatus()) {
      case OK, BUFFER_UNDERFLOW -> result;
      case CLOSED -> throw Link.closedByServer();
      case BUFFER_OVERFLOW -> throw new SSLException("a TLS record is too large");
    };
  }
}
