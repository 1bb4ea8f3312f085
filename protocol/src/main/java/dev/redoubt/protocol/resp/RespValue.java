package dev.redoubt.protocol.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * One reply, as a client sees it.
 *
 * @param type RESP's marker, such as {@code '$'}; RESP2's two nulls keep theirs
 * @param content a scalar's bytes, one character each; empty for an aggregate
 * @param elements an aggregate's elements, a map's keys and values in turn
 */
public record RespValue(char type, boolean isNil, String content, List<RespValue> elements) {
  private static final int MAX_LINE_BYTES = 1024 * 1024;

  /** A script's result may have a thousand levels, and a transaction adds one. */
  private static final int MAX_DEPTH = 1024;

  public boolean isError() {
    return type == '-' || type == '!';
  }

  public byte[] bytes() {
    return content.getBytes(ISO_8859_1);
  }

  /** The content read as UTF-8. */
  public String text() {
    return new String(bytes(), UTF_8);
  }

  public long number() {
    return Long.parseLong(content);
  }

  public List<String> texts() {
    return elements.stream().map(RespValue::text).toList();
  }

  /** Reads one reply, and no byte more. */
  public static RespValue read(InputStream in) throws IOException {
    return read(in, 0);
  }

  private static RespValue read(InputStream in, int depth) throws IOException {
    String line = readLine(in);
    if (line.isEmpty()) {
      throw notResp();
    }
    if (depth > MAX_DEPTH) {
      throw new IOException("the reply has more than " + MAX_DEPTH + " levels");
    }
    char type = line.charAt(0);
    String rest = line.substring(1);
    return switch (type) {
      case '+', '-', ':', ',', '#', '(' -> new RespValue(type, false, rest, List.of());
      case '_' -> nil(type);
      case '$', '=', '!' -> rest.equals("-1") ? nil(type) : readBlob(in, type, size(rest));
      case '*', '~', '>', '%' -> {
        if (rest.equals("-1")) {
          yield nil(type);
        }
        List<RespValue> elements = new ArrayList<>();
        for (long left = size(rest) * (type == '%' ? 2L : 1L); left > 0; left--) {
          elements.add(read(in, depth + 1));
        }
        yield new RespValue(type, false, "", elements);
      }
      default -> throw notResp();
    };
  }

  private static RespValue nil(char type) {
    return new RespValue(type, true, "", List.of());
  }

  private static RespValue readBlob(InputStream in, char type, int length) throws IOException {
    String content = new String(in.readNBytes(length), ISO_8859_1);
    if (!readLine(in).isEmpty()) {
      throw notResp();
    }
    return new RespValue(type, false, content, List.of());
  }

  private static String readLine(InputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the server closed the connection");
      }
      if (line.size() == MAX_LINE_BYTES) {
        throw notResp();
      }
      if (next != '\r') {
        line.write(next);
      }
    }
    return line.toString(ISO_8859_1);
  }

  private static int size(String digits) throws IOException {
    if (!digits.matches("\\d{1,9}")) {
      throw notResp();
    }
    return Integer.parseInt(digits);
  }

  private static IOException notResp() {
    return new IOException("the server does not speak RESP");
  }
}
