package dev.redoubt.server.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.server.TestNode;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Redis alone has no Bloom filters, so no transcript or differential test covers these. */
class BloomCommandsTest {
  @AutoClose private static final TestNode NODE = new TestNode();

  @BeforeEach
  void fill() {
    NODE.ask("HELLO 2");
    NODE.ask("FLUSHALL");
    NODE.ask("BF.MADD seen ann bob");
    NODE.ask("SET text x");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BF.ADD seen cy                        | 1
          BF.ADD seen ann                       | 0
          BF.MADD seen ann cy cy                | [0, 1, 0]
          BF.INSERT seen NOCREATE ITEMS a ITEMS | [1, 1]
          BF.EXISTS seen bob                    | 1
          BF.EXISTS missing bob                 | 0
          BF.MEXISTS seen cy ann                | [0, 1]
          BF.CARD seen                          | 2
          BF.CARD missing                       | 0
          BF.INFO seen items                    | [2]
          BF.INFO seen | [Capacity, 100, Size, 192, Number of filters, 1, Number of items inserted, 2, Expansion rate, 2]
          TYPE seen                             | MBbloom--
          SCAN 0 COUNT 1000 TYPE MBbloom--      | [0, [seen]]
          BF.INSERT new CAPACITY 2 NONSCALING ITEMS a b c a | [1, 1, ERR non scaling filter is full, 0]
          """)
  void answers(String command, String reply) {
    assertThat(NODE.ask(command)).isEqualTo(reply);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          BF.RESERVE seen 0.1 10                       | ERR item exists
          BF.RESERVE new nan 10                        | ERR bad error rate
          BF.RESERVE new 1 10                          | ERR error rate must be in the range
          BF.RESERVE new 0.1 ten                       | ERR bad capacity
          BF.RESERVE new 0.1 9223372036854775807       | ERR capacity must be in the range [1, 1073741824]
          BF.RESERVE new 0.01 1073741824               | ERR could not create filter
          BF.RESERVE new 0.1 10 EXPANSION              | ERR no expansion
          BF.RESERVE new 0.1 10 EXPANSION -1           | ERR expansion must be in the range [0, 32768]
          BF.RESERVE new 0.1 10 EXPANSION 2 NONSCALING | Nonscaling filters cannot expand
          BF.RESERVE new 0.1 10 FAST                   | ERR syntax error
          BF.INSERT new NOCREATE ITEMS a               | ERR not found
          BF.INSERT new CAPACITY 0 ITEMS a             | Bad capacity
          BF.INSERT new ERROR 0 ITEMS a                | Bad error rate
          BF.INSERT new EXPANSION x ITEMS a            | Bad expansion
          BF.INSERT new FAST ITEMS a                   | Unknown argument received
          BF.INSERT new CAPACITY 5 ITEMS               | ERR wrong number of arguments
          BF.INSERT new CAPACITY 5                     | ERR wrong number of arguments
          BF.INSERT new ERROR 1e-300 CAPACITY 9999999 ITEMS a | ERR could not create filter
          BF.INFO new                                  | ERR not found
          BF.INFO seen COLOUR                          | Invalid information value
          BF.ADD text a                                | WRONGTYPE
          BF.EXISTS text a                             | WRONGTYPE
          GET seen                                     | WRONGTYPE
          """)
  void refusesAndCreatesNothing(String command, String error) {
    assertThat(NODE.ask(command)).startsWith(error);
    assertThat(NODE.ask("DBSIZE")).isEqualTo("2");
  }

  @Test
  void growsByItsExpansionAndKeepsItsDeadline() {
    NODE.ask("BF.RESERVE new 0.0001 2 EXPANSION 3");
    NODE.ask("EXPIREAT new 4102444800");
    NODE.ask("BF.MADD new a b c");
    assertThat(NODE.ask("BF.INFO new CAPACITY")).isEqualTo("[8]");
    assertThat(NODE.ask("BF.INFO new FILTERS")).isEqualTo("[2]");
    assertThat(NODE.ask("EXPIRETIME new")).isEqualTo("4102444800");
  }

  @Test
  void aNonScalingFilterFillsUp() {
    NODE.ask("BF.RESERVE new 0.0001 1 NONSCALING");
    NODE.ask("BF.ADD new a");
    assertThat(NODE.ask("BF.ADD new b")).isEqualTo("ERR non scaling filter is full");
    assertThat(NODE.ask("BF.INFO new EXPANSION")).isEqualTo("[nil]");
  }

  @Test
  void resp3HasBooleansAndMaps() {
    NODE.ask("HELLO 3");
    assertThat(NODE.call("BF.ADD", "seen", "cy").type()).isEqualTo('#');
    assertThat(NODE.ask("BF.MEXISTS seen cy dee")).isEqualTo("[t, f]");
    assertThat(NODE.call("BF.INFO", "seen").type()).isEqualTo('%');
    assertThat(NODE.ask("BF.INFO seen CAPACITY")).isEqualTo("[Capacity, 100]");
  }
}
