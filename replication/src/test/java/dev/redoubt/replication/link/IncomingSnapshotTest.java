package dev.redoubt.replication.link;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IncomingSnapshotTest {
  private static final String MARK = "0123456789".repeat(4);
  private static final String CONTENT = "REDIS" + MARK.substring(1) + "x".repeat(50);

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 39, 40, 41, 1000})
  void endsAtTheMarkHoweverItIsCut(int pieceBytes) {
    assertThat(receive("$EOF:" + MARK, CONTENT + MARK, pieceBytes)).isEqualTo(CONTENT);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 1000})
  void endsAtTheLengthAndLeavesTheWrites(int pieceBytes) {
    assertThat(receive("$" + CONTENT.length(), CONTENT + "writes", pieceBytes)).isEqualTo(CONTENT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"$EOF:short", "$-1", "$0", "$99999999999999999999", "-ERR no"})
  void refusesOtherHeaders(String header) {
    assertThatThrownBy(() -> IncomingSnapshot.announcedBy(header)).hasMessageContaining(header);
  }

  private static String receive(String header, String sent, int pieceBytes) {
    IncomingSnapshot snapshot = IncomingSnapshot.announcedBy(header);
    ByteBuf wire = Wire.bytes(sent);
    StringBuilder content = new StringBuilder();
    while (!snapshot.isComplete()) {
      assertThat(wire.isReadable()).as("more to read").isTrue();
      ByteBuf taken = snapshot.take(wire.readSlice(Math.min(pieceBytes, wire.readableBytes())));
      content.append(taken.toString(US_ASCII));
      taken.release();
    }
    return content.toString();
  }
}
