package dev.redoubt.replication.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.bytes.NativeBuffer;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BacklogTest {
  private static final int CHUNK_BYTES = 16;
  private static final int KEPT_BYTES = 100;

  private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
  private final Backlog backlog = new Backlog(allocator::directBuffer, CHUNK_BYTES);
  private final ReplicationLog log = new ReplicationLog(backlog);
  private final NativeBuffer stream = new NativeBuffer();
  private final byte[] model = new byte[100_000];

  private static final class Reader {
    final Backlog.Cursor cursor;
    int offset;

    Reader(Backlog.Cursor cursor, int offset) {
      this.cursor = cursor;
      this.offset = offset;
    }
  }

  @AfterEach
  void allMemoryComesBack() {
    backlog.restartAt(0);
    stream.release();
    assertThat(allocator.metric().usedDirectMemory()).isZero();
  }

  @ParameterizedTest(name = "seed {0}")
  @ValueSource(longs = {1, 2, 3, 4, 5})
  void readersSeeTheStreamAndOnlyWhatIsNeededStays(long seed) {
    Random random = new Random(seed);
    random.nextBytes(model);
    stream.append(model);
    backlog.keep(KEPT_BYTES);
    List<Reader> readers = new ArrayList<>();
    while (backlog.end() < model.length - 3 * KEPT_BYTES) {
      int action = random.nextInt(20);
      if (action < 3) {
        int length = random.nextInt(random.nextInt(10) == 0 ? 3 * KEPT_BYTES : 2 * CHUNK_BYTES);
        backlog.append(stream.address() + backlog.end(), length);
      } else if (action == 3 && readers.size() < 3) {
        int offset = (int) backlog.end() + 5 - random.nextInt(2 * KEPT_BYTES);
        Backlog.Cursor cursor = backlog.open(offset);
        assertThat(cursor != null).isEqualTo(offset >= backlog.start() && offset <= backlog.end());
        if (cursor != null) {
          readers.add(new Reader(cursor, offset));
        }
      } else if (action == 4 && !readers.isEmpty() && random.nextInt(5) == 0) {
        readers.remove(random.nextInt(readers.size())).cursor.close();
      } else if (!readers.isEmpty()) {
        readAndCheck(readers.get(random.nextInt(readers.size())));
      }
      long needed = Math.max(0, backlog.end() - KEPT_BYTES);
      for (Reader reader : readers) {
        needed = Math.min(needed, reader.offset);
      }
      assertThat(backlog.start()).isBetween(needed - CHUNK_BYTES + 1, needed);
    }
  }

  @Test
  void oneHugeWriteIsNotHeldAgainstAReaderUntilItHasCaughtUp() {
    Backlog.Cursor cursor = backlog.openAtEnd();
    append(1000);
    append(10);
    assertThat(cursor.overdueBytes()).isEqualTo(10);

    for (ByteBuf bytes = cursor.read(); bytes != null; bytes = cursor.read()) {
      bytes.release();
    }
    for (int i = 0; i < 5; i++) {
      append(10);
    }
    assertThat(cursor.overdueBytes()).isEqualTo(40);
  }

  @Test
  void aPromotedLogServesItsOldHistoryUpToTheBranch() {
    backlog.keep(KEPT_BYTES);
    log.activateAt(new Position("old", 500));
    append(20);
    log.continueAs("new");
    append(20);

    assertThat(log.resumeFrom(new Position("old", 500))).isNotNull();
    assertThat(log.resumeFrom(new Position("old", 520))).isNotNull();
    assertThat(log.resumeFrom(new Position("new", 540))).isNotNull();
    assertThat(log.resumeFrom(new Position("old", 499))).isNull();
    assertThat(log.resumeFrom(new Position("old", 521))).isNull();
    assertThat(log.resumeFrom(new Position("new", 541))).isNull();
    assertThat(log.resumeFrom(new Position("other", 510))).isNull();
  }

  @Test
  void nobodyResumesFromAnInactiveLog() {
    assertThat(log.resumeFrom(log.position())).isNull();
    log.activate();
    Position before = log.position();
    log.deactivate();
    log.activate();
    assertThat(log.resumeFrom(before)).isNull();
  }

  private void append(int length) {
    backlog.append(stream.reserve(length), length);
  }

  private void readAndCheck(Reader reader) {
    ByteBuf bytes = reader.cursor.read();
    assertThat(bytes == null).isEqualTo(reader.offset == backlog.end());
    if (bytes != null) {
      int end = reader.offset + bytes.readableBytes();
      assertThat(ByteBufUtil.getBytes(bytes))
          .isEqualTo(Arrays.copyOfRange(model, reader.offset, end));
      reader.offset = end;
      bytes.release();
    }
  }
}
