package dev.redoubt.server.engine;

import dev.redoubt.protocol.resp.Args;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A command that waits for keys, with a copy of its request. */
final class Waiter {
  final Client client;
  final Command command;
  final Wait wait;
  final Args args;
  final List<KeyMap.Item<Lines.Line>> keys = new ArrayList<>(1);
  KeyMap.@Nullable Item<Lines.Team> team;
  @Nullable Future<?> alarm;
  long triedAtMillis;

  private final RequestQueue request;

  Waiter(Call call, Wait wait) {
    this.client = call.client();
    this.command = call.command();
    this.wait = wait;
    triedAtMillis = call.now();
    request = call.engine().clients().spareQueues.take();
    request.add(call.args());
    request.next();
    args = request.args;
    client.footprint().add(heapBytes(), nativeBytes());
  }

  void release() {
    client.footprint().add(-heapBytes(), -nativeBytes());
    request.release();
  }

  private long heapBytes() {
    return (long) args.count() * Footprint.HEAP_BYTES_PER_NAME;
  }

  /** The request is copied, and then its keys. */
  private long nativeBytes() {
    return 2L * args.encoded().length();
  }
}
