package dev.redoubt.protocol.resp;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class RespValueTest {
  @Test
  void readsTheDeepestReplyOfAScriptAndNamesADeeperOne() throws IOException {
    assertThat(nested(1002).elements()).hasSize(1);
    assertThatIOException().isThrownBy(() -> nested(2000)).withMessageContaining("1024 levels");
  }

  private static RespValue nested(int levels) throws IOException {
    String reply = "*1\r\n".repeat(levels) + ":1\r\n";
    return RespValue.read(new ByteArrayInputStream(reply.getBytes(US_ASCII)));
  }
}
