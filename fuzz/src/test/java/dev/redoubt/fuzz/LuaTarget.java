package dev.redoubt.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.redoubt.protocol.resp.RespValue;
import dev.redoubt.server.engine.Client;
import java.io.IOException;
import java.util.List;

/**
 * A script or a library, which is run. So the parsers of JSON, MessagePack and patterns are too.
 */
final class LuaTarget implements Target {
  @Override
  public List<byte[]> seeds(Bench bench) throws IOException {
    return Transcripts.paragraphs().stream()
        .flatMap(List::stream)
        .filter(words -> words.size() > 2 && words.getFirst().matches("EVAL|FUNCTION"))
        .map(words -> words.getFirst().equals("EVAL") ? words.get(1) : words.getLast())
        .distinct()
        .map(source -> source.getBytes(ISO_8859_1))
        .toList();
  }

  @Override
  public boolean run(Bench bench, byte[] input) {
    String source = new String(input, ISO_8859_1);
    Caller caller = bench.connect(Client.Kind.NORMAL);
    RespValue reply =
        source.startsWith("#!lua name")
            ? caller.call("FUNCTION", "LOAD", source)
            : caller.call("EVAL", source, "2", "first", "second", "1", "text");
    return reply != null && !reply.isError();
  }
}
