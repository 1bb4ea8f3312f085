package dev.redoubt.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.redoubt.bytes.Slice;
import dev.redoubt.server.command.DataCommands;
import dev.redoubt.server.command.admin.ServerCommands;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Batch;
import dev.redoubt.server.engine.Client;
import dev.redoubt.server.engine.Engine;
import dev.redoubt.server.engine.InnerConnection;
import dev.redoubt.server.scripting.Scripting;
import io.netty.buffer.ByteBuf;
import io.netty.channel.embedded.EmbeddedChannel;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;

/**
 * An engine with no port, for a test that sets by hand what a node's other parts would. Nothing
 * happens in the background until the test allows it.
 */
public final class BareEngine implements AutoCloseable {
  private final ScheduledExecutorService loop = Executors.newSingleThreadScheduledExecutor();
  private final CountDownLatch loopMayTurn = new CountDownLatch(1);
  private final Engine engine;
  private final Batch batch;

  public BareEngine(String... options) {
    engine = new Engine(NodeSettings.load(List.of(options)), loop);
    DataCommands.declare(engine.commands());
    Scripting.install(engine);
    ServerCommands.declare(engine);
    batch = new Batch(engine, () -> {});
    loop.execute(() -> Uninterruptibles.awaitUninterruptibly(loopMayTurn));
  }

  public void allowBackgroundWork() {
    loopMayTurn.countDown();
  }

  public Engine engine() {
    return engine;
  }

  public Caller connect() {
    return new Caller();
  }

  @Override
  public void close() {
    allowBackgroundWork();
    loop.close();
    batch.release();
  }

  /** A client whose requests have run by the time that they are sent. */
  public final class Caller extends InnerConnection {
    private final StringBuilder replies = new StringBuilder();
    public final Client client = engine.call(() -> engine.clients().add(Client.Kind.NORMAL, this));

    public Caller() {
      super(new EmbeddedChannel());
    }

    /** Runs an inline request, and returns what {@link #heard} does. */
    public String ask(String request) {
      client.requests().append(Slice.constant(request + "\r\n"));
      batch.add(client);
      batch.run();
      return heard();
    }

    /** The RESP that has been sent to it since it last looked. */
    public String heard() {
      String text = replies.toString().strip();
      replies.setLength(0);
      return text;
    }

    @Override
    public void send(ByteBuf bytes) {
      replies.append(bytes.toString(ISO_8859_1));
      bytes.release();
    }
  }
}
