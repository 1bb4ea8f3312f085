package dev.redoubt.server.introspection;

import static dev.redoubt.server.declaration.Flag.ADMIN;
import static dev.redoubt.server.declaration.Flag.LOADING;
import static dev.redoubt.server.declaration.Flag.NOSCRIPT;
import static dev.redoubt.server.declaration.Flag.STALE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.base.Strings;
import dev.redoubt.bytes.Escapes;
import dev.redoubt.bytes.NativeBuffer;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.engine.Call;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.CommandException;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.Observer;
import java.time.Instant;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code MONITOR}: shows every command but the administrative ones, as it is run. */
final class Monitors implements Observer {
  private final class Monitor implements Client.Attachment {
    private final Client client;

    Monitor(Client client) {
      this.client = client;
    }

    @Override
    public void detached() {
      client.listening().monitors = false;
      clients.remove(client);
      engine.observers().keep(Monitors.this, !clients.isEmpty());
    }
  }

  private static final Slice OPENING = Slice.constant(" \"");
  private static final Slice CLOSING = Slice.constant("\"");
  private static final Slice REDACTED = Slice.constant(Secrets.REDACTED);
  private static final Slice ELLIPSIS = Slice.constant("...");
  private static final Slice LINE_END = Slice.constant("\r\n");
  private static final int KEPT_BYTES = 4096;

  /** Escaping can make a value four times as long, and each monitor gets a copy. */
  private static final int MAX_LINE_BYTES = 1 << 20;

  private final Engine engine;
  private final Set<Client> clients = new LinkedHashSet<>();
  private final NativeBuffer line = new NativeBuffer();

  /** A script is shown before its commands, although it ends after them. */
  private @Nullable Call shownScript;

  private Monitors(Engine engine) {
    this.engine = engine;
  }

  static void declare(Engine engine) {
    engine
        .commands()
        .family("server")
        .command("MONITOR", "Shows the commands that the node runs from now on.")
        .flags(ADMIN, NOSCRIPT, LOADING, STALE)
        .runs(new Monitors(engine)::monitor);
  }

  private void monitor(Call call) {
    if (call.isNested()) {
      throw new CommandException("ERR MONITOR isn't allowed for DENY BLOCKING client");
    }
    Client client = call.client();
    if (clients.add(client)) {
      client.listening().monitors = true;
      client.attach(new Monitor(client));
      shownScript = null;
      engine.observers().keep(this, true);
      call.reply().ok();
    }
  }

  @Override
  public void afterCommand(Call call) {
    Call outer = call.outer();
    if (outer != null && outer.command().isScripting()) {
      if (!outer.equals(shownScript)) {
        shownScript = outer;
        show(outer, outer.client().address());
      }
      show(call, "lua");
    } else if (call.equals(shownScript)) {
      shownScript = null;
    } else if (!engine.blocking().isRetrying()) {
      show(call, call.client().address());
    }
  }

  private void show(Call call, String source) {
    if (call.command().has(ADMIN)) {
      return;
    }
    writeLine(call, source);
    for (Client client : clients) {
      if (client.takesPosts(line.size())) {
        client.post().buffer().append(line.address(), line.size());
      }
    }
    line.reset(KEPT_BYTES);
  }

  private void writeLine(Call call, String source) {
    Instant now = Instant.now();
    String micros = Strings.padStart(Integer.toString(now.getNano() / 1000), 6, '0');
    int database = call.database().number();
    String head = "+" + now.getEpochSecond() + "." + micros + " [" + database + " " + source + "]";
    line.append(head.getBytes(ISO_8859_1));
    BitSet secret = Secrets.in(call);
    for (int i = 0; i < call.count(); i++) {
      if (line.size() >= MAX_LINE_BYTES) {
        quote(ELLIPSIS, 0);
        break;
      }
      quote(secret.get(i) ? REDACTED : call.arg(i), MAX_LINE_BYTES - line.size());
    }
    line.append(LINE_END);
  }

  private void quote(Slice word, long maxBytes) {
    line.append(OPENING);
    Escapes.append(word, (int) Math.min(word.length(), maxBytes), line);
    if (word.length() > maxBytes) {
      line.append(ELLIPSIS);
    }
    line.append(CLOSING);
  }
}
