package dev.redoubt.server.engine;

import static dev.redoubt.server.Patience.await;
import static dev.redoubt.server.TestNode.show;
import static org.assertj.core.api.Assertions.assertThat;

import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.server.TestClient;
import dev.redoubt.server.TestNode;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class BlockingTest {
  @AutoClose private final TestNode node = new TestNode("--io-threads", "2");
  private int blocked;

  @Test
  void waitersAreServedInTheOrderTheyCame() throws IOException {
    RespClient first = block("BLPOP other q 0");
    RespClient second = block("BLMPOP 0 1 q RIGHT COUNT 2");
    RespClient third = block("BRPOP q 0");
    assertThat(node.ask("RPUSH q a b c")).isEqualTo("3");
    assertThat(show(first.receive())).isEqualTo("[q, a]");
    assertThat(show(second.receive())).isEqualTo("[q, [c, b]]");
    node.ask("RPUSH q d");
    assertThat(show(third.receive())).isEqualTo("[q, d]");
  }

  @Test
  void aFlushEndsOnlyTheWaitsForWhatItDeleted() throws IOException {
    node.ask("XGROUP CREATE jobs workers $ MKSTREAM");
    RespClient reader = block("XREADGROUP GROUP workers w BLOCK 0 STREAMS jobs >");
    RespClient popper = block("BLPOP q 0");

    List.of("SELECT 1", "SET k v", "FLUSHDB", "SWAPDB 1 2").forEach(node::ask);
    assertThat(node.ask("INFO clients").lines())
        .contains("blocked_clients:2", "total_blocking_keys:2", "total_blocking_keys_on_nokey:1");

    List.of("SELECT 0", "FLUSHDB").forEach(node::ask);
    assertThat(reader.receive().isError()).isTrue();
    assertThat(node.ask("INFO clients").lines())
        .contains("blocked_clients:1", "total_blocking_keys:1", "total_blocking_keys_on_nokey:0");
    node.ask("RPUSH q job");
    assertThat(show(popper.receive())).isEqualTo("[q, job]");
  }

  @Test
  void requestsBehindABlockedOneWaitTheirTurn() throws IOException {
    RespClient client = node.connect();
    client.send("BZPOPMIN", "z", "0");
    client.send("ZCARD", "z");
    client.flush();
    awaitBlocked(1);
    node.ask("ZADD z 1 a 2 b");
    assertThat(show(client.receive())).isEqualTo("[z, a, 1]");
    assertThat(show(client.receive())).isEqualTo("1");
  }

  @Test
  void aTimeoutDuringALongScriptKeepsItsPlaceAmongTheReplies() throws IOException {
    node.ask("CONFIG SET busy-reply-threshold 1");
    String spin =
        "local function now() local t = redis.call('TIME') return t[1] * 1e6 + t[2] end"
            + " local start = now() while now() - start < 5e5 do end";
    RespClient client = node.connect();
    client.send("PING");
    client.send("BLPOP", "q", "0.2");
    client.send("PING");
    client.flush();
    assertThat(show(client.receive())).isEqualTo("PONG");
    node.call("EVAL", spin, "0");
    assertThat(show(client.receive())).isEqualTo("nil");
  }

  @Test
  void aWaiterClaimsNothingWhileWritesArePaused() throws IOException {
    node.ask("XGROUP CREATE s g 0 MKSTREAM");
    node.ask("XADD s 1-1 f v");
    TestClient claimer = new TestClient(node);
    claimer.ask("XREADGROUP GROUP g a STREAMS s >");
    claimer.send("XREADGROUP GROUP g b BLOCK 0 CLAIM 300 STREAMS s >");
    await().until(() -> node.ask("XINFO CONSUMERS s g").contains("name, b"));
    node.ask("CLIENT PAUSE 600000 WRITE");
    String owners = node.ask("XPENDING s g");
    await().until(() -> node.ask("XPENDING s g IDLE 400 - + 1").contains("1-1"));
    assertThat(node.ask("XPENDING s g")).isEqualTo(owners);
    node.ask("CLIENT UNPAUSE");
    assertThat(claimer.next()).contains("1-1");
  }

  @Test
  void aMovedElementWakesTheNextWaiter() throws IOException {
    RespClient last = block("BLPOP c 0");
    block("BLMOVE b c LEFT LEFT 0");
    block("BRPOPLPUSH a b 0");
    node.ask("LPUSH a job");
    assertThat(show(last.receive())).isEqualTo("[c, job]");
    assertThat(node.ask("DBSIZE")).isEqualTo("0");
  }

  @Test
  void aWaiterSeesOnlyTheEndOfATransactionAndOnlyItsType() throws IOException {
    RespClient client = block("BLPOP q 0");
    for (String command : new String[] {"MULTI", "LPUSH q gone", "SET q text", "EXEC", "DEL q"}) {
      node.ask(command);
    }
    node.ask("SELECT 1");
    node.ask("LPUSH q swapped");
    node.ask("SWAPDB 0 1");
    assertThat(show(client.receive())).isEqualTo("[q, swapped]");
  }

  @Test
  void aWaitEndsWithItsTimeoutOrByOrder() throws IOException {
    assertThat(node.ask("BLPOP q 0.01")).isEqualTo("nil");
    RespClient client = node.connect();
    long id = client.call("CLIENT", "ID").number();
    client.send("BLPOP", "q", "0");
    client.flush();
    awaitBlocked(1);
    assertThat(node.ask("CLIENT UNBLOCK " + id + " ERROR")).isEqualTo("1");
    assertThat(client.receive().text()).startsWith("UNBLOCKED");
  }

  @Test
  void aWaiterThatHasGoneTakesNothing() throws IOException {
    block("BLPOP q 0").close();
    awaitBlocked(0);
    node.ask("LPUSH q kept");
    assertThat(node.ask("LLEN q")).isEqualTo("1");
    assertThat(node.ask("INFO clients")).contains("total_blocking_keys:0");
  }

  @Test
  void everyReaderOfAStreamGetsWhatCameAfterItBeganToWait() throws IOException {
    node.ask("XADD s 1 f old");
    RespClient first = block("XREAD BLOCK 0 STREAMS other s $ $");
    RespClient second = block("XREAD BLOCK 0 STREAMS s 1");
    node.ask("XDEL s 1");
    node.ask("XADD s 2 f new");
    assertThat(show(first.receive())).isEqualTo("[[s, [[2-0, [f, new]]]]]");
    assertThat(show(second.receive())).isEqualTo("[[s, [[2-0, [f, new]]]]]");
  }

  @Test
  void oneConsumerOfAGroupGetsAnEntryAndTheOthersLearnOfItsEnd() throws IOException {
    node.ask("XGROUP CREATE s g $ MKSTREAM");
    RespClient first = block("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >");
    RespClient second = block("XREADGROUP GROUP g bob BLOCK 0 STREAMS s >");
    node.ask("XADD s 1 f v");
    node.ask("DEL s");
    assertThat(show(first.receive())).isEqualTo("[[s, [[1-0, [f, v]]]]]");
    assertThat(second.receive().text()).startsWith("NOGROUP");
  }

  @Test
  void aWaiterThatClaimsWakesWhenAnEntryHasBecomeIdle() throws IOException {
    node.ask("XGROUP CREATE s g $ MKSTREAM");
    block("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >");
    RespClient client = block("XREADGROUP GROUP g bob BLOCK 0 CLAIM 30 STREAMS s >");
    node.ask("XADD s 1 f v");
    assertThat(show(client.receive())).startsWith("[[s, [[1-0, [f, v], ");
    assertThat(node.ask("XPENDING s g")).isEqualTo("[1, 1-0, 1-0, [[bob, 1]]]");
  }

  @Test
  void aGroupWithNothingLeftHoldsBackNoOtherGroupOrStream() throws IOException {
    for (String group : List.of("s g", "s h", "t g")) {
      node.ask("XGROUP CREATE " + group + " $ MKSTREAM");
    }
    RespClient ann = block("XREADGROUP GROUP g ann BLOCK 0 STREAMS s >");
    block("XREADGROUP GROUP g bob BLOCK 0 STREAMS s >");
    block("XREADGROUP GROUP g cy BLOCK 0 STREAMS t >");
    RespClient dee = block("XREADGROUP GROUP g dee BLOCK 0 STREAMS s t > >");
    RespClient eve = block("XREADGROUP GROUP h eve BLOCK 0 STREAMS s >");
    // The first change has everyone tried, most likely within the millisecond of the second.
    RespClient writer = node.connect();
    for (String command :
        List.of("XGROUP CREATE s other $", "MULTI", "XADD s 1 f v", "XADD t 2 f v", "EXEC")) {
      writer.send(command.split(" "));
    }
    writer.flush();
    assertThat(show(ann.receive())).isEqualTo("[[s, [[1-0, [f, v]]]]]");
    assertThat(show(dee.receive())).isEqualTo("[[t, [[2-0, [f, v]]]]]");
    assertThat(show(eve.receive())).isEqualTo("[[s, [[1-0, [f, v]]]]]");
    awaitBlocked(2);
  }

  private RespClient block(String command) throws IOException {
    RespClient client = node.connect();
    client.send(command.split(" "));
    client.flush();
    awaitBlocked(++blocked);
    return client;
  }

  private void awaitBlocked(int count) {
    await().until(() -> node.ask("INFO clients").contains("blocked_clients:" + count + "\r"));
  }
}
