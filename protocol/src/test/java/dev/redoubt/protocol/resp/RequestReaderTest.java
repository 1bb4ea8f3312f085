package dev.redoubt.protocol.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.bytes.SpareBlocks;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequestReaderTest {
  private final RequestReader reader = new RequestReader();
  private final Args args = new Args();

  @AfterEach
  void release() {
    reader.release();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void aBufferThatIsTakenOverIsReleasedOnceItIsNoLongerRead(long seed) {
    Random random = new Random(seed);
    List<String> sent =
        IntStream.range(0, 200).mapToObj(n -> (n + ",").repeat(random.nextInt(9000))).toList();
    List<String> received = new ArrayList<>();
    List<ByteBuf> pieces = new ArrayList<>();
    for (int first = 0; first < sent.size(); first += 4) {
      String wire =
          sent.subList(first, first + 4).stream().map(w -> array(List.of(w))).collect(joining());
      ByteBuf whole = Unpooled.directBuffer().writeBytes(wire.getBytes(US_ASCII));
      while (whole.isReadable()) {
        ByteBuf piece =
            whole.readSlice(Math.min(whole.readableBytes(), 1 + random.nextInt(40_000)));
        pieces.add(random.nextInt(4) == 0 ? piece.copy() : sameMemory(piece));
        reader.take(pieces.getLast(), random.nextInt(8) > 0);
        if (!whole.isReadable() || random.nextInt(3) == 0) {
          readRound(random, received);
          assertThat(pieces).allMatch(taken -> taken.refCnt() == 0);
        }
      }
      whole.release();
    }
    assertThat(received).as("seed %d", seed).isEqualTo(sent);
  }

  @Test
  void piecesThatLieSideBySideAreReadWhereTheyLie() {
    String word = "x".repeat(100_000);
    ByteBuf whole = Unpooled.directBuffer().writeBytes(array(List.of(word)).getBytes(US_ASCII));
    while (whole.isReadable()) {
      reader.take(sameMemory(whole.readSlice(Math.min(whole.readableBytes(), 30_000))), true);
    }
    assertThat(reader.next(args)).isTrue();
    assertThat(args.encoded().address()).isEqualTo(whole.memoryAddress());
    assertThat(args.get(0).toString()).isEqualTo(word);
    reader.compact();
    whole.release();
  }

  /** With a reference count of its own. */
  private static ByteBuf sameMemory(ByteBuf bytes) {
    return Unpooled.wrappedBuffer(bytes.nioBuffer());
  }

  private void readRound(Random random, List<String> received) {
    while (reader.next(args)) {
      Runnable releaseOld = random.nextInt(8) == 0 ? reader.relocate() : () -> {};
      received.add(args.get(0).toString());
      releaseOld.run();
    }
    if (random.nextBoolean()) {
      reader.compact();
    }
    reader.settle();
  }

  @Test
  void theStartOfARequestDoesNotKeepALargeSpareBlock() {
    var spares = new SpareBlocks();
    spares.limitTo(Long.MAX_VALUE);
    var earlier = new NativeBuffer(spares);
    earlier.reserve(10_000_000);
    earlier.release();
    var slow = new RequestReader(spares);

    slow.append(Slice.constant("*1\r\n$9000000\r\n" + "x".repeat(20_000)));
    assertThat(slow.next(args)).isFalse();
    slow.settle();

    assertThat(slow.heldBytes()).isLessThan(50_000);
    assertThat(spares.heldBytes()).isEqualTo(10_000_000);
    slow.release();
    spares.limitTo(0);
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void findsTheSameRequestsHoweverTheBytesArrive(long seed) {
    Random random = new Random(seed);
    List<List<String>> sent = Stream.generate(() -> request(random)).limit(2000).toList();
    String wire =
        sent.stream()
            .map(words -> random.nextInt(5) == 0 ? String.join(" ", words) + "\r\n" : array(words))
            .collect(joining());

    List<List<String>> received = new ArrayList<>();
    for (int from = 0; from < wire.length(); ) {
      int to = Math.min(wire.length(), from + 1 + random.nextInt(1 << random.nextInt(11)));
      reader.append(Slice.constant(wire.substring(from, to)));
      from = to;
      while (reader.next(args)) {
        if (random.nextInt(10) == 0) {
          reader.rewindTo(args);
        } else {
          received.add(args.texts(0));
          assertThat(args.encoded().toString()).isEqualTo(array(received.getLast()));
        }
      }
      reader.compact();
    }
    assertThat(received).isEqualTo(sent);
    assertThat(reader.unreadBytes()).isZero();
  }

  @Test
  void inlineRequestsStayValidWhileLaterOnesAreRead() {
    Random random = new Random(1);
    List<List<String>> sent = Stream.generate(() -> request(random)).limit(1000).toList();
    reader.append(
        Slice.constant(
            sent.stream().map(words -> String.join(" ", words) + "\r\n").collect(joining())));
    List<Args> batch = Stream.generate(Args::new).limit(sent.size()).toList();
    batch.forEach(reader::next);
    assertThat(batch).map(request -> request.texts(0)).isEqualTo(sent);
  }

  @Test
  void aLineWithoutEndIsRefused() {
    reader.append(Slice.constant("x".repeat(70_000)));
    assertThatThrownBy(() -> reader.next(args)).hasMessageEndingWith("too big inline request");
  }

  @ParameterizedTest
  @ValueSource(strings = {"*11\r\n", "*1\r\n$20000\r\n"})
  void requestsMustBeSmallBeforeSigningIn(String start) {
    reader.limit(Integer.MAX_VALUE, false);
    reader.append(Slice.constant(start));
    assertThatThrownBy(() -> reader.next(args)).hasMessageContaining("unauthenticated");
  }

  private static List<String> request(Random random) {
    return Stream.generate(() -> "w" + "7".repeat(random.nextInt(1 << random.nextInt(8))))
        .limit(1L + random.nextInt(1 << random.nextInt(7)))
        .toList();
  }

  private static String array(List<String> words) {
    return words.stream()
        .map(word -> "$" + word.length() + "\r\n" + word + "\r\n")
        .collect(joining("", "*" + words.size() + "\r\n", ""));
  }
}
