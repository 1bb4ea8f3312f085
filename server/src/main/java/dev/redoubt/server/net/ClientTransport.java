package dev.redoubt.server.net;

import dev.redoubt.bytes.Libc;
import dev.redoubt.protocol.net.Addresses;
import dev.redoubt.protocol.net.ClientListeners.Types;
import dev.redoubt.protocol.net.Transport;
import dev.redoubt.protocol.tls.TlsChannels;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.unix.UnixChannel;
import io.netty.channel.uring.IoUring;
import io.netty.channel.uring.IoUringBufferRingConfig;
import io.netty.channel.uring.IoUringChannelOption;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringIoHandlerConfig;
import io.netty.channel.uring.IoUringServerDomainSocketChannel;
import io.netty.channel.uring.IoUringServerSocketChannel;
import java.util.function.Consumer;

/** How clients' sockets are read and written. */
public enum ClientTransport {
  /** A whole round of reads and writes is one system call. */
  IO_URING {
    @Override
    int bufferBytes() {
      return IoUring.isRegisterBufferRingIncSupported()
          ? SHARED_BUFFER_BYTES
          : SINGLE_READ_BUFFER_BYTES;
    }

    @Override
    IoHandlerFactory ioHandlers(ReceiveBuffers buffers) {
      int count = RECEIVE_BYTES / bufferBytes();
      IoUringBufferRingConfig ring =
          IoUringBufferRingConfig.builder()
              .bufferGroupId(BUFFER_GROUP)
              .bufferRingSize((short) count)
              .batchSize(count / 2)
              .incremental(IoUring.isRegisterBufferRingIncSupported())
              .allocator(buffers)
              .build();
      return IoUringIoHandler.newFactory(
          new IoUringIoHandlerConfig()
              .setRingSize(RING_ENTRIES)
              .setSingleIssuer(true)
              .setBufferRingConfig(ring));
    }

    @Override
    Types prepare(ServerBootstrap bootstrap) {
      bootstrap.childOption(IoUringChannelOption.IO_URING_BUFFER_GROUP_ID, BUFFER_GROUP);
      return new Types(
          IoUringServerSocketChannel.class, () -> IoUringServerDomainSocketChannel.class);
    }

    @Override
    void prepareReads(Channel channel, ReceiveBuffers buffers) {
      if (TlsChannels.isSecured(channel)) {
        channel.pipeline().addFirst(new CopiedReads());
      }
    }

    @Override
    void probeAfter(Channel channel, int idleSeconds) {
      channel.config().setOption(IoUringChannelOption.TCP_KEEPIDLE, idleSeconds);
    }

    // Other loops cannot drive a ring's channel, so the socket goes on under a new descriptor.
    // A ring accepts blocking sockets, on which an epoll loop would stop whenever the peer does.
    @Override
    void detachSocket(Channel channel, Consumer<Channel> heir) {
      int copy =
          channel.isOpen() ? Libc.dupNonBlocking(((UnixChannel) channel).fd().intValue()) : -1;
      boolean isUnix = Addresses.isUnix(channel);
      channel.close().addListener(_ -> heir.accept(around(copy, isUnix)));
    }

    private static Channel around(int descriptor, boolean isUnix) {
      if (descriptor < 0) {
        return new EpollSocketChannel();
      }
      return isUnix ? new EpollDomainSocketChannel(descriptor) : new EpollSocketChannel(descriptor);
    }
  },

  /** What the rest of the process uses. */
  PORTABLE {
    @Override
    int bufferBytes() {
      return PortableReads.BUFFER_BYTES;
    }

    @Override
    IoHandlerFactory ioHandlers(ReceiveBuffers buffers) {
      return Transport.ioHandlers();
    }

    @Override
    Types prepare(ServerBootstrap bootstrap) {
      return new Types(Transport.serverChannel(), Transport::unixServerChannel);
    }

    @Override
    void prepareReads(Channel channel, ReceiveBuffers buffers) {
      if (!TlsChannels.isSecured(channel)) {
        channel.config().setRecvByteBufAllocator(new PortableReads(buffers));
      }
    }

    @Override
    void probeAfter(Channel channel, int idleSeconds) {
      channel.config().setOption(EpollChannelOption.TCP_KEEPIDLE, idleSeconds);
    }

    @Override
    void detachSocket(Channel channel, Consumer<Channel> heir) {
      channel.config().setAutoRead(false);
      channel.deregister().addListener(_ -> heir.accept(channel));
    }
  };

  private static final int RING_ENTRIES = 1024;
  private static final short BUFFER_GROUP = 1;
  private static final int RECEIVE_BYTES = 4 * 1024 * 1024;

  /** Where reads can share a buffer, a large one lets a large request arrive in few reads. */
  private static final int SHARED_BUFFER_BYTES = 512 * 1024;

  private static final int SINGLE_READ_BUFFER_BYTES = 16 * 1024;

  /** Old kernels lack what we need of io_uring, and most container runtimes forbid it. */
  public static ClientTransport choose(boolean allowsIoUring) {
    boolean usable =
        allowsIoUring
            && IoUring.isAvailable()
            && IoUring.isRegisterBufferRingSupported()
            && IoUring.isRecvMultishotEnabled();
    return usable ? IO_URING : PORTABLE;
  }

  abstract int bufferBytes();

  abstract IoHandlerFactory ioHandlers(ReceiveBuffers buffers);

  abstract Types prepare(ServerBootstrap bootstrap);

  /**
   * Before a new connection is first read. TLS must get none of the loop's buffers, since it keeps
   * an unfinished record for as long as the peer likes.
   */
  abstract void prepareReads(Channel channel, ReceiveBuffers buffers);

  abstract void probeAfter(Channel channel, int idleSeconds);

  /** Gives {@code heir} the socket as a channel of no loop. It is inactive if the peer has gone. */
  void detach(Channel channel, Consumer<Channel> heir) {
    detachSocket(channel, TlsChannels.lift(channel).andThen(heir));
  }

  abstract void detachSocket(Channel channel, Consumer<Channel> heir);
}
