package dev.redoubt.replication.link;

import dev.redoubt.protocol.Endpoint;
import dev.redoubt.protocol.auth.Credentials;
import dev.redoubt.replication.log.Position;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A replica's opening words. The introductions go in one batch; {@code PSYNC} follows their
 * replies, since Redis refuses it while a reply is pending.
 */
final class Handshake {
  private static final Pattern FULL = Pattern.compile("\\+FULLRESYNC (\\w{40}) (\\d{1,18})");
  private static final Pattern PARTIAL = Pattern.compile("\\+CONTINUE(?: (\\w{40}))?");

  /** The stream will go on from {@code position}, after a snapshot of it if {@code fullSync}. */
  record Agreement(Position position, boolean fullSync) {}

  private record Introduction(List<String> words, Predicate<String> acceptsReply) {}

  private final Queue<Introduction> unanswered = new ArrayDeque<>();
  private final @Nullable Position held;
  private final boolean promotes;
  private final Consumer<String> sender;

  /**
   * Prepares what to say.
   *
   * @param localHost this end of the socket
   * @param held null if the replica has nothing to resume from
   * @param promotes whether to tell the other end to become a primary first
   */
  Handshake(
      LinkSettings settings,
      String localHost,
      @Nullable Allegiance allegiance,
      @Nullable Position held,
      boolean promotes,
      Consumer<String> sender) {
    this.held = held;
    this.promotes = promotes;
    this.sender = sender;
    introduce(reply -> isSuccess(reply) || isAboutRights(reply), "PING");
    Credentials credentials = settings.primaryCredentials();
    if (!credentials.password().isEmpty()) {
      introduce(Handshake::isSuccess, credentials.authCommand());
    }
    // A primary that does not know an option can do without it.
    Endpoint announced = settings.announcedAddress();
    introduce(_ -> true, "REPLCONF", "listening-port", Integer.toString(announced.port()));
    if (!announced.host().isEmpty()) {
      introduce(_ -> true, "REPLCONF", "ip-address", announced.host());
    }
    if (!announced.host().isEmpty() || announced.port() != settings.listeningPort()) {
      String port = Integer.toString(settings.listeningPort());
      introduce(_ -> true, "REPLCONF", "local-ip", localHost, "local-port", port);
    }
    introduce(_ -> true, "REPLCONF", "capa", "eof", "capa", "psync2", "capa", "redoubt");
    // Valkey sends deadlines of hash fields only to a replica that reads the files of this version.
    introduce(_ -> true, "REPLCONF", "version", "9.0.0");
    if (allegiance != null) {
      String identity = allegiance.identity().spell();
      introduce(Handshake::isSuccess, "REPLCONF", "capa", "leases", "member", identity);
    }
  }

  void begin() {
    StringBuilder batch = new StringBuilder();
    unanswered.forEach(introduction -> batch.append(Wire.command(introduction.words())));
    sender.accept(batch.toString());
  }

  /** Takes the next reply. Returns null while more are needed. */
  @Nullable Agreement hear(String reply) {
    Introduction answered = unanswered.poll();
    if (answered == null) {
      return agreement(reply);
    }
    if (!answered.acceptsReply().test(reply)) {
      throw refusal(answered.words().getFirst(), reply);
    }
    if (unanswered.isEmpty()) {
      sender.accept(Wire.command(psync()));
    }
    return null;
  }

  private List<String> psync() {
    var words = new ArrayList<>(List.of("PSYNC"));
    words.add(held == null ? "?" : held.historyId());
    words.add(Long.toString(held == null ? -1 : held.offset() + 1));
    if (promotes) {
      words.add("FAILOVER");
    }
    return words;
  }

  private Agreement agreement(String reply) {
    Matcher full = FULL.matcher(reply);
    if (full.matches()) {
      return new Agreement(new Position(full.group(1), Long.parseLong(full.group(2))), true);
    }
    Matcher partial = PARTIAL.matcher(reply);
    if (held == null || !partial.matches()) {
      throw refusal("PSYNC", reply);
    }
    String newId = partial.group(1);
    return new Agreement(newId == null ? held : new Position(newId, held.offset()), false);
  }

  private void introduce(Predicate<String> acceptsReply, String... words) {
    unanswered.add(new Introduction(List.of(words), acceptsReply));
  }

  private static boolean isSuccess(String reply) {
    return reply.startsWith("+");
  }

  private static LinkException refusal(String command, String reply) {
    boolean isAuth = command.equals("AUTH");
    String answer = isAuth ? Credentials.withoutQuotes(reply) : reply;
    String hint = isAuth || isAboutRights(reply) ? " (check masterauth and masteruser)" : "";
    return new LinkException("it answered " + command + " with " + answer + hint);
  }

  private static boolean isAboutRights(String reply) {
    return reply.startsWith("-NOAUTH") || reply.startsWith("-NOPERM");
  }
}
