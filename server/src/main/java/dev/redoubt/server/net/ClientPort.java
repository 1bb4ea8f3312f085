package dev.redoubt.server.net;

import dev.redoubt.protocol.auth.Gate;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import dev.redoubt.protocol.net.Addresses;
import dev.redoubt.protocol.net.ClientListeners;
import dev.redoubt.protocol.net.Seats;
import dev.redoubt.protocol.tls.TlsChannels;
import dev.redoubt.server.config.NodeSettings;
import dev.redoubt.server.engine.Engine;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelOption;
import io.netty.channel.group.ChannelGroup;
import io.netty.channel.group.DefaultChannelGroup;
import io.netty.util.concurrent.GlobalEventExecutor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Listens for clients, and turns away those that protected mode or {@code maxclients} forbid. */
public final class ClientPort {
  private final Engine engine;
  private final Settings settings;
  private final ClientTransport transport;
  private final List<Channel> listeners;
  private final ChannelGroup channels = new DefaultChannelGroup(GlobalEventExecutor.INSTANCE, true);
  private final Refusals refusals = new Refusals();
  private volatile long maxInputBytes;

  /** Starts listening. */
  public ClientPort(Engine engine, ClientLoops group) {
    this.engine = engine;
    this.settings = engine.settings();
    this.transport = group.transport;
    Seats.warnIfFewer(settings);
    settings.watch(NodeSettings.CLIENT_QUERY_BUFFER_LIMIT, bytes -> maxInputBytes = bytes);
    ServerBootstrap bootstrap =
        new ServerBootstrap()
            .group(group)
            .option(ChannelOption.SO_BACKLOG, settings.get(NodeSettings.TCP_BACKLOG))
            .childOption(ChannelOption.ALLOW_HALF_CLOSURE, true);
    listeners =
        ClientListeners.open(
            settings, engine.gate().tls(), bootstrap, transport.prepare(bootstrap), this::welcome);
  }

  /** Keeps the connections that it has, and takes no more. */
  public void stopListening() {
    listeners.forEach(listener -> listener.close().awaitUninterruptibly());
  }

  /** Closes the port and its connections, which a ring that is shut down would leave open. */
  public void close() {
    // Those that were handed over are closed by their heirs.
    channels.removeIf(channel -> !(channel.eventLoop() instanceof ClientLoop));
    channels.addAll(listeners);
    channels.close().awaitUninterruptibly();
  }

  private void welcome(Channel channel) {
    channels.add(channel);
    keepAlive(channel);
    transport.prepareReads(channel, ((ClientLoop) channel.eventLoop()).buffers);
    engine.runEvenIfBusy(() -> admit(channel));
  }

  private void keepAlive(Channel channel) {
    int seconds = settings.get(CommonSettings.TCP_KEEPALIVE);
    if (seconds > 0) {
      channel.config().setOption(ChannelOption.SO_KEEPALIVE, true);
      transport.probeAfter(channel, Math.min(seconds, Short.MAX_VALUE));
    }
  }

  private void admit(Channel channel) {
    String refusal = refusal(channel);
    if (refusal == null) {
      engine.stats().connections++;
      var connection = new ClientConnection(engine, transport, channel, () -> maxInputBytes);
      channel.pipeline().addLast(connection);
      TlsChannels.whenSecured(
          channel, session -> engine.runEvenIfBusy(() -> connection.signIn(session)));
    } else {
      engine.stats().rejectedConnections++;
      refuse(channel, refusal);
    }
  }

  /** Past the limit, a handshake would take the memory and the time that the limit protects. */
  @SuppressWarnings("FutureReturnValueIgnored") // A failed close leaves nothing to do.
  private void refuse(Channel channel, String error) {
    if (isFull() && TlsChannels.isSecured(channel)) {
      channel.close();
    } else {
      refusals.send(channel, error);
    }
  }

  private boolean isFull() {
    return engine.clients().socketCount() >= Seats.count(settings);
  }

  private @Nullable String refusal(Channel channel) {
    if (!engine.gate().admits(Addresses.peer(channel))) {
      return Gate.DENIED;
    }
    return isFull() ? Seats.NONE_LEFT : null;
  }
}
