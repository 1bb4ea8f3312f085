package dev.redoubt.server.net;

import dev.redoubt.server.engine.Engine;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.MultithreadEventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.Executor;

/** The threads that serve clients. They must be started before they can be shut down. */
@SuppressWarnings("deprecation") // It inherits two methods that Netty is retiring.
public final class ClientLoops extends MultithreadEventLoopGroup implements IoEventLoopGroup {
  final ClientTransport transport;

  public ClientLoops(int threads, ClientTransport transport) {
    super(threads, (Executor) null, transport);
    this.transport = transport;
  }

  public void start(Engine engine, String name) {
    int number = 0;
    for (EventExecutor loop : this) {
      ((ClientLoop) loop).start(engine, name + "-" + ++number);
    }
  }

  @Override
  public IoEventLoop next() {
    return (IoEventLoop) super.next();
  }

  /** The constructor calls it before it has set the field. */
  @Override
  protected IoEventLoop newChild(Executor unused, Object... onlyTransport) {
    var given = (ClientTransport) onlyTransport[0];
    return new ClientLoop(this, given, new ReceiveBuffers(given.bufferBytes()));
  }
}
