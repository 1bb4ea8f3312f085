package dev.redoubt.server.net;

import dev.redoubt.server.engine.Engine;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.util.concurrent.EventExecutor;
import java.util.concurrent.Executor;

/** The threads that serve clients. They must be started before they can be shut down. */
public final class ClientLoops extends MultiThreadIoEventLoopGroup {
  final ClientTransport transport;

  public ClientLoops(int threads, ClientTransport transport) {
    super(threads, transport.ioHandlers());
    this.transport = transport;
  }

  public void start(Engine engine, String name) {
    int number = 0;
    for (EventExecutor loop : this) {
      ((ClientLoop) loop).start(engine, name + "-" + ++number);
    }
  }

  @Override
  protected IoEventLoop newChild(Executor unused, IoHandlerFactory handlers, Object... args) {
    return new ClientLoop(this, handlers);
  }
}
