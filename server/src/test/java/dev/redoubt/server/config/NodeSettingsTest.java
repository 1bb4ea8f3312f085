package dev.redoubt.server.config;

import static dev.redoubt.server.config.DiskSettings.APPENDONLY;
import static dev.redoubt.server.config.DiskSettings.SAVE;
import static dev.redoubt.server.config.NodeSettings.CLIENT_OUTPUT_BUFFER_LIMIT;
import static dev.redoubt.server.config.NodeSettings.REPLICAOF;
import static dev.redoubt.server.config.NodeSettings.REPL_BACKLOG_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.config.Catalog;
import dev.redoubt.protocol.config.RedisSettings;
import dev.redoubt.protocol.config.Setting;
import dev.redoubt.protocol.config.Settings;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NodeSettingsTest {
  @ParameterizedTest
  @CsvSource({"7,7", "7b,7", "2k,2000", "2KB,2048", "3m,3000000", "3Mb,3145728", "5gb,5368709120"})
  void sizesTakeUnits(String text, long bytes) {
    assertThat(load("--repl-backlog-size", text).get(REPL_BACKLOG_SIZE)).isEqualTo(bytes);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "-1", "1.5gb", "1tb", "mb", "9007199254740993gb", "99999999999999999999"})
  void otherSizesAreRefused(String text) {
    assertThatThrownBy(() -> load("--repl-backlog-size", text))
        .hasMessageEndingWith("argument must be a memory value");
  }

  @Test
  void thePrimaryMayBeOneArgumentOrTwo() {
    var primary = new Endpoint("db", 7000);

    assertThat(load("--replicaof", "db", "7000").get(REPLICAOF)).contains(primary);
    assertThat(load("--slaveof", "db 7000").get(REPLICAOF)).contains(primary);
    assertThat(load("--slaveof", "db 7000", "--replicaof", "NO", "ONE").get(REPLICAOF)).isEmpty();
  }

  @Test
  void eachOutputLimitChangesOnlyItsClass() {
    String option = "--client-output-buffer-limit";
    Settings settings = load(option, "pubsub 2kb 1kb 3", option, "REPLICA", "0", "0", "0");

    assertThat(settings.render(CLIENT_OUTPUT_BUFFER_LIMIT))
        .isEqualTo("normal 1073741824 0 0 slave 0 0 0 pubsub 2048 1024 3");
  }

  @Test
  void theLogIsOnUnlessSavingIsTurnedOffAndNothingElseIsSaid() {
    assertThat(load("--save", "900 1", "--save", "", "--appendonly", "no").get(SAVE)).isEmpty();
    assertThat(load("--save", "--appendonly", "no").get(SAVE)).isEmpty();
    assertThat(load().get(APPENDONLY)).isTrue();
    assertThat(load("--save", "").get(APPENDONLY)).isFalse();
    assertThat(load("--save", "", "--appendonly", "yes").get(APPENDONLY)).isTrue();
    assertThat(load("--save", "", "--save", "900", "1").get(APPENDONLY)).isTrue();
    assertThatThrownBy(() -> load("--dbfilename", "../dump.rdb"))
        .hasMessageContaining("can't be a path");
  }

  @Test
  void noSettingIsBothHonouredAndListedAsUnsupported() {
    List<String> honoured = namesOf(Catalog.declaredIn(NodeSettings.class));

    assertThat(honoured).doesNotContainAnyElementsOf(namesOf(RedisSettings.fixed()));
    assertThat(load().catalog().names()).doesNotContainAnyElementsOf(RedisSettings.ignored());
  }

  private static List<String> namesOf(List<Setting<?>> settings) {
    return settings.stream().flatMap(setting -> setting.names().stream()).toList();
  }

  private static Settings load(String... arguments) {
    return NodeSettings.load(List.of(arguments));
  }
}
