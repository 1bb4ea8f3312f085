package dev.redoubt.protocol.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.redoubt.protocol.Endpoint;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;

/** A plain blocking client. An error reply is a value; only a broken connection throws. */
public final class RespClient implements Closeable {
  private static final byte[] CRLF = {'\r', '\n'};

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;

  private RespClient(Socket socket) throws IOException {
    this.socket = socket;
    this.in = new BufferedInputStream(socket.getInputStream());
    this.out = new BufferedOutputStream(socket.getOutputStream());
  }

  /** {@code timeout} bounds the connecting and each wait for bytes. Zero waits for ever. */
  public static RespClient connect(Endpoint server, Duration timeout) throws IOException {
    int millis = Math.toIntExact(timeout.toMillis());
    Socket socket = new Socket();
    try {
      socket.setTcpNoDelay(true);
      socket.setSoTimeout(millis);
      socket.connect(new InetSocketAddress(server.host(), server.port()), millis);
      return new RespClient(socket);
    } catch (IOException e) {
      socket.close();
      throw e;
    }
  }

  public RespValue call(String... words) throws IOException {
    send(words);
    return receive();
  }

  /** Queues a request, which leaves at the next {@link #receive} or {@link #flush}. */
  public void send(String... words) throws IOException {
    send(Arrays.stream(words).map(word -> word.getBytes(UTF_8)).toList());
  }

  public void send(List<byte[]> words) throws IOException {
    writeHeader('*', words.size());
    for (byte[] word : words) {
      writeHeader('$', word.length);
      out.write(word);
      out.write(CRLF);
    }
  }

  public void flush() throws IOException {
    out.flush();
  }

  public RespValue receive() throws IOException {
    flush();
    return RespValue.read(in);
  }

  private void writeHeader(char type, int length) throws IOException {
    out.write((type + "" + length + "\r\n").getBytes(US_ASCII));
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
