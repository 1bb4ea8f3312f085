package dev.redoubt.protocol.net;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import dev.redoubt.bytes.Libc;
import dev.redoubt.protocol.config.CommonSettings;
import dev.redoubt.protocol.config.Settings;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ServerChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.unix.ServerDomainSocketChannel;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.UserPrincipalNotFoundException;

/** The file that {@code unixsocket} names, which exists while a process listens at it. */
final class UnixSocket {
  /** The least that Linux and macOS allow. */
  private static final int MAX_PATH_BYTES = 103;

  private static final int EVERYONE = 0777;
  private static final int ALL_BUT_OWNER = 0077;

  private UnixSocket() {}

  static Channel listen(
      ServerBootstrap bootstrap, Class<? extends ServerChannel> type, Settings settings) {
    Path path = settings.get(CommonSettings.DIR).resolve(settings.get(CommonSettings.UNIXSOCKET));
    String group = settings.get(CommonSettings.UNIXSOCKETGROUP);
    int mode = settings.get(CommonSettings.UNIXSOCKETPERM);
    try {
      makeWayFor(path);
      return mode == 0 && group.isEmpty()
          ? bind(bootstrap, type, path)
          : bindRestricted(bootstrap, type, path, group, mode);
    } catch (IOException e) {
      throw settings.mistake(
          CommonSettings.UNIXSOCKET, "cannot listen at " + path + ": " + e.getMessage());
    }
  }

  /** Removes the socket that a crash has left, and nothing else. */
  private static void makeWayFor(Path path) throws IOException {
    if (path.toString().getBytes(UTF_8).length > MAX_PATH_BYTES) {
      throw new IOException("the path is longer than " + MAX_PATH_BYTES + " bytes");
    }
    if (!Files.isDirectory(path.resolveSibling(""))) {
      throw new IOException("its folder does not exist");
    }
    if (!Files.exists(path, NOFOLLOW_LINKS)) {
      return;
    }
    if (!Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS).isOther()) {
      throw new IOException("a file that is not a socket is in the way");
    }
    try (var _ = SocketChannel.open(UnixDomainSocketAddress.of(path))) {
      throw new IOException("another process listens there");
    } catch (ConnectException _) {
      Files.delete(path);
    }
  }

  private static Channel bind(
      ServerBootstrap bootstrap, Class<? extends ServerChannel> type, Path path)
      throws IOException {
    ChannelFuture bound =
        bootstrap
            .channel(type)
            .bind(
                ServerDomainSocketChannel.class.isAssignableFrom(type)
                    ? new DomainSocketAddress(path.toString())
                    : UnixDomainSocketAddress.of(path))
            .awaitUninterruptibly();
    if (!bound.isSuccess()) {
      throw new IOException(bound.cause().getMessage(), bound.cause());
    }
    bound.channel().closeFuture().addListener(_ -> Files.deleteIfExists(path));
    return bound.channel();
  }

  /**
   * Netty listens as it binds, so the file is made for its owner alone and opened to others
   * afterwards. The umask is the whole process's, but nothing else makes files at this stage.
   */
  private static synchronized Channel bindRestricted(
      ServerBootstrap bootstrap,
      Class<? extends ServerChannel> type,
      Path path,
      String group,
      int mode)
      throws IOException {
    int umask = Libc.umask(ALL_BUT_OWNER);
    try {
      Channel listener = bind(bootstrap, type, path);
      grant(path, group, mode == 0 ? EVERYONE & ~umask : mode, listener);
      return listener;
    } finally {
      Libc.umask(umask);
    }
  }

  private static void grant(Path path, String group, int mode, Channel listener)
      throws IOException {
    try {
      if (!group.isEmpty()) {
        var users = path.getFileSystem().getUserPrincipalLookupService();
        Files.setAttribute(path, "posix:group", users.lookupPrincipalByGroupName(group));
      }
      Files.setAttribute(path, "unix:mode", mode);
    } catch (IOException e) {
      listener.close().awaitUninterruptibly();
      throw e instanceof UserPrincipalNotFoundException
          ? new IOException("there is no group " + group, e)
          : e;
    }
  }
}
