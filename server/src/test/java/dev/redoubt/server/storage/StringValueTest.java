package dev.redoubt.server.storage;

import static dev.redoubt.server.storage.TestKeyspace.slice;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Strings count as long early here, so that they keep crossing that line. */
class StringValueTest {
  private static final int LONG_BYTES = 100;
  private static final long LATER = 1L << 44;

  private record Borrowed(Loan loan, String text) {}

  @AutoClose private final TestKeyspace store = new TestKeyspace();
  private final Map<String, String> model = new HashMap<>();
  private final List<Borrowed> borrowed = new ArrayList<>();

  @BeforeEach
  void lowerTheLine() {
    store.keyspace.limits().longStringBytes = LONG_BYTES;
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void stringsAndTheirLoansKeepTheirBytes(long seed) {
    Random random = new Random(seed);
    for (int step = 0; step < 10_000; step++) {
      String key = "k" + random.nextInt(4);
      Entry entry = store.open(key);
      String text = model.getOrDefault(key, "");
      assertThat(entry.asString().bytes().toLatin1()).isEqualTo(text);
      int offset = random.nextInt(1 + text.length() / 4);
      if (random.nextBoolean() && entry.asString().canLend(text.length() - offset)) {
        Loan loan = entry.asString().lend(offset, text.length() - offset);
        borrowed.add(new Borrowed(loan, text.substring(offset)));
      }
      change(key, entry, random);
      while (borrowed.size() > random.nextInt(6)) {
        giveBack(borrowed.remove(random.nextInt(borrowed.size())));
      }
    }
    borrowed.forEach(this::giveBack);
  }

  @Test
  void aLongStringStaysPutThroughDeadlinesRenamingAndMostAppendsEvenOnLoan() {
    Entry entry = store.open("k");
    entry.setString(slice("a".repeat(LONG_BYTES)), Entry.NEVER);
    entry.asString().write(LONG_BYTES, slice("b"));
    Loan loan = entry.asString().lend(0, LONG_BYTES);

    entry.setDeadline(LATER);
    entry.asString().write(LONG_BYTES + 1, slice("c".repeat(LONG_BYTES / 2)));
    Entry renamed = store.alsoOpen("another name");
    renamed.moveFrom(entry);

    assertThat(renamed.asString().bytes().address()).isEqualTo(loan.bytes().address());
    giveBack(new Borrowed(loan, "a".repeat(LONG_BYTES)));
  }

  @Test
  void aKeyKeepsItsStampWhateverTheLengthOfItsNextString() {
    Entry entry = store.open("k");
    entry.setString(slice("short"), Entry.NEVER);
    entry.setIdleSeconds(77);

    for (int length : new int[] {LONG_BYTES, 3 * LONG_BYTES, 1}) {
      entry.setString(slice("a".repeat(length)), Entry.NEVER);
      assertThat(entry.idleSeconds()).hasValue(77);
    }
  }

  private void change(String key, Entry entry, Random random) {
    StringValue string = entry.asString();
    StringBuilder text = new StringBuilder(model.getOrDefault(key, ""));
    String piece =
        HexFormat.of()
            .toHexDigits(random.nextLong())
            .repeat(16)
            .substring(0, random.nextInt(1 << random.nextInt(9)));
    int offset = random.nextInt(text.length() + 1);
    String otherKey = "k" + random.nextInt(4);
    switch (random.nextInt(entry.exists() && !otherKey.equals(key) ? 9 : 3)) {
      case 0 -> {
        entry.setString(slice(piece), random.nextBoolean() ? Entry.NEVER : LATER);
        text.replace(0, text.length(), piece);
      }
      case 1, 2 -> {
        int at = random.nextBoolean() ? offset : text.length() + random.nextInt(3);
        string.write(at, slice(piece));
        text.setLength(Math.max(text.length(), at + piece.length()));
        text.replace(at, at + piece.length(), piece);
      }
      case 3 -> {
        int removed = random.nextInt(text.length() - offset + 1);
        slice(piece).copyTo(string.splice(offset, removed, piece.length()).address() + offset);
        text.replace(offset, offset + removed, piece);
      }
      case 4 -> {
        string.setInteger(offset);
        text.replace(0, text.length(), Integer.toString(offset));
      }
      case 5 -> entry.setDeadline(random.nextBoolean() ? Entry.NEVER : LATER);
      case 6 -> {
        store.alsoOpen(otherKey).copyFrom(entry);
        model.put(otherKey, text.toString());
      }
      case 7 -> {
        store.alsoOpen(otherKey).moveFrom(entry);
        model.put(otherKey, text.toString());
        text.setLength(0);
      }
      default -> {
        entry.delete();
        text.setLength(0);
      }
    }
    model.put(key, text.toString());
  }

  private void giveBack(Borrowed string) {
    assertThat(string.loan.bytes().toLatin1()).isEqualTo(string.text);
    string.loan.giveBack();
    store.keyspace.settleLoans();
  }
}
