package dev.redoubt.it.compat;

import com.google.common.collect.Lists;
import dev.redoubt.it.support.Responder;
import dev.redoubt.protocol.resp.RespClient;
import dev.redoubt.protocol.resp.RespValue;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** A pipelining connection to a server that it has first emptied and given Redis's defaults. */
final class Session implements Closeable {
  private static final Request DEFAULT_THRESHOLDS =
      Request.parse(
          "CONFIG SET hll-sparse-max-bytes 3000 hash-max-listpack-entries 512"
              + " hash-max-listpack-value 64 set-max-intset-entries 512 set-max-listpack-entries"
              + " 128 set-max-listpack-value 64 zset-max-listpack-entries 128"
              + " zset-max-listpack-value 64 list-max-listpack-size -2 stream-node-max-entries 100"
              + " stream-node-max-bytes 4096");
  private static final int PIPELINE_DEPTH = 1000;

  private final RespClient client;

  Session(Responder server, int protocol) throws IOException {
    client = server.connect();
    List<Request> setUp =
        List.of(Request.of("HELLO", "" + protocol), Request.of("FLUSHALL"), DEFAULT_THRESHOLDS);
    for (RespValue reply : call(setUp)) {
      if (reply.isError()) {
        throw new IOException(server + " refused the set-up: " + reply.text());
      }
    }
  }

  List<RespValue> call(List<Request> requests) throws IOException {
    List<RespValue> replies = new ArrayList<>();
    for (List<Request> batch : Lists.partition(requests, PIPELINE_DEPTH)) {
      for (Request request : batch) {
        client.send(request.bytes());
      }
      for (Request request : batch) {
        try {
          replies.add(client.receive());
        } catch (IOException e) {
          throw new IOException("no reply to " + request, e);
        }
      }
    }
    return replies;
  }

  @Override
  public void close() throws IOException {
    client.close();
  }
}
