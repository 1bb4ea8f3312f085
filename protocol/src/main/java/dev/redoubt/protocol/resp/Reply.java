package dev.redoubt.protocol.resp;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.CharMatcher;
import com.google.common.math.LongMath;
import dev.redoubt.bytes.Doubles;
import dev.redoubt.bytes.Integers;
import dev.redoubt.bytes.Memory;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/**
 * Writes RESP straight into a native buffer. Callers name RESP3's types; for a RESP2 reader each
 * becomes the type that Redis sends in its place. An aggregate is its header, then its elements.
 */
public final class Reply {
  private static final CharMatcher LINE_BREAKS = CharMatcher.anyOf("\r\n");
  private static final int CRLF = '\r' | '\n' << 8;
  private static final int MAX_HEADER_BYTES = 1 + Integers.MAX_LENGTH + 2;

  /** A header whose number has one digit. */
  private static final int SHORT_HEADER_BYTES = 4;

  private final NativeBuffer out;
  private boolean resp3;

  public Reply() {
    this(new NativeBuffer());
  }

  public Reply(NativeBuffer out) {
    this.out = out;
  }

  /** What has been written. Its owner empties and releases it. */
  public NativeBuffer buffer() {
    return out;
  }

  /** Copies {@code length} written bytes, from {@code offset} on, into a buffer for a channel. */
  public ByteBuf copy(ByteBufAllocator allocator, long offset, int length) {
    ByteBuf copy = allocator.directBuffer(length, length);
    Memory.copy(out.address() + offset, copy.memoryAddress(), length);
    return copy.writerIndex(length);
  }

  public boolean isResp3() {
    return resp3;
  }

  public void useResp3(boolean resp3) {
    this.resp3 = resp3;
  }

  public void ok() {
    put('+' | 'O' << 8 | 'K' << 16 | (long) CRLF << 24, 5);
  }

  public void status(String text) {
    line('+', text);
  }

  /**
   * {@code message} begins with a code such as {@code ERR}. Each character becomes one byte, so
   * quote a client's words with {@link Slice#toLatin1}.
   */
  public void error(String message) {
    line('-', LINE_BREAKS.trimTrailingFrom(message));
  }

  public void integer(long value) {
    header(':', value);
  }

  /** 1 or 0, as an integer. */
  public void flag(boolean value) {
    header(':', value ? 1 : 0);
  }

  /** As {@link #flag} in RESP2, and a boolean in RESP3. */
  public void bool(boolean value) {
    if (resp3) {
      put('#' | (value ? 't' : 'f') << 8 | CRLF << 16, 4);
    } else {
      flag(value);
    }
  }

  public void nil() {
    nil('$');
  }

  /** The null that stands for a missing array. */
  public void nilArray() {
    nil('*');
  }

  public void bulk(Slice value) {
    int length = value.length();
    long start = out.reserve((long) MAX_HEADER_BYTES + length + 2);
    long body = header(start, '$', length);
    value.copyTo(body);
    Memory.putShort(body + length, CRLF);
    out.advance(body + length + 2 - start);
  }

  /** All of a string but its bytes. Returns the {@link #mark} at which the sender must add them. */
  public long hollowBulk(int length) {
    header('$', length);
    long body = mark();
    put(CRLF, 2);
    return body;
  }

  public void bulkOrNil(@Nullable Slice value) {
    if (value == null) {
      nil();
    } else {
      bulk(value);
    }
  }

  public void bulk(byte[] value) {
    header('$', value.length);
    out.append(value);
    put(CRLF, 2);
  }

  public void bulk(String text) {
    bulk(text.getBytes(UTF_8));
  }

  /** An integer as a string. */
  public void bulk(long value) {
    header('$', Integers.length(value));
    endLine(Integers.write(value, out.reserve(MAX_HEADER_BYTES)));
  }

  /** Two unsigned numbers with a dash between them, as a string. */
  public void dashed(long first, long second) {
    if ((first | second) < 0) {
      bulk(Long.toUnsignedString(first) + "-" + Long.toUnsignedString(second));
      return;
    }
    header('$', Integers.length(first) + 1L + Integers.length(second));
    long start = out.reserve(2 * MAX_HEADER_BYTES);
    int dash = Integers.write(first, start);
    Memory.putByte(start + dash, '-');
    endLine(dash + 1 + Integers.write(second, start + dash + 1));
  }

  /**
   * As a string, the number that has these digits, the last of them after a point. Not negative.
   */
  public void decimal(long digits, int decimals) {
    int whole = Math.max(1, Integers.length(digits) - decimals);
    header('$', whole + 1L + decimals);
    long start = out.reserve(whole + 1L + decimals);
    long scale = LongMath.pow(10, decimals);
    Integers.write(digits / scale, start);
    // The added 1 keeps the zeros after it, and then gives way to the point.
    Integers.write(scale + digits % scale, start + whole);
    Memory.putByte(start + whole, '.');
    endLine(whole + 1 + decimals);
  }

  /** A double, which RESP2 spells as a string. */
  public void real(double value) {
    long start = out.reserve(MAX_HEADER_BYTES + Doubles.MAX_LENGTH + 2);
    long body = start + (resp3 ? 1 : SHORT_HEADER_BYTES);
    int length = Doubles.write(value, body);
    if (resp3) {
      Memory.putByte(start, ',');
    } else {
      if (length >= 10) {
        Memory.copy(body, body + 1, length);
      }
      body = header(start, '$', length);
    }
    Memory.putShort(body + length, CRLF);
    out.advance(body + length + 2 - start);
  }

  /** A number that is already spelled, for one that a {@code double} cannot hold. */
  public void real(byte[] digits) {
    if (resp3) {
      out.append(new byte[] {','});
      out.append(digits);
      out.append(new byte[] {'\r', '\n'});
    } else {
      bulk(digits);
    }
  }

  /** Text for a person to read as it is, such as {@code INFO}'s. */
  public void verbatim(String text) {
    verbatim("txt", text.getBytes(UTF_8));
  }

  /** {@code format} has three letters. */
  public void verbatim(String format, byte[] text) {
    if (resp3) {
      header('=', format.length() + 1L + text.length);
      out.append((format + ":").getBytes(ISO_8859_1));
      out.append(text);
      put(CRLF, 2);
    } else {
      bulk(text);
    }
  }

  /** An integer of any size. */
  public void bigNumber(String digits) {
    if (resp3) {
      line('(', digits);
    } else {
      header('$', digits.length());
      text(digits);
    }
  }

  public void array(long elements) {
    header('*', elements);
  }

  public void set(long elements) {
    header(resp3 ? '~' : '*', elements);
  }

  public void map(long pairs) {
    header(resp3 ? '%' : '*', resp3 ? pairs : 2 * pairs);
  }

  public void push(long elements) {
    header(resp3 ? '>' : '*', elements);
  }

  /** Copies the one array that {@code array} holds, as a push. Only their first bytes differ. */
  public void push(Reply array) {
    long start = mark();
    out.append(array.out.address(), array.out.size());
    Memory.putByte(out.address() + start, resp3 ? '>' : '*');
  }

  /** An array of pairs, which RESP2 flattens. Begin each with {@link #pair}. */
  public void pairs(long pairs) {
    array(resp3 ? pairs : 2 * pairs);
  }

  public void pair() {
    if (resp3) {
      array(2);
    }
  }

  /** The place of the next byte, for {@link #moveBefore} and {@link #discardFrom}. */
  public long mark() {
    return out.size();
  }

  public void discardFrom(long mark) {
    out.truncate(mark);
  }

  /**
   * Moves what was written since {@code header} to stand before what was written since {@code
   * elements}. So an aggregate can be counted while it is written, and its header written last.
   */
  public void moveBefore(long elements, long header) {
    long headerBytes = out.size() - header;
    long spare = out.reserve(headerBytes);
    long start = out.address() + elements;
    Memory.copy(start, start + headerBytes, out.size() - elements);
    Memory.copy(spare, start, headerBytes);
  }

  /** Puts an array header before the elements that were written since {@code mark}. */
  public void arrayAt(long mark, long elements) {
    long header = mark();
    array(elements);
    moveBefore(mark, header);
  }

  /** Makes {@linkplain #verbatim(String) text} of the bytes appended since {@code mark}. */
  public void verbatimAt(long mark) {
    long length = mark() - mark;
    put(CRLF, 2);
    long header = mark();
    if (resp3) {
      header('=', 4 + length);
      put('t' | 'x' << 8 | 't' << 16 | ':' << 24, 4);
    } else {
      header('$', length);
    }
    moveBefore(mark, header);
  }

  private void nil(char resp2Type) {
    if (resp3) {
      put('_' | CRLF << 8, 3);
    } else {
      put(resp2Type | '-' << 8 | '1' << 16 | (long) CRLF << 24, 5);
    }
  }

  /** A line break in {@code text} would let it pose as a further reply. */
  private void line(char type, String text) {
    put(type, 1);
    text(text);
  }

  private void text(String text) {
    long start = out.reserve(text.length());
    for (int i = 0; i < text.length(); i++) {
      Memory.putByte(start + i, inLine(text.charAt(i)));
    }
    endLine(text.length());
  }

  private static char inLine(char letter) {
    return letter == '\r' || letter == '\n' ? ' ' : letter > 0xFF ? '?' : letter;
  }

  private void endLine(int pendingBytes) {
    out.advance(pendingBytes);
    put(CRLF, 2);
  }

  private void put(long bytes, int length) {
    Memory.putLong(out.reserve(Long.BYTES), bytes);
    out.advance(length);
  }

  private void header(char type, long number) {
    long start = out.reserve(MAX_HEADER_BYTES);
    out.advance(header(start, type, number) - start);
  }

  /** Writes exactly the header's bytes and returns the address after them. */
  private static long header(long at, char type, long number) {
    if (number >= 0 && number < 10) {
      Memory.putInt(at, type | ('0' + (int) number) << 8 | CRLF << 16);
      return at + SHORT_HEADER_BYTES;
    }
    Memory.putByte(at, type);
    if (number >= 10 && number < 100) {
      int small = (int) number;
      Memory.putInt(at + 1, ('0' + small / 10) | ('0' + small % 10) << 8 | CRLF << 16);
      return at + 5;
    }
    long end = at + 1 + Integers.write(number, at + 1);
    Memory.putShort(end, CRLF);
    return end + 2;
  }
}
