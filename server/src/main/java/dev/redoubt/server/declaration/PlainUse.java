package dev.redoubt.server.declaration;

import dev.redoubt.protocol.resp.Args;
import java.util.List;
import java.util.stream.IntStream;

/**
 * For a command whose options decide what it does with its key: the lesser use that it makes unless
 * one of the {@code keywords} stands at or after word {@code firstOption}.
 */
public record PlainUse(KeyUse use, int firstOption, List<String> keywords) {
  /** For a request whose name is at {@code nameAt}. */
  public boolean appliesTo(Args args, int nameAt) {
    return IntStream.range(nameAt + firstOption, args.count())
        .mapToObj(args::get)
        .noneMatch(word -> keywords.stream().anyMatch(word::is));
  }
}
